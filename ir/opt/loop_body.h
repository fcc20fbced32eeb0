/* What the two unrollers share. */
#pragma once

#include "ir/analysis/counter.h"

struct loop_body {
    unsigned size; /* In instructions. */
    bool has_loops, has_side_exits, has_loads, has_private_accesses;
    bool has_neighbours; /* An access goes on where that of the iteration before ended. */
    bool has_other_effects;
    bool reads_buffers;
};

/* Stops once the size is over `max_size`. */
struct loop_body survey_loop(const struct ir_function *function, const struct ir_counted_loop *loop,
                             unsigned max_size);

/* Leaves the function IR_CLEAN, with the branches folded that have become constant. */
void clean_up_after_unrolling(struct ir_function *function);
