/* Orders the instructions of each block, before registers are allocated. */
#pragma once

#include "backend/mir/mir.h"

/* What one thread needs, with guesses at how often its blocks run. */
struct estimate {
    unsigned peak;       /* The most bytes that are live at once. */
    unsigned need;       /* The same, but for what is live only to hide latency. */
    float busy, elapsed; /* Clocks of an FPU, and clocks from start to end if it had the EU to itself. */
    float port;          /* Clocks in which its messages hold a port of the subslice. */
    bool lanes_drift;    /* They leave some loop at different times, which wastes more of a wider thread. */
};

/* Hides latency as far as `budget` bytes of registers allow, and where no order stays within that, takes the
 * one that needs fewest. Needs liveness. Adds to `estimate`. */
void schedule(struct mir_function *function, unsigned budget, struct estimate *estimate);
