/* Bools. A compare under a predicate changes only the flags of the lanes that run it, which makes `a && b`
 * and `a || b` two compares and nothing more. */
#include "backend/select/selector.h"

static const struct ir_inst *strip_not(const struct ir_inst *value, bool *inverse)
{
    for (; value->op == IR_NOT; value = value->src[0])
        *inverse ^= true;
    return value;
}

/* The condition modifier for a compare or its opposite. The opposite of a float order has none. */
static enum gen_cond modifier(const struct ir_inst *compare, bool inverse)
{
    bool is_float_order = compare->op == IR_FLT || compare->op == IR_FLE;

    if (inverse && is_float_order && !(compare->flags & IR_FINITE))
        return GEN_COND_NONE;
    switch (compare->op) {
    case IR_EQ:
    case IR_FEQ:
        return inverse ? GEN_COND_NE : GEN_COND_EQ;
    case IR_ULT:
    case IR_SLT:
    case IR_FLT:
        return inverse ? GEN_COND_GE : GEN_COND_LT;
    case IR_FLE:
        return inverse ? GEN_COND_GT : GEN_COND_LE;
    default:
        return GEN_COND_NONE;
    }
}

static bool mask_is_inverted(const struct selector *s, const struct ir_inst *value)
{
    bool inverse = false;

    value = strip_not(value, &inverse);
    return inverse ^ s->values[value->id].is_inverted;
}

static bool plan_chain(struct selector *s, const struct ir_inst *inst, unsigned index)
{
    bool inverted = mask_is_inverted(s, ir_other_source(inst, index)), inverse = inverted;
    const struct ir_inst *compare = strip_not(inst->src[index], &inverse);

    if (!modifier(compare, inverse) ||
        (compare->block != inst->block && compare->divergent && compare->uses > 1))
        return false;
    s->values[inst->id].chained = index + 1;
    s->values[inst->id].is_inverted = inverted;
    return true;
}

void select_plan_conditions(struct selector *s)
{
    ir_foreach_block (block, s->source) {
        ir_foreach_inst (inst, block) {
            if (inst->type != IR_BOOL || (inst->op != IR_AND && inst->op != IR_OR))
                continue;

            /* A compare with other users is computed anyway, so it makes the better predicate. */
            unsigned first = inst->src[1]->uses <= inst->src[0]->uses ? 1 : 0;
            if (!plan_chain(s, inst, first))
                plan_chain(s, inst, 1 - first);
        }
    }
}

struct condition select_condition(struct selector *s, const struct ir_inst *value, bool all_lanes)
{
    bool inverse = false;
    struct selected *selected = &s->values[strip_not(value, &inverse)->id];

    if (!selected->place.file)
        selected->place = select_mask(s);
    selected->all_lanes |= all_lanes;
    return (struct condition){selected->place.vreg, inverse ^ selected->is_inverted};
}

enum gen_cond select_reversed(enum gen_cond cond)
{
    static const uint8_t reverse[] = {
        [GEN_COND_EQ] = GEN_COND_EQ, [GEN_COND_NE] = GEN_COND_NE, [GEN_COND_GT] = GEN_COND_LT,
        [GEN_COND_GE] = GEN_COND_LE, [GEN_COND_LT] = GEN_COND_GT, [GEN_COND_LE] = GEN_COND_GE,
    };

    return reverse[cond];
}

static enum kind kind_compared(const struct ir_inst *compare)
{
    if (ir_is(compare, IR_FLOAT))
        return REAL;
    return compare->op == IR_ULT ? UNSIGNED : SIGNED;
}

static struct mir_inst *new_compare(struct selector *s, const struct ir_inst *compare, bool inverse,
                                    bool is_chained)
{
    enum kind kind = kind_compared(compare);
    const struct ir_inst *x = compare->src[0], *y = compare->src[1];
    bool is_mask = x->op == IR_AND && x->uses == 1 && x->type != IR_B64;
    bool tests_bits = compare->op == IR_EQ && ir_is_const(y, 0) && is_mask && !is_chained;
    struct mir_inst *inst = mir_new_inst(s->function, tests_bits ? GEN_AND : GEN_CMP, 1, 2);

    inst->cond = modifier(compare, inverse);
    if (tests_bits) {
        y = x->src[1];
        x = x->src[0];
    } else if (x->op == IR_CONST) {
        SWAP(x, y);
        inst->cond = select_reversed(inst->cond);
    }
    inst->dst->type = select_type(x->type, kind);
    inst->src[0] = select_source(s, x, kind);
    inst->src[1] = select_source_or_imm(s, y, kind);
    return inst;
}

static struct mir_inst *emit_compare(struct selector *s, const struct ir_inst *result,
                                     const struct ir_inst *compare, bool inverse)
{
    const struct selected *selected = &s->values[result->id];
    struct mir_inst *inst = select_append(s, new_compare(s, compare, inverse, selected->chained),
                                          result->divergent || selected->all_lanes);

    inst->no_mask = !result->divergent;
    inst->condition = selected->place.vreg;
    return inst;
}

struct mir_operand select_mask_source(struct selector *s, const struct ir_inst *value, bool all_lanes)
{
    struct condition condition = select_condition(s, value, all_lanes);
    struct mir_operand operand = mir_reg(s->function, condition.mask, mir_mask_type(s->function));

    if (!condition.inverse || s->function->device->has_logic_inversion) {
        operand.negate = condition.inverse;
        return operand;
    }

    struct mir_operand inverted = select_mask(s);
    emit(s, GEN_NOT, retype(inverted, GEN_UD), retype(operand, GEN_UD));
    return inverted;
}

void select_bool(struct selector *s, const struct ir_inst *inst)
{
    const struct selected *selected = &s->values[inst->id];
    bool all_lanes = inst->divergent || selected->all_lanes;

    if (ir_is(inst, IR_COMPARE)) {
        emit_compare(s, inst, inst, false);
    } else if (selected->chained) {
        bool inverse = selected->is_inverted;
        const struct ir_inst *compare = strip_not(inst->src[selected->chained - 1], &inverse);
        struct condition first = select_condition(s, inst->src[2 - selected->chained], all_lanes);
        struct mir_inst *second = emit_compare(s, inst, compare, inverse);

        second->predicate = first.mask;
        second->inverse = first.inverse ^ (inst->op == IR_OR);
    } else if (!inst->src_count) {
        emit(s, GEN_MOV, selected->place, mir_imm(selected->place.type, -inst->value));
    } else {
        struct mir_operand x = select_mask_source(s, inst->src[0], all_lanes);

        static const uint8_t ops[IR_OP_COUNT] = {[IR_AND] = GEN_AND, [IR_OR] = GEN_OR, [IR_XOR] = GEN_XOR};

        emit(s, ops[inst->op], selected->place, x, select_mask_source(s, inst->src[1], all_lanes));
    }
}
