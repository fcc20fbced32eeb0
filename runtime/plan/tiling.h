/* How many launches to run tile by tile, and in how many tiles. */
#pragma once

#include "runtime/plan/plan.h"

struct tiling {
    unsigned count; /* Of launches. Zero if no tiling gains. */
    uint32_t tiles[DIRECTION_COUNT];
    unsigned lags[MAX_PLANNED_LAUNCHES];
    float clocks[MAX_PLANNED_LAUNCHES]; /* An estimate for each launch. */
};

/* The launches have outlines. */
struct tiling choose_tiling(const struct i915_node *node, enum planning setting,
                            struct launch *const *launches, unsigned count);
