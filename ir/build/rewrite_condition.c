/* Compares, logic on bools, and selects. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

static struct ir_inst *truth(struct ir_builder *b, bool value)
{
    return ir_const(b->function, IR_BOOL, value);
}

static struct ir_inst *invert(struct ir_builder *b, struct ir_inst *x)
{
    return ir_unary(b, IR_NOT, x);
}

static struct ir_inst *rewrite_logic(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                     struct ir_inst *y)
{
    bool opposite = (x->op == IR_NOT && x->src[0] == y) || (y->op == IR_NOT && y->src[0] == x);

    if (opposite)
        return truth(b, op != IR_AND);
    if (x == y)
        return op == IR_XOR ? truth(b, false) : x;
    if (y->op != IR_CONST)
        return NULL;
    if (op == IR_XOR)
        return y->value ? invert(b, x) : x;
    return y->value == (op == IR_AND) ? x : y;
}

static struct ir_inst *compare_as_dwords(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                         struct ir_inst *y)
{
    if (ir_fits(x, 32) && ir_fits(y, 32))
        return ir_binary(b, op == IR_SLT ? IR_ULT : op, ir_low(b, x), ir_low(b, y));
    if (ir_is_signed_dword(x) && ir_is_signed_dword(y))
        return ir_binary(b, op, ir_low(b, x), ir_low(b, y));
    return op == IR_SLT && ir_is_const(y, 0) ? ir_binary_imm(b, IR_SLT, ir_unary(b, IR_HIGH, x), 0) : NULL;
}

static bool selects_constants(const struct ir_inst *x)
{
    return x->op == IR_SELECT && x->src[1]->op == IR_CONST && x->src[2]->op == IR_CONST;
}

/* A constant that an unsigned bound can be held against. */
static bool is_limit(enum ir_op op, const struct ir_inst *x)
{
    return x->op == IR_CONST && (op != IR_SLT || ir_fits(x, ir_bits(x->type) - 1));
}

static struct ir_inst *rewrite_compare(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                       struct ir_inst *y)
{
    if (selects_constants(x) && y->op == IR_CONST)
        return ir_select(b, x->src[0], ir_binary(b, op, x->src[1], y), ir_binary(b, op, x->src[2], y));
    if (selects_constants(y) && x->op == IR_CONST)
        return ir_select(b, y->src[0], ir_binary(b, op, x, y->src[1]), ir_binary(b, op, x, y->src[2]));
    if (ir_ops[op].classes & IR_FLOAT)
        return NULL;
    if (x == y)
        return truth(b, op == IR_EQ);
    if (is_limit(op, y) && ir_upper_bound(x) < y->value)
        return truth(b, op != IR_EQ);
    if (op != IR_EQ && is_limit(op, x) && ir_upper_bound(y) <= x->value)
        return truth(b, false);
    if (op == IR_SLT && ir_is_const(y, 0) && ir_fits(x, ir_bits(x->type) - 1))
        return truth(b, false);
    return x->type == IR_B64 ? compare_as_dwords(b, op, x, y) : NULL;
}

/* Gen has no select on flags. */
static struct ir_inst *select_as_logic(struct ir_builder *b, struct ir_inst *condition, struct ir_inst *x,
                                       struct ir_inst *y)
{
    if (ir_is_const(x, true))
        return ir_binary(b, IR_OR, condition, y);
    if (ir_is_const(y, true))
        return ir_binary(b, IR_OR, invert(b, condition), x);
    return ir_binary(b, IR_OR, ir_binary(b, IR_AND, condition, x),
                     ir_binary(b, IR_AND, invert(b, condition), y));
}

static struct ir_inst *select_as_extreme(struct ir_builder *b, const struct ir_inst *less, struct ir_inst *x,
                                         struct ir_inst *y)
{
    bool smaller = less->src[0] == x && less->src[1] == y, larger = less->src[0] == y && less->src[1] == x;

    if (!smaller && !larger)
        return NULL;
    if (less->op == IR_ULT)
        return ir_binary(b, smaller ? IR_UMIN : IR_UMAX, x, y);
    if (less->op == IR_SLT)
        return ir_binary(b, smaller ? IR_SMIN : IR_SMAX, x, y);
    if (b->function->floats_are_settled)
        return NULL;
    return less->op != IR_EQ && less->op != IR_FEQ && less->flags & IR_FINITE
               ? ir_binary(b, smaller ? IR_FMIN : IR_FMAX, x, y)
               : NULL;
}

static struct ir_inst *rewrite_select(struct ir_builder *b, struct ir_inst *condition, struct ir_inst *x,
                                      struct ir_inst *y)
{
    if (condition->op == IR_CONST)
        return condition->value ? x : y;
    if (x == y || y->op == IR_UNDEF)
        return x;
    if (x->op == IR_UNDEF)
        return y;
    if (condition->op == IR_NOT)
        return ir_select(b, condition->src[0], y, x);
    if (x->op == IR_SELECT && x->src[0] == condition)
        return ir_select(b, condition, x->src[1], y);
    if (y->op == IR_SELECT && y->src[0] == condition)
        return ir_select(b, condition, x, y->src[2]);
    if (x->type == IR_BOOL)
        return select_as_logic(b, condition, x, y);
    return ir_is(condition, IR_COMPARE) ? select_as_extreme(b, condition, x, y) : NULL;
}

struct ir_inst *ir_rewrite_condition(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0];

    if (inst->op == IR_SELECT)
        return rewrite_select(b, x, inst->src[1], inst->src[2]);
    if (inst->op == IR_NOT)
        return x->op == IR_NOT ? x->src[0] : NULL;
    if (ir_is(inst, IR_COMPARE))
        return rewrite_compare(b, inst->op, x, inst->src[1]);
    return rewrite_logic(b, inst->op, x, inst->src[1]);
}
