/* A comparison that is used as a number is a choice between two constants: 1 and 0, or all ones and 0 for a
 * vector. Programs compute with those, and Clang makes `c ? a : b` on vectors of ands and ors. These rules
 * turn such arithmetic back into selects. */
#include "ir/build/rewrite.h"

static bool selects_constants(const struct ir_inst *x)
{
    return x->op == IR_SELECT && x->src[1]->op == IR_CONST && x->src[2]->op == IR_CONST;
}

/* `inst` with the constant `arm` in the place of source number `index`, if that folds. */
static struct ir_inst *fold_arm(struct ir_builder *b, const struct ir_inst *inst, unsigned index,
                                struct ir_inst *arm)
{
    struct ir_inst *sources[3], model = *inst;

    memcpy(sources, inst->src, inst->src_count * sizeof(*sources));
    sources[index] = arm;
    model.src = sources;
    return ir_fold_constants(b->function, &model);
}

static struct ir_inst *fold_both_arms(struct ir_builder *b, const struct ir_inst *inst, unsigned index)
{
    const struct ir_inst *choice = inst->src[index];

    /* Once cleaned, 64-bit values may have been split for good. */
    if (inst->type == IR_B64 && !b->function->is_being_cleaned)
        return NULL;

    struct ir_inst *when_true = fold_arm(b, inst, index, choice->src[1]);
    struct ir_inst *when_false = when_true ? fold_arm(b, inst, index, choice->src[2]) : NULL;

    return when_false ? ir_select(b, choice->src[0], when_true, when_false) : NULL;
}

/* Whether `op` with `constant` gives its other source. */
static bool is_identity(const struct ir_inst *inst, const struct ir_inst *constant)
{
    if (inst->op == IR_FMUL)
        return inst->flags & IR_FINITE && ir_real_value(constant) == 1;
    return (inst->op == IR_AND && ir_is_const(constant, UINT64_MAX)) ||
           (inst->op == IR_MUL && ir_is_const(constant, 1));
}

static struct ir_inst *apply_mask(struct ir_builder *b, const struct ir_inst *inst, unsigned index)
{
    const struct ir_inst *mask = inst->src[index];

    if (inst->src_count != 2)
        return NULL;
    if (is_identity(inst, mask->src[1]) && !mask->src[2]->value)
        return ir_select(b, mask->src[0], ir_other_source(inst, index), mask->src[2]);
    if (is_identity(inst, mask->src[2]) && !mask->src[1]->value)
        return ir_select(b, mask->src[0], mask->src[1], ir_other_source(inst, index));
    return NULL;
}

/* The condition under which `x` is not zero, if it is a choice between zero and one constant. */
static struct ir_inst *condition_of(struct ir_builder *b, const struct ir_inst *x)
{
    return x->src[1]->value ? x->src[0] : ir_unary(b, IR_NOT, x->src[0]);
}

static bool is_flag(const struct ir_inst *x)
{
    return selects_constants(x) && (!x->src[1]->value || !x->src[2]->value);
}

static struct ir_inst *combine_choices(struct ir_builder *b, enum ir_op op, const struct ir_inst *x,
                                       const struct ir_inst *y)
{
    bool adds_bits = op == IR_OR || op == IR_XOR || op == IR_ADD;
    uint64_t set = x->src[1]->value | x->src[2]->value;

    if (adds_bits && x->src[0] == y->src[0] && ir_is_const(x->src[2], 0) && ir_is_const(y->src[1], 0))
        return ir_select(b, x->src[0], x->src[1], y->src[2]);
    if (adds_bits && x->src[0] == y->src[0] && ir_is_const(x->src[1], 0) && ir_is_const(y->src[2], 0))
        return ir_select(b, x->src[0], y->src[1], x->src[2]);
    if (!(ir_ops[op].classes & IR_LOGIC) || !is_flag(x) || !is_flag(y) ||
        set != (y->src[1]->value | y->src[2]->value))
        return NULL;

    struct ir_inst *first = condition_of(b, x);
    struct ir_inst *condition = ir_binary(b, op, first, condition_of(b, y));
    return ir_select(b, condition, ir_const(b->function, x->type, set), ir_const(b->function, x->type, 0));
}

struct ir_inst *ir_rewrite_masks(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *result = NULL;

    if (inst->src_count == 2 && inst->src[0]->op == IR_SELECT && inst->src[1]->op == IR_SELECT)
        result = combine_choices(b, inst->op, inst->src[0], inst->src[1]);
    for (unsigned i = 0; !result && i < inst->src_count; i++)
        if (selects_constants(inst->src[i]))
            result = fold_both_arms(b, inst, i) ?: apply_mask(b, inst, i);
    return result;
}
