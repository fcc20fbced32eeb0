/* What the scheduler knows of a launch that may become one with its neighbours. */
#pragma once

#include "runtime/queue/queue.h"

/* The start of a block on the heap, which the launch's work owns. */
struct fusable {
    /* Looks at the launches from `works[first]`, whose own this is. Each of `works` waits only for those
     * before it. Sets `was_examined` in at least the first, and may give that its `fused`. */
    void (*examine)(struct work *const *works, unsigned first, unsigned count);
    bool was_examined;
    bool awaits_consumer; /* The next launch is worth a long wait. */

    struct work *fused; /* Stands for so many launches, from this one on. May be NULL. */
    unsigned fused_count;
};
