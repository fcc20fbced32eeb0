/* The instruction that makes a value can also compare it with zero. */
#include "backend/mir/mir.h"

enum { MAX_DISTANCE = 16 };

static bool compares_with_zero(const struct mir_inst *inst)
{
    return inst->op == GEN_CMP && !inst->predicate && inst->src[0].file == MIR_VREG && !inst->src[0].negate &&
           !inst->src[0].abs && inst->src[1].file == MIR_IMM && !inst->src[1].imm;
}

/* The flags of integer arithmetic may come from more bits than are stored. */
static bool can_take_over(const struct mir_inst *maker, const struct mir_inst *compare)
{
    const struct mir_operand *made = maker->dst, *read = compare->src;
    bool is_logic = maker->op == GEN_AND || maker->op == GEN_OR || maker->op == GEN_XOR;

    if (maker->predicate || maker->cond || maker->saturate || maker->lanes != compare->lanes ||
        maker->no_mask != compare->no_mask || maker->both_halves != compare->both_halves ||
        made->type != read->type || made->stride != read->stride || made->byte != read->byte)
        return false;
    if (made->type == GEN_F)
        return maker->op == GEN_ADD || maker->op == GEN_MUL || (maker->op == GEN_MAD && maker->lanes > 1);
    return is_logic && made->type == GEN_D && (compare->cond == GEN_COND_EQ || compare->cond == GEN_COND_NE);
}

/* Not beyond another use of a flag, of which there are few. */
static struct mir_inst *nearby_maker(const struct mir_inst *compare)
{
    struct mir_inst *inst = compare->prev;

    for (unsigned i = 0; inst && !inst->condition && !inst->predicate && i < MAX_DISTANCE;
         i++, inst = inst->prev) {
        mir_foreach_def (def, inst)
            if (def->vreg == compare->src->vreg)
                return inst;
    }
    return NULL;
}

void mir_fold_compares(struct mir_function *function)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            struct mir_inst *maker = compares_with_zero(inst) ? nearby_maker(inst) : NULL;

            if (maker && function->device->has_few_known_forms && maker->op != GEN_AND)
                continue;
            if (maker && can_take_over(maker, inst)) {
                maker->cond = inst->cond;
                maker->condition = inst->condition;
                mir_remove(block, inst);
            }
        }
    }
}
