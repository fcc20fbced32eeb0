/* The order of blocks, dominators and loops. */
#pragma once

#include "ir/ir.h"

/* Drops unreachable blocks, and puts the rest in the order in which they will run: only a loop's one latch
 * jumps back, a loop is contiguous from its header to its latch, its one preheader comes right before it, and
 * the return comes last. Control flow must be reducible. */
void ir_order_blocks(struct ir_function *function);

static inline bool ir_dominates(const struct ir_block *a, const struct ir_block *b)
{
    return a->tree_first <= b->tree_first && b->tree_first < a->tree_end;
}

static inline bool ir_loop_contains(const struct ir_block *loop, const struct ir_block *block)
{
    return !loop || (loop->index <= block->index && block->index <= loop->latch->index);
}

/* The outermost of `loop` and the loops around it that does not contain `block`; NULL if `loop` does. */
struct ir_block *ir_outermost_loop_without(struct ir_block *loop, const struct ir_block *block);

/* A guess at how often it runs: eight times for each loop around it. */
static inline float ir_frequency(const struct ir_block *block)
{
    return (float)(1U << 3 * MIN(block->loop_depth, 6U));
}

struct ir_block *ir_common_dominator(struct ir_block *a, struct ir_block *b);

/* `needed_in` has, by value, the common dominator of the uses noted so far. The first function makes it, with
 * the uses of all phis. */
struct ir_block **ir_find_phi_uses(const struct ir_function *function);
void ir_note_use(struct ir_block **needed_in, const struct ir_inst *value, struct ir_block *block);

/* The nearest later block that runs once whenever `block` does, if only a few blocks and no loop lie between.
 */
struct ir_block *ir_sequel(const struct ir_function *function, const struct ir_block *block);

/* Where source number `index` is read: for a phi, at the end of that predecessor. */
static inline struct ir_block *ir_use_block(const struct ir_inst *inst, uint32_t index)
{
    return inst->op == IR_PHI ? inst->block->preds.items[index] : inst->block;
}
