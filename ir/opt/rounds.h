/* Strings copies of a counted loop's body together, on the way into the loop. */
#pragma once

#include "ir/analysis/counter.h"
#include "ir/copy.h"

struct rounds {
    struct ir_copier copier;
    const struct ir_counted_loop *loop;
    struct ir_block *tail;  /* Where the rounds so far end. */
    struct ir_inst **state; /* What the header's phis would hold there, in their order. */
};

void rounds_start(struct rounds *r, const struct ir_counted_loop *loop);
void rounds_add(struct rounds *r, unsigned count); /* Without the test at the latch. */

/* Each of these ends by going on into the original loop. */
void rounds_end_in_loop(struct rounds *r);
void rounds_end_in_last_round(struct rounds *r);
void rounds_end_in_multiples(struct rounds *r, unsigned factor); /* The rounds left must be a multiple. */

/* Does `factor` rounds at once if as many are sure to remain, and with `repeats` for as long as that is so.
 * The loop's values must leave it through phis only. */
void rounds_add_if_remaining(struct rounds *r, unsigned factor, bool repeats);
