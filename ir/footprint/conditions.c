#include "ir/footprint/conditions.h"

enum { MAX_DEPTH = 4, MAX_BLOCKS = 64 };

static int add_counts(int a, int b)
{
    return a == UNCERTAIN || b == UNCERTAIN ? UNCERTAIN : a + b;
}

static int count_comparisons(const struct ir_inst *condition, bool holds, unsigned depth)
{
    if (condition->op == IR_SLT || condition->op == IR_ULT)
        return 1;
    if (depth && condition->op == IR_NOT)
        return count_comparisons(condition->src[0], !holds, depth - 1);
    if (!depth || condition->op != (holds ? IR_AND : IR_OR))
        return UNCERTAIN;
    return add_counts(count_comparisons(condition->src[0], holds, depth - 1),
                      count_comparisons(condition->src[1], holds, depth - 1));
}

/* Blocks are in the order in which they run, and loops are taken to end. */
static bool always_follows_dominator(const struct ir_function *function, const struct ir_block *block)
{
    for (uint32_t index = block->dominator->index; index < block->index; index++) {
        const struct ir_block *between = function->blocks.items[index];

        for (unsigned i = 0; i < ir_succ_count(between); i++)
            if (between->succ[i]->index > block->index)
                return false;
    }
    return true;
}

int count_conditions(const struct ir_function *function, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;
    int count = 0;

    if (block->loop || block->index > MAX_BLOCKS)
        return UNCERTAIN;
    if (inst->flags & IR_GUARDED)
        count = count_comparisons(inst->src[inst->src_count - 1], true, MAX_DEPTH);
    for (; block->index && count != UNCERTAIN; block = block->dominator) {
        const struct ir_block *above = block->dominator;

        if (always_follows_dominator(function, block))
            continue;
        if (block->preds.count > 1 || above->loop || above->last->op != IR_BRANCH)
            return UNCERTAIN;
        count = add_counts(count, count_comparisons(above->last->src[0], above->succ[0] == block, MAX_DEPTH));
    }
    return count;
}
