/* (v + a) + b costs two instructions on all lanes, and v + (a + b) one, when a and b are uniform. Likewise
 * when a and b do not change in the loop. And where only v waits for a load, a + b is done meanwhile. */

#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

static bool is_associative(const struct ir_function *function, const struct ir_inst *inst)
{
    if (inst->op == IR_FADD || inst->op == IR_FMUL)
        return inst->flags & IR_RELAXED && !function->floats_are_settled;
    return inst->type != IR_BOOL && (inst->op == IR_ADD || inst->op == IR_MUL || ir_is(inst, IR_LOGIC));
}

/* By value: how many loads of local memory, one after another, it waits for in its block. */
struct waits {
    uint32_t *loads, count;
};

static uint32_t waits_of(struct waits waits, const struct ir_inst *user, const struct ir_inst *value)
{
    return value->block == user->block && value->id < waits.count ? waits.loads[value->id] : 0;
}

static void note_waits(struct waits waits, const struct ir_inst *inst)
{
    uint32_t loads = 0;

    if (inst->op == IR_PHI || inst->id >= waits.count)
        return;
    ir_foreach_src (source, inst)
        loads = MAX(loads, waits_of(waits, inst, *source));
    waits.loads[inst->id] = loads + (inst->op == IR_LOAD && inst->space == IR_SPACE_LOCAL);
}

/* What it costs to compute with this value where it is made; and then how late it comes, in a chain of
 * lookups.
 */
static uint64_t rank_of(struct waits waits, const struct ir_inst *user, const struct ir_inst *value)
{
    uint64_t cost = 2 * value->block->loop_depth + value->divergent;
    uint32_t loads = waits_of(waits, user, value);

    return cost << 32 | (ir_is(user, IR_INTEGER) && loads > 1 ? loads : 0);
}

static bool reassociate(struct ir_function *function, struct waits waits, struct ir_inst *outer,
                        unsigned index)
{
    struct ir_inst *inner = outer->src[index], *last = ir_other_source(outer, index);

    if (inner->op != outer->op || inner->uses != 1 || !is_associative(function, inner) ||
        inner->block->loop != outer->block->loop)
        return false;

    struct ir_inst *dear = inner->src[0], *cheap = inner->src[1];
    if (rank_of(waits, outer, cheap) > rank_of(waits, outer, dear))
        SWAP(dear, cheap);
    if (MAX(rank_of(waits, outer, cheap), rank_of(waits, outer, last)) >= rank_of(waits, outer, dear))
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
    struct waits waits = {arena_array(function->scratch, uint32_t, function->id_count), function->id_count};
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            note_waits(waits, inst);
            if (is_associative(function, inst))
                progress |= reassociate(function, waits, inst, 0) || reassociate(function, waits, inst, 1);
        }
    }
    return progress;
}
