/* Which walkers of a batch need a stall before them. */
#pragma once

#include "runtime/batch/launch.h"
#include "runtime/plan/regions.h"

enum { MAX_RUNNING_REGIONS = 2 * MAX_REGIONS };

/* The walkers since the last stall, which may all run at once. */
struct overlap {
    bool is_unknown; /* One of them may reach any memory. */
    unsigned count;
    struct region regions[MAX_RUNNING_REGIONS];
    const struct launch *launches[MAX_RUNNING_REGIONS];
};

static inline void overlap_clear(struct overlap *overlap)
{
    overlap->is_unknown = false;
    overlap->count = 0;
}

/* Adds a piece of the launch's present box. Returns whether it must wait for the others, which are then
 * forgotten. */
bool overlap_add(struct overlap *overlap, struct launch *launch);
