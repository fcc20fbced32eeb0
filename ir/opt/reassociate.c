/* (v + a) + b costs two instructions on all lanes, and v + (a + b) one, when a and b are uniform. Likewise
 * when a and b do not change in the loop. */
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

static bool is_associative(const struct ir_inst *inst)
{
    if (inst->op == IR_FADD || inst->op == IR_FMUL)
        return inst->flags & IR_RELAXED;
    return inst->type != IR_BOOL &&
           (inst->op == IR_ADD || inst->op == IR_MUL || (inst->op >= IR_AND && inst->op <= IR_XOR));
}

/* What it costs to compute with this value where it is made. */
static unsigned rank_of(const struct ir_inst *value)
{
    return 2 * value->block->loop_depth + value->divergent;
}

static bool reassociate(struct ir_function *function, struct ir_inst *outer, unsigned index)
{
    struct ir_inst *inner = outer->src[index], *last = outer->src[!index];

    if (inner->op != outer->op || inner->uses != 1 || !is_associative(inner) ||
        inner->block->loop != outer->block->loop)
        return false;

    unsigned dear = rank_of(inner->src[1]) > rank_of(inner->src[0]);
    if (MAX(rank_of(inner->src[!dear]), rank_of(last)) >= rank_of(inner->src[dear]))
        return false;

    /* The sharing of addresses goes by where a value is made. */
    struct ir_inst *place = outer;
    while (place->block->loop && !ir_loop_contains(place->block->loop, inner->src[!dear]->block) &&
           !ir_loop_contains(place->block->loop, last->block))
        place = place->block->loop->dominator->last;

    struct ir_builder b = ir_builder_before(function, place);
    b.flags = inner->flags & outer->flags;
    outer->src[!index] = ir_binary(&b, outer->op, inner->src[!dear], last);
    outer->src[index] = inner->src[dear];
    return true;
}

void ir_reassociate(struct ir_function *function)
{
    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (is_associative(inst) && !reassociate(function, inst, 0))
                reassociate(function, inst, 1);
    }
}
