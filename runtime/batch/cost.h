/* How much of a batch a launch takes up: a guess from its code, and then from its measured time. */
#pragma once

#include "runtime/batch/launch.h"

/* A thread of a short kernel without loops costs 1. */
uint32_t estimate_thread_cost(const struct gen_device *chip, const struct cruller_kernel *kernel);

enum { COST_SETS = 256, COST_WAYS = 4 };

/* What a context has learned about its kernels. It starts as zeros. */
struct cost_history {
    struct cost_record records[COST_SETS][COST_WAYS];
    uint32_t evictions;
    uint32_t idle_count; /* How often the GPU has run out of work, so that the host could change memory. */
};

/* Sets the wave cost for the launch's next piece. Returns the record that it came from. */
struct cost_record *cost_predict(struct cost_history *history, const struct i915_node *node,
                                 struct launch *launch);

/* Whether that piece should be timed. If not, this notes that it was passed over. */
bool cost_wants_sample(struct cost_record *record, const struct launch *launch);

/* The sample's batch is over. */
void cost_learn(const struct cost_sample *sample);
