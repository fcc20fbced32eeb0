/* Which values differ between lanes, and where lanes wait for each other.
 *
 * Gen runs the blocks in their order. Lanes that branch ahead wait at their target until the thread gets
 * there, and lanes that leave a loop wait until the last has left. A value that is not divergent is kept once
 * for the whole thread, and an edge on which no lane waits is a plain jump. */
#pragma once

#include "ir/ir.h"

/* Needs ordered blocks, and no bool that crosses a phi or leaves its loop. Broadcasts the values that lanes
 * carry out of a loop at different times. */
void ir_analyse_divergence(struct ir_function *function);

/* The same for choices of the optimiser: it needs only ordered blocks, and changes no instruction. */
void ir_estimate_divergence(struct ir_function *function);

static inline bool ir_is_join(const struct ir_block *block)
{
    return block->waiting_from < block->index;
}
