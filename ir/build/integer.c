#include "ir/build/integer.h"

static struct ir_inst *high(struct ir_builder *b, struct ir_inst *x)
{
    return ir_unary(b, IR_HIGH, x);
}

static struct ir_inst *add_dword(struct ir_builder *b, struct ir_inst *x, struct ir_inst *dword)
{
    return ir_binary(b, IR_ADD, x, ir_extend(b, false, 32, IR_B64, dword));
}

static struct ir_inst *sign_mask(struct ir_builder *b, struct ir_inst *x)
{
    return ir_binary_imm(b, IR_SAR, x, ir_bits(x->type) - 1);
}

/* Long multiplication, in an order in which no sum overflows. */
static struct ir_inst *unsigned_high_64(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *x0 = ir_low(b, x), *x1 = high(b, x), *y0 = ir_low(b, y), *y1 = high(b, y);
    struct ir_inst *lowest = ir_binary(b, IR_UMUL_WIDE, x0, y0);
    struct ir_inst *first = add_dword(b, ir_binary(b, IR_UMUL_WIDE, x1, y0), high(b, lowest));
    struct ir_inst *crossed = ir_binary(b, IR_UMUL_WIDE, x0, y1);
    struct ir_inst *second = add_dword(b, crossed, ir_low(b, first));
    struct ir_inst *highest = ir_binary(b, IR_UMUL_WIDE, x1, y1);

    highest = add_dword(b, highest, high(b, first));
    return add_dword(b, highest, high(b, second));
}

struct ir_inst *ir_mul_high(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y)
{
    if (x->type == IR_B32)
        return ir_binary(b, is_signed ? IR_SMUL_HIGH : IR_UMUL_HIGH, x, y);

    struct ir_inst *result = unsigned_high_64(b, x, y);
    if (!is_signed)
        return result;
    result = ir_binary(b, IR_SUB, result, ir_binary(b, IR_AND, sign_mask(b, x), y));
    return ir_binary(b, IR_SUB, result, ir_binary(b, IR_AND, sign_mask(b, y), x));
}

/* `wrapped` should have been on the side of `x` that `goes_down` says. */
static struct ir_inst *saturate_signed(struct ir_builder *b, struct ir_inst *x, struct ir_inst *wrapped,
                                       struct ir_inst *goes_down)
{
    struct ir_inst *overflowed = ir_binary(b, IR_XOR, ir_binary(b, IR_SLT, wrapped, x), goes_down);
    struct ir_inst *limit = ir_binary_imm(b, IR_XOR, sign_mask(b, x), low_mask(ir_bits(x->type) - 1));

    return ir_select(b, overflowed, limit, wrapped);
}

struct ir_inst *ir_add_saturated(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y)
{
    if (x->type == IR_B32)
        return ir_binary(b, is_signed ? IR_SADD_SAT : IR_UADD_SAT, x, y);
    if (!is_signed)
        return ir_binary(b, IR_ADD, ir_binary(b, IR_UMIN, x, ir_unary(b, IR_NOT, y)), y);

    struct ir_inst *sum = ir_binary(b, IR_ADD, x, y);
    return saturate_signed(b, x, sum, ir_binary_imm(b, IR_SLT, y, 0));
}

struct ir_inst *ir_sub_saturated(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y)
{
    if (!is_signed)
        return ir_binary(b, IR_SUB, ir_binary(b, IR_UMAX, x, y), y);

    struct ir_inst *difference = ir_binary(b, IR_SUB, x, y);
    return saturate_signed(b, x, difference, ir_binary(b, IR_SLT, ir_const(b->function, y->type, 0), y));
}

struct ir_inst *ir_leading_zeros(struct ir_builder *b, struct ir_inst *x)
{
    if (x->type == IR_B32)
        return ir_unary(b, IR_CLZ, x);

    struct ir_inst *upper = high(b, x), *in_upper = ir_unary(b, IR_CLZ, upper);
    struct ir_inst *in_lower = ir_binary_imm(b, IR_ADD, ir_unary(b, IR_CLZ, ir_low(b, x)), 32);
    return ir_select(b, ir_binary_imm(b, IR_EQ, upper, 0), in_lower, in_upper);
}

struct ir_inst *ir_trailing_zeros(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *lowest = ir_unary(b, IR_LOWEST_BIT, ir_low(b, x));

    if (x->type == IR_B64)
        lowest = ir_binary(b, IR_UMIN, lowest,
                           ir_binary_imm(b, IR_OR, ir_unary(b, IR_LOWEST_BIT, high(b, x)), 32));
    return ir_binary_imm(b, IR_UMIN, lowest, ir_bits(x->type));
}

struct ir_inst *ir_count_ones(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *count = ir_unary(b, IR_POPCOUNT, ir_low(b, x));

    return x->type == IR_B64 ? ir_binary(b, IR_ADD, count, ir_unary(b, IR_POPCOUNT, high(b, x))) : count;
}
