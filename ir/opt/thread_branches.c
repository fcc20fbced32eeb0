/* Joins `if (c) a; if (c) b;` into one branch, as unrolling leaves them. A block that only branches is
 * bypassed by each predecessor that knows the outcome already. */
#include "ir/passes.h"

struct outcome {
    const struct ir_inst *condition; /* NULL if none is known. */
    unsigned edge;
};

static struct outcome on_edge(const struct outcome *outcomes, const struct ir_block *pred,
                              const struct ir_block *block)
{
    if (pred->last->op == IR_BRANCH)
        return (struct outcome){pred->last->src[0], ir_edge_to(pred, block)};
    return outcomes[pred->index];
}

/* By block: the latest branch that all paths to it have taken one way. */
static struct outcome *find_outcomes(const struct ir_function *function)
{
    struct outcome *outcomes = arena_array(function->scratch, struct outcome, function->blocks.count);

    ir_foreach_block (block, function) {
        if (block->preds.count == 1)
            outcomes[block->index] = on_edge(outcomes, block->preds.items[0], block);
        else if (block->dominator)
            outcomes[block->index] = outcomes[block->dominator->index];
    }
    return outcomes;
}

static bool can_bypass(const struct outcome *outcomes, const struct ir_block *block)
{
    if (block->first->op != IR_BRANCH || block->latch || block->succ[0]->latch || block->succ[1]->latch ||
        block->preds.count != 2)
        return false;
    vec_foreach (pred, &block->preds) {
        struct outcome outcome = on_edge(outcomes, *pred, block);
        const struct ir_block *target = block->succ[outcome.edge];

        if (outcome.condition != block->first->src[0] || (*pred)->succ[0] == target ||
            (*pred)->succ[1] == target || (*pred)->loop != block->loop)
            return false;
    }
    return true;
}

static void bypass(struct ir_function *function, const struct outcome *outcomes, struct ir_block *block)
{
    vec_foreach (pred, &block->preds) {
        struct ir_block *target = block->succ[on_edge(outcomes, *pred, block).edge];

        ir_retarget(*pred, block, target);
        ir_add_pred(function, target, *pred, ir_pred_index(target, block));
    }
    for (unsigned edge = 0; edge < 2; edge++)
        ir_remove_pred(block->succ[edge], ir_pred_index(block->succ[edge], block));
    block->succ[0] = block->succ[1] = NULL;
    block->preds.count = 0;
}

bool ir_thread_branches(struct ir_function *function)
{
    const struct outcome *outcomes = find_outcomes(function);
    bool progress = false;

    ir_foreach_block (block, function) {
        if (can_bypass(outcomes, block)) {
            bypass(function, outcomes, block);
            progress = true;
        }
    }
    return progress;
}
