/* Strings copies of a counted loop's body together, on the way into the loop. */
#pragma once

#include "ir/analysis/counter.h"
#include "ir/build/copy.h"

struct iterations {
    struct ir_copier copier;
    const struct ir_counted_loop *loop;
    ir_duplicate_list *duplicates; /* Needed if the loop has side exits, and otherwise NULL. */
    struct ir_block *tail;         /* Where the iterations so far end. */
    struct ir_inst **state;        /* What the header's phis would hold there, in their order. */
};

void iterations_start(struct iterations *r, const struct ir_counted_loop *loop);
void iterations_add(struct iterations *r, unsigned count); /* Without the test at the latch. */

/* Each of these ends by going on into the original loop. */
void iterations_end_in_loop(struct iterations *r);
void iterations_end_in_last_iteration(struct iterations *r);
void iterations_end_in_multiples(struct iterations *r,
                                 unsigned factor); /* The iterations left must be a multiple. */

/* Does `factor` iterations at once if as many are sure to remain, and with `repeats` for as long as that is
 * so. The loop's values must leave it through phis only. */
void iterations_add_if_remaining(struct iterations *r, unsigned factor, bool repeats);
