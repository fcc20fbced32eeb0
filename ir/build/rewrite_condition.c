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

/* The signed test that `x` is, or that it negates. `holds` is then turned round. */
static const struct ir_inst *signed_test(const struct ir_inst *x, bool *holds)
{
    if (x->op == IR_NOT) {
        *holds = !*holds;
        x = x->src[0];
    }
    return x->op == IR_SLT ? x : NULL;
}

/* `x >= 0 && x < n` is one unsigned test where n is not negative, and so is its opposite. */
static struct ir_inst *join_range_test(struct ir_builder *b, enum ir_op op, const struct ir_inst *lower,
                                       const struct ir_inst *upper)
{
    bool is_negative = op == IR_AND, is_less = op == IR_AND; /* For a value within the range. */

    lower = signed_test(lower, &is_negative);
    upper = signed_test(upper, &is_less);
    if (!lower || !upper || is_negative || !ir_is_const(lower->src[1], 0))
        return NULL;

    struct ir_inst *value = upper->src[is_less ? 0 : 1], *limit = upper->src[is_less ? 1 : 0];
    if (value != lower->src[0] || !ir_fits(limit, ir_bits(limit->type) - 1))
        return NULL;

    struct ir_inst *test = ir_binary(b, IR_ULT, upper->src[0], upper->src[1]);
    return is_less == (op == IR_AND) ? test : invert(b, test);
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
        return op == IR_XOR ? NULL : join_range_test(b, op, x, y) ?: join_range_test(b, op, y, x);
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

/* The same test on what a double or a float was widened from. */
static struct ir_inst *compare_reals(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                     struct ir_inst *y)
{
    const struct ir_inst *widened = x->op == IR_F2F ? x : y;

    if (b->function->floats_are_settled || widened->op != IR_F2F || widened->src[0]->type > widened->type)
        return NULL;

    struct ir_inst *narrow_x = ir_exactly_narrowed(b->function, x, widened->src[0]->type);
    struct ir_inst *narrow_y = ir_exactly_narrowed(b->function, y, widened->src[0]->type);
    return narrow_x && narrow_y ? ir_binary(b, op, narrow_x, narrow_y) : NULL;
}

static bool is_opposite(const struct ir_inst *x, const struct ir_inst *y, enum ir_op less)
{
    if (less == IR_SLT)
        return x->op == IR_SUB && ir_is_const(x->src[0], 0) && x->src[1] == y;
    return x->op == IR_FNEG && x->src[0] == y;
}

static struct ir_inst *rewrite_equality(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (y->op != IR_CONST)
        return NULL;
    if (!y->value && (x->op == IR_SUB || x->op == IR_XOR))
        return ir_binary(b, IR_EQ, x->src[0], x->src[1]);
    /* A signed remainder is built from one of magnitudes. */
    if (!y->value && x->op == IR_SELECT && is_opposite(x->src[1], x->src[2], IR_SLT))
        return ir_binary(b, IR_EQ, x->src[2], y);
    if (!y->value && ir_is_with_const(x, IR_SREM) && is_pow2(x->src[1]->value))
        return ir_binary(b, IR_EQ, ir_binary_imm(b, IR_AND, x->src[0], x->src[1]->value - 1), y);
    return NULL;
}

/* Where the bounds of a value decide a test against a constant. */
static struct ir_inst *compare_with_bounds(struct ir_builder *b, enum ir_op op, const struct ir_inst *x,
                                           const struct ir_inst *y)
{
    uint64_t largest = op == IR_SLT ? low_mask(ir_bits(x->type) - 1) : UINT64_MAX;

    if (y->op == IR_CONST) {
        uint64_t bound = ir_upper_bound(x);

        if (bound <= largest && op != IR_EQ && (!y->value || y->value > largest))
            return truth(b, false);
        return bound <= largest && bound < y->value ? truth(b, op != IR_EQ) : NULL;
    }
    if (x->op == IR_CONST) {
        uint64_t bound = ir_upper_bound(y);

        return bound <= largest && bound <= x->value ? truth(b, x->value > largest) : NULL;
    }
    return NULL;
}

/* `8 * n + 3 < 30` is `8 * n < 32`, which the tests of neighbouring elements then share. */
static struct ir_inst *compare_multiple(struct ir_builder *b, enum ir_op op, const struct ir_inst *x,
                                        const struct ir_inst *y)
{
    if (!ir_is_with_const(x, IR_ADD) || !ir_is_small_const(y) || y->value >> (ir_bits(y->type) - 1))
        return NULL;

    uint64_t unit = UINT64_C(1) << MIN(ir_low_zeros(x->src[0]), 16), offset = x->src[1]->value;
    if (offset >= unit)
        return NULL;
    return ir_binary_imm(b, op, x->src[0], (y->value + unit - 1 - offset) / unit * unit);
}

static struct ir_inst *rewrite_compare(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                       struct ir_inst *y)
{
    int64_t difference;

    if (ir_ops[op].classes & IR_FLOAT)
        return compare_reals(b, op, x, y);
    if (x == y)
        return truth(b, op == IR_EQ);
    if (op != IR_ULT && ir_find_difference(x, y, op == IR_EQ, &difference))
        return truth(b, op == IR_EQ ? difference == 0 : difference < 0);

    struct ir_inst *simpler = compare_with_bounds(b, op, x, y);
    if (!simpler && op == IR_EQ)
        simpler = rewrite_equality(b, x, y);
    if (!simpler && op != IR_EQ)
        simpler = compare_multiple(b, op, x, y);
    if (!simpler && x->type == IR_B64)
        simpler = compare_as_dwords(b, op, x, y);
    return simpler;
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

static struct ir_inst *select_as_magnitude(struct ir_builder *b, const struct ir_inst *less,
                                           struct ir_inst *x, struct ir_inst *y)
{
    bool is_real = (less->op == IR_FLT || less->op == IR_FLE) && less->flags & IR_FINITE &&
                   !b->function->floats_are_settled;

    if (less->op != IR_SLT && !is_real)
        return NULL;
    if (less->src[0] == y && ir_is_const(less->src[1], 0) && is_opposite(x, y, less->op))
        return ir_unary(b, is_real ? IR_FABS : IR_ABS, y);
    if (less->src[1] == x && ir_is_const(less->src[0], 0) && is_opposite(y, x, less->op))
        return ir_unary(b, is_real ? IR_FABS : IR_ABS, x);
    return NULL;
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
    if (!ir_is(condition, IR_COMPARE))
        return NULL;
    return select_as_extreme(b, condition, x, y) ?: select_as_magnitude(b, condition, x, y);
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
