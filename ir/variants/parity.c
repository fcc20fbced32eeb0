/* Finds the blocks that run only for some of the lanes because a branch tests low bits of a work-item's id,
 * as in upsampling or on a Bayer mosaic. Lanes of one parity would take such a branch together. */
#include "ir/variants/variants.h"

enum { LOWEST_BITS = 3, LONGEST_PERIOD = 16 };

/* What makes a value differ between lanes. An operation has the greatest of its sources'. */
enum origin { NOTHING, LOW_BITS_OF_IDS, IDS, DATA };

static bool keeps_low_bits(const struct ir_inst *inst)
{
    if (ir_is_with_const(inst, IR_AND))
        return inst->src[1]->value < LONGEST_PERIOD && inst->src[1]->value & LOWEST_BITS;
    return (ir_is_with_const(inst, IR_SREM) || ir_is_with_const(inst, IR_UREM)) && inst->src[1]->value == 2;
}

/* A source that comes by a back edge is not known yet, so a phi in a loop's header counts as data. */
static enum origin origin_of(const struct ir_inst *inst, const enum origin *origins)
{
    enum origin origin = NOTHING;

    if (!inst->divergent)
        return NOTHING;
    if (inst->op == IR_LOCAL_ID)
        return IDS;
    if (inst->op == IR_PHI ? inst->block->latch != NULL : !ir_has(inst, IR_PURE))
        return DATA;
    ir_foreach_src (source, inst)
        origin = MAX(origin, origins[(*source)->id]);
    return origin == IDS && keeps_low_bits(inst) ? LOW_BITS_OF_IDS : origin;
}

bool *ir_find_parity_blocks(const struct ir_function *function)
{
    enum origin *origins = arena_array(function->arena, enum origin, function->id_count);
    bool *depends_on_parity = arena_array(function->arena, bool, function->blocks.count);

    ir_foreach_block (block, function) {
        const struct ir_block *above = block->dominator;

        if (block->index) {
            bool is_arm = block->preds.count == 1 && above->last->op == IR_BRANCH &&
                          origins[above->last->src[0]->id] == LOW_BITS_OF_IDS;

            depends_on_parity[block->index] = is_arm || depends_on_parity[above->index];
        }
        ir_foreach_inst (inst, block)
            origins[inst->id] = origin_of(inst, origins);
    }
    return depends_on_parity;
}
