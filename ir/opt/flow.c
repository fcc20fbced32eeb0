/* Simplifies the control-flow graph. A block that is dropped is left empty, and without edges. */
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/opt/flatten.h"
#include "ir/passes.h"

enum { MAX_SHORT_BLOCK = 48, MAX_PHI_TO_GROW = 64 };

static bool fold_branch(struct ir_function *function, struct ir_block *block)
{
    if (block->last->op != IR_BRANCH)
        return false;

    struct ir_inst *condition = block->last->src[0];
    if (condition->op == IR_NOT) {
        block->last->src[0] = condition->src[0];
        SWAP(block->succ[0], block->succ[1]);
        return true;
    }
    if (condition->op != IR_CONST && condition->op != IR_UNDEF)
        return false;

    struct ir_block *taken = condition->value ? block->succ[0] : block->succ[1];
    struct ir_block *untaken = ir_other_succ(block, taken);
    ir_remove_pred(untaken, ir_pred_index(untaken, block));
    ir_end_block(function, block, NULL, taken, NULL);
    return true;
}

static bool absorb_successor(struct ir_block *block)
{
    struct ir_block *next = block->succ[0];

    if (block->last->op != IR_JUMP || next->preds.count != 1 || next == block)
        return false;

    ir_remove(block->last);
    ir_foreach_inst (inst, next) {
        if (inst->op == IR_PHI)
            ir_replace(inst, ir_resolve(inst->src[0]));
        else
            ir_move(block, NULL, inst);
    }
    for (unsigned i = 0; i < 2; i++) {
        struct ir_block *after = block->succ[i] = next->succ[i];

        if (after)
            ir_set_pred(after, ir_pred_index(after, next), block);
        next->succ[i] = NULL;
    }
    next->preds.count = 0;
    return true;
}

/* Forwards, so that each instruction of a chain of blocks moves once. */
static bool absorb_chains(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function)
        while (block->last && absorb_successor(block))
            progress = true;
    return progress;
}

/* Only such a block could be part of a side that is flattened. */
static bool is_short(const struct ir_block *block)
{
    const struct ir_inst *inst = block->first;

    for (unsigned count = 0; inst && count < MAX_SHORT_BLOCK; count++)
        inst = inst->next;
    return !inst;
}

/* Edges into a loop's header stay as they are: it has one way in and one way back. */
static bool bypass_if_empty(struct ir_function *function, struct ir_block *block)
{
    struct ir_block *target = block->succ[0];

    if (!block->first || block->first->op != IR_JUMP || target->latch || block->latch)
        return false;

    /* A phi is copied to make room for another source. */
    if (block->preds.count > 1 && target->first->op == IR_PHI && target->preds.count > MAX_PHI_TO_GROW)
        return false;

    unsigned place = ir_pred_index(target, block), pred_count = block->preds.count;
    for (uint32_t i = block->preds.count; i-- > 0;) {
        struct ir_block *pred = block->preds.items[i];

        if (pred->succ[0] == target || pred->succ[1] == target)
            continue;
        ir_retarget(pred, block, target);
        ir_remove_pred(block, i);
        if (block->preds.count)
            ir_add_pred(function, target, pred, place);
        else
            ir_set_pred(target, place, pred);
    }
    if (!block->preds.count && block->index) {
        ir_remove(block->first);
        block->succ[0] = NULL;
    }
    return block->preds.count < pred_count;
}

/* Backwards, so that inner branches are flat before the outer ones are looked at. */
static bool flatten_branches(struct ir_function *function)
{
    bool progress = false;

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *block = function->blocks.items[i];

        while (block->last && ir_flatten_branch(function, block)) {
            if (is_short(block->succ[0]))
                absorb_successor(block);
            progress = true;
        }
    }
    return progress;
}

bool ir_simplify_flow(struct ir_function *function)
{
    uint32_t id_count = function->id_count;
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_resolve_sources(block->last);
        progress |= fold_branch(function, block);
    }
    /* A branch that became a jump has taken blocks and divergence with it. */
    if (function->id_count > id_count) {
        ir_order_blocks(function);
        ir_estimate_divergence(function);
    }
    progress |= absorb_chains(function);
    progress |= flatten_branches(function);
    progress |= absorb_chains(function);
    ir_foreach_block (block, function)
        progress |= bypass_if_empty(function, block);
    return progress;
}
