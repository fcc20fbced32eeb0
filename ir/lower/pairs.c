#include "ir/lower/pairs.h"

#include "ir/build/integer.h"
#include "ir/build/rewrite.h"

struct pair pair_of(struct ir_builder *b, struct ir_inst *value)
{
    return (struct pair){ir_low(b, value), ir_unary(b, IR_HIGH, value)};
}

struct pair pair_select(struct ir_builder *b, struct ir_inst *condition, struct pair x, struct pair y)
{
    struct ir_inst *low = ir_select(b, condition, x.low, y.low);

    return (struct pair){low, ir_select(b, condition, x.high, y.high)};
}

static struct ir_inst *as_number(struct ir_builder *b, struct ir_inst *condition)
{
    return ir_select(b, condition, ir_dword(b, 1), ir_dword(b, 0));
}

struct pair pair_add(struct ir_builder *b, struct pair x, struct pair y)
{
    struct ir_inst *low = ir_binary(b, IR_ADD, x.low, y.low), *high = ir_binary(b, IR_ADD, x.high, y.high);

    return (struct pair){low, ir_binary(b, IR_ADD, high, as_number(b, ir_binary(b, IR_ULT, low, y.low)))};
}

struct pair pair_subtract(struct ir_builder *b, struct pair x, struct pair y)
{
    struct ir_inst *low = ir_binary(b, IR_SUB, x.low, y.low), *high = ir_binary(b, IR_SUB, x.high, y.high);

    return (struct pair){low, ir_binary(b, IR_SUB, high, as_number(b, ir_binary(b, IR_ULT, x.low, y.low)))};
}

struct pair pair_negate_if(struct ir_builder *b, struct ir_inst *condition, struct pair x)
{
    return pair_select(b, condition, pair_subtract(b, (struct pair){ir_dword(b, 0), ir_dword(b, 0)}, x), x);
}

/* Bits pass from the `giver` dword to the other. They go in two steps, since a count of 32 would count as 0.
 */
struct pair pair_shift(struct ir_builder *b, enum ir_op op, struct pair x, struct ir_inst *count)
{
    enum ir_op along = op == IR_SHL ? IR_SHL : IR_SHR, against = op == IR_SHL ? IR_SHR : IR_SHL;
    struct ir_inst *giver = op == IR_SHL ? x.low : x.high, *taker = op == IR_SHL ? x.high : x.low;
    struct ir_inst *passed = ir_binary_imm(b, against, giver, 1);

    passed = ir_binary(b, against, passed, ir_unary(b, IR_NOT, count));
    taker = ir_binary(b, IR_OR, ir_binary(b, along, taker, count), passed);

    struct ir_inst *fill = op == IR_SAR ? ir_binary_imm(b, IR_SAR, giver, 31) : ir_dword(b, 0);
    struct ir_inst *is_short = ir_binary_imm(b, IR_EQ, ir_binary_imm(b, IR_AND, count, 32), 0);
    giver = ir_binary(b, op, giver, count);
    if (op == IR_SHL)
        return pair_select(b, is_short, (struct pair){giver, taker}, (struct pair){fill, giver});
    return pair_select(b, is_short, (struct pair){taker, giver}, (struct pair){giver, fill});
}

struct ir_inst *pair_compare(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y)
{
    struct ir_inst *is_tie = ir_binary(b, IR_EQ, x.high, y.high);
    struct ir_inst *by_low =
        ir_binary(b, IR_AND, is_tie, ir_binary(b, op == IR_EQ ? IR_EQ : IR_ULT, x.low, y.low));

    return op == IR_EQ ? by_low : ir_binary(b, IR_OR, by_low, ir_binary(b, op, x.high, y.high));
}

/* The leading dword is converted, with its last bit standing for all that follow, and then scaled. */
struct ir_inst *pair_to_float(struct ir_builder *b, bool is_signed, struct pair x)
{
    enum { BIAS = 127, FRACTION_BITS = 23 };
    struct ir_inst *is_negative =
        is_signed ? ir_binary_imm(b, IR_SLT, x.high, 0) : ir_const(b->function, IR_BOOL, false);

    x = pair_negate_if(b, is_negative, x);

    struct ir_inst *zeros = ir_leading_zeros(b, ir_binary(b, IR_PACK, x.low, x.high));
    x = pair_shift(b, IR_SHL, x, zeros);

    struct ir_inst *leading =
        ir_convert(b, IR_U2F, IR_B32, ir_binary(b, IR_OR, x.high, ir_binary_imm(b, IR_UMIN, x.low, 1)));
    struct ir_inst *scale =
        ir_binary_imm(b, IR_SHL, ir_binary(b, IR_SUB, ir_dword(b, BIAS + 32), zeros), FRACTION_BITS);
    struct ir_inst *size = ir_binary(b, IR_FMUL, leading, scale);
    return ir_select(b, is_negative, ir_unary(b, IR_FNEG, size), size);
}

/* The sum is rounded once. */
struct ir_inst *pair_to_double(struct ir_builder *b, bool is_signed, struct pair x)
{
    struct ir_inst *high = ir_convert(b, is_signed ? IR_S2F : IR_U2F, IR_B64, x.high);
    struct ir_inst *low = ir_convert(b, IR_U2F, IR_B64, x.low);

    return ir_fma(b, high, ir_real_const(b->function, IR_B64, 0x1p32), low);
}

/* The float nearest to the double with these bits, or zero for a denormal. */
struct ir_inst *pair_round_to_float(struct ir_builder *b, struct pair x)
{
    enum { LOST_BITS = 29, HIGH_FRACTION_BITS = 20, REBIAS = 1023 - 127, INFINITE_EXPONENT = 255 };
    enum {
        SMALLEST_NORMAL = 0x00800000,
        INFINITE = 0x7f800000,
        QUIET = 0x00400000,
        WIDE_INFINITE = 0x7ff00000
    };
    struct ir_inst *magnitude = ir_binary_imm(b, IR_AND, x.high, INT32_MAX);
    struct ir_inst *rebiased = ir_binary_imm(b, IR_SUB, magnitude, REBIAS << HIGH_FRACTION_BITS);

    rebiased = ir_binary_imm(b, IR_SMAX, rebiased, 0);
    rebiased = ir_binary_imm(b, IR_SMIN, rebiased, INFINITE_EXPONENT << HIGH_FRACTION_BITS);

    struct ir_inst *upper = ir_binary_imm(b, IR_SHL, rebiased, 32 - LOST_BITS);
    struct ir_inst *bits = ir_binary(b, IR_OR, upper, ir_binary_imm(b, IR_SHR, x.low, LOST_BITS));
    struct ir_inst *lost = ir_binary_imm(b, IR_AND, x.low, low_mask(LOST_BITS));
    struct ir_inst *to_even =
        ir_binary_imm(b, IR_ADD, ir_binary_imm(b, IR_AND, bits, 1), low_mask(LOST_BITS - 1));
    struct ir_inst *carry = ir_binary_imm(b, IR_SHR, ir_binary(b, IR_ADD, lost, to_even), LOST_BITS);

    bits = ir_binary_imm(b, IR_UMIN, ir_binary(b, IR_ADD, bits, carry), INFINITE);
    bits = ir_select(b, ir_binary_imm(b, IR_ULT, bits, SMALLEST_NORMAL), ir_dword(b, 0), bits);

    struct ir_inst *any_fraction = ir_binary(b, IR_OR, magnitude, ir_binary_imm(b, IR_UMIN, x.low, 1));
    struct ir_inst *is_nan = ir_binary(b, IR_ULT, ir_dword(b, WIDE_INFINITE), any_fraction);
    bits = ir_select(b, is_nan, ir_dword(b, INFINITE | QUIET), bits);
    return ir_binary(b, IR_OR, bits, ir_binary_imm(b, IR_AND, x.high, 1U << 31));
}

static struct ir_inst *real_like(struct ir_builder *b, const struct ir_inst *model, double value)
{
    return ir_real_const(b->function, model->type, value);
}

/* Each step is exact, since the dwords only share out the bits that the float or double has. */
struct pair pair_from_float(struct ir_builder *b, bool is_signed, struct ir_inst *x)
{
    struct ir_inst *size = is_signed ? ir_unary(b, IR_FABS, x) : x;
    struct ir_inst *high =
        ir_convert(b, IR_F2U, IR_B32, ir_binary(b, IR_FMUL, size, real_like(b, x, 0x1p-32)));
    struct ir_inst *rest = ir_fma(b, ir_convert(b, IR_U2F, x->type, high), real_like(b, x, -0x1p32), size);
    struct pair result = {ir_convert(b, IR_F2U, IR_B32, rest), high};
    struct pair limit = {ir_dword(b, UINT32_MAX), ir_dword(b, is_signed ? INT32_MAX : UINT32_MAX)};

    if (is_signed) {
        struct ir_inst *is_negative = ir_binary(b, IR_FLT, x, real_like(b, x, 0));

        result = pair_negate_if(b, is_negative, result);
        limit = pair_select(b, is_negative, (struct pair){ir_dword(b, 0), ir_dword(b, 1U << 31)}, limit);
    }
    return pair_select(b, ir_binary(b, IR_FLE, real_like(b, x, is_signed ? 0x1p63 : 0x1p64), size), limit,
                       result);
}
