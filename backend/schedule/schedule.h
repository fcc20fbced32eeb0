/* Orders the instructions of each block, before registers are allocated. */
#pragma once

#include "backend/mir/mir.h"

/* Hides latency as far as `budget` bytes of registers allow, and where no order stays within that, takes the
 * one that needs fewest. Needs liveness. Returns the most bytes that are live at once. */
unsigned schedule(struct mir_function *function, unsigned budget);
