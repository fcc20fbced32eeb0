/* Global code motion, after Click (1995): pure instructions rise out of the loops in which they do not vary,
 * and sink to the block that needs them, but never into or out of a loop. */
#include "ir/analysis/order.h"
#include "ir/passes.h"

static bool is_invariant(const struct ir_inst *inst, const struct ir_block *loop)
{
    ir_foreach_src (source, inst)
        if (ir_loop_contains(loop, (*source)->block))
            return false;
    return true;
}

/* A flag cannot be held across a loop, and fetching one back costs as much as the compare. */
static bool may_rise(const struct ir_inst *inst)
{
    if (inst->op == IR_LOAD)
        return inst->flags & IR_INVARIANT;
    return ir_has(inst, IR_PURE) && inst->type != IR_BOOL;
}

static void hoist(struct ir_inst *inst)
{
    struct ir_block *outermost = NULL;

    if (inst->op == IR_EXTRACT && inst->src[0]->block != inst->block)
        ir_move(inst->src[0]->block, inst->src[0]->next, inst);
    if (!may_rise(inst))
        return;
    for (struct ir_block *loop = inst->block->loop; loop && is_invariant(inst, loop);
         loop = loop->outer_loop) {
        const struct ir_block *place = outermost ? outermost->dominator : inst->block;

        /* Only a header is sure to run. */
        if (inst->op == IR_LOAD && place != loop)
            break;
        outermost = loop;
    }
    if (outermost)
        ir_move(outermost->dominator, outermost->dominator->last, inst);
}

static void sink(struct ir_inst *inst, struct ir_block *target)
{
    while (target != inst->block && target->loop != inst->block->loop)
        target = ir_loop_contains(target->loop, inst->block) ? target->dominator : target->loop->dominator;
    if (target != inst->block)
        ir_move(target, ir_first_after_phis(target), inst);
}

bool ir_hoist_invariants(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        if (!block->loop)
            continue;
        ir_foreach_inst (inst, block) {
            hoist(inst);
            progress |= inst->block != block;
        }
    }
    return progress;
}

bool ir_global_code_motion(struct ir_function *function)
{
    struct ir_block **needed_in = ir_find_phi_uses(function);
    bool progress = ir_hoist_invariants(function);

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        ir_foreach_inst_reverse (inst, function->blocks.items[i]) {
            if (inst->op == IR_PHI)
                break;
            if (ir_has(inst, IR_PURE) && needed_in[inst->id])
                sink(inst, needed_in[inst->id]);
            progress |= inst->block->index != i;
            ir_foreach_src (source, inst)
                ir_note_use(needed_in, *source, inst->block);
        }
    }
    return progress;
}
