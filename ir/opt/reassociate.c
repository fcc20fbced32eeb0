/* (v + a) + b costs two instructions on all lanes, and v + (a + b) one, when a and b are uniform. Likewise
 * when a and b do not change in the loop. */

#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

static bool is_associative(const struct ir_function *function, const struct ir_inst *inst)
{
    if (inst->op == IR_FADD || inst->op == IR_FMUL)
        return inst->flags & IR_RELAXED && !function->floats_are_settled;
    return inst->type != IR_BOOL && (inst->op == IR_ADD || inst->op == IR_MUL || ir_is(inst, IR_LOGIC));
}

/* What it costs to compute with this value where it is made. */
static unsigned rank_of(const struct ir_inst *value)
{
    return 2 * value->block->loop_depth + value->divergent;
}

static bool reassociate(struct ir_function *function, struct ir_inst *outer, unsigned index)
{
    struct ir_inst *inner = outer->src[index], *last = ir_other_source(outer, index);

    if (inner->op != outer->op || inner->uses != 1 || !is_associative(function, inner) ||
        inner->block->loop != outer->block->loop)
        return false;

    struct ir_inst *dear = inner->src[0], *cheap = inner->src[1];
    if (rank_of(cheap) > rank_of(dear))
        SWAP(dear, cheap);
    if (MAX(rank_of(cheap), rank_of(last)) >= rank_of(dear))
        return false;

    /* The sharing of addresses goes by where a value is made. */
    struct ir_inst *place = outer;
    while (place->block->loop && !ir_loop_contains(place->block->loop, cheap->block) &&
           !ir_loop_contains(place->block->loop, last->block))
        place = place->block->loop->dominator->last;

    struct ir_builder b = ir_builder_before(function, place);
    b.flags = inner->flags & outer->flags;
    outer->src[1 - index] = ir_binary(&b, outer->op, cheap, last);
    outer->src[index] = dear;
    return true;
}

bool ir_reassociate(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            for (unsigned i = 0; i < 2 && is_associative(function, inst); i++) {
                if (reassociate(function, inst, i)) {
                    progress = true;
                    break;
                }
            }
    }
    return progress;
}
