/* Identities of integer arithmetic. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

static bool is_negation(const struct ir_inst *inst)
{
    return inst->op == IR_SUB && ir_is_const(inst->src[0], 0);
}

/* (x op c1) op c2 is x op (c1 op c2). */
static struct ir_inst *join_constants(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                      struct ir_inst *y)
{
    if (y->op != IR_CONST || !ir_is_with_const(x, op))
        return NULL;
    return ir_binary(b, op, x->src[0], ir_binary(b, op, x->src[1], y));
}

/* While cleaning, constants move outwards, so that neighbouring addresses are one base plus their constants.
 */
static bool may_free_constant(const struct ir_builder *b, const struct ir_inst *sum)
{
    return b->function->is_being_cleaned && ir_is_with_const(sum, IR_ADD) && sum->uses <= 1;
}

/* For a product with a constant, or a shift by one. */
static struct ir_inst *distribute(struct ir_builder *b, enum ir_op op, const struct ir_inst *sum,
                                  struct ir_inst *y)
{
    struct ir_inst *product = ir_binary(b, op, sum->src[0], y);

    return ir_binary(b, IR_ADD, product, ir_binary(b, op, sum->src[1], y));
}

/* x / c % d * c + x % c is x % (c * d), as where a flat index is taken apart and put together again. */
static struct ir_inst *join_digits(struct ir_builder *b, const struct ir_inst *high,
                                   const struct ir_inst *low)
{
    if (!ir_is_with_const(low, IR_UREM) || high->op != IR_MUL || high->src[1] != low->src[1])
        return NULL;

    const struct ir_inst *digit = high->src[0];
    const struct ir_inst *quotient = ir_is_with_const(digit, IR_UREM) ? digit->src[0] : digit;
    if (quotient->op != IR_UDIV || quotient->src[0] != low->src[0] || quotient->src[1] != low->src[1])
        return NULL;
    if (quotient == digit)
        return low->src[0];
    if (!ir_fits(digit->src[1], 15) || !ir_fits(low->src[1], 15))
        return NULL;
    return ir_binary_imm(b, IR_UREM, low->src[0], digit->src[1]->value * low->src[1]->value);
}

static struct ir_inst *rewrite_add(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (ir_is_const(y, 0))
        return x;
    if (x->op == IR_SUB && x->src[1] == y)
        return x->src[0];
    if (y->op == IR_SUB && y->src[1] == x)
        return y->src[0];
    if (y->op == IR_CONST && x->op == IR_SUB && x->src[0]->op == IR_CONST)
        return ir_binary(b, IR_SUB, ir_binary(b, IR_ADD, x->src[0], y), x->src[1]);
    if (is_negation(y))
        return ir_binary(b, IR_SUB, x, y->src[1]);
    if (is_negation(x))
        return ir_binary(b, IR_SUB, y, x->src[1]);
    if (y->op == IR_CONST)
        return join_constants(b, IR_ADD, x, y);
    if (may_free_constant(b, y))
        SWAP(x, y);
    if (may_free_constant(b, x))
        return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, x->src[0], y), x->src[1]);
    return join_digits(b, x, y) ?: join_digits(b, y, x);
}

static bool is_narrow(const struct ir_inst *x, bool may_be_signed)
{
    return (may_be_signed && x->op == IR_SEXT) || ir_fits(x, 16);
}

static struct ir_inst *without_idle_extension(struct ir_inst *x)
{
    return x->op == IR_ZEXT && x->src[0]->type == x->type && ir_fits(x->src[0], x->bits) ? x->src[0] : x;
}

/* The larger of two bytes or shorts less the smaller, as abs_diff makes it. */
static bool is_narrow_distance(const struct ir_inst *larger, const struct ir_inst *smaller)
{
    bool is_signed = larger->op == IR_SMAX && smaller->op == IR_SMIN;

    if (larger->type != IR_B32 || !(is_signed || (larger->op == IR_UMAX && smaller->op == IR_UMIN)))
        return false;
    return larger->src[0] == smaller->src[0] && larger->src[1] == smaller->src[1] &&
           is_narrow(larger->src[0], is_signed) && is_narrow(larger->src[1], is_signed);
}

static struct ir_inst *rewrite_sub(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    int64_t difference;

    if (y->op == IR_CONST)
        return ir_binary_imm(b, IR_ADD, x, -y->value);
    if (ir_find_difference(x, y, true, &difference))
        return ir_const(b->function, x->type, difference);
    if (may_free_constant(b, x))
        return ir_binary(b, IR_ADD, ir_binary(b, IR_SUB, x->src[0], y), x->src[1]);
    if (may_free_constant(b, y))
        return ir_binary(b, IR_SUB, ir_binary(b, IR_SUB, x, y->src[0]), y->src[1]);
    if (y->op == IR_SUB && y->src[0] == x)
        return y->src[1];
    if (x->op == IR_ADD && (x->src[0] == y || x->src[1] == y))
        return x->src[0] == y ? x->src[1] : x->src[0];
    if (ir_is_with_const(y, IR_AND) && y->src[0] == x)
        return ir_binary_imm(b, IR_AND, x, ~y->src[1]->value);

    struct ir_inst *larger = without_idle_extension(x);
    if (is_narrow_distance(larger, without_idle_extension(y)))
        return ir_unary(b, IR_ABS, ir_binary(b, IR_SUB, larger->src[0], larger->src[1]));
    return is_negation(y) ? ir_binary(b, IR_ADD, x, y->src[1]) : NULL;
}

static struct ir_inst *rewrite_mul(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x->op == IR_SHL && ir_is_const(x->src[0], 1))
        return ir_binary(b, IR_SHL, y, x->src[1]);
    if (y->op == IR_SHL && ir_is_const(y->src[0], 1))
        return ir_binary(b, IR_SHL, x, y->src[1]);
    if (y->op != IR_CONST)
        return NULL;
    if (!y->value)
        return y;
    if (is_pow2(y->value))
        return ir_binary_imm(b, IR_SHL, x, log2_floor(y->value));
    if (ir_is_const(y, UINT64_MAX))
        return ir_negate(b, x);
    if (may_free_constant(b, x))
        return distribute(b, IR_MUL, x, y);
    if (ir_is_with_const(x, IR_SHL))
        return ir_binary(b, IR_MUL, x->src[0], ir_binary(b, IR_SHL, y, x->src[1]));
    return join_constants(b, IR_MUL, x, y);
}

static struct ir_inst *rewrite_and(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x == y || ir_is_const(y, 0))
        return y;
    if (y->op != IR_CONST)
        return NULL;
    if (!(y->value & (y->value + 1)) && ir_upper_bound(x) <= y->value)
        return x;
    if (y->value <= low_mask(ir_low_zeros(x)))
        return ir_const(b->function, x->type, 0);
    if (ir_is_with_const(x, IR_ADD) && y->value <= low_mask(ir_low_zeros(x->src[1])))
        return ir_binary(b, IR_AND, x->src[0], y);
    /* An extension is often free, as a register region. */
    if (x->type != IR_B16 && (y->value == UINT8_MAX || y->value == UINT16_MAX || y->value == UINT32_MAX))
        return ir_extend(b, false, log2_floor(y->value) + 1, x->type, x->type == IR_B64 ? ir_low(b, x) : x);
    if ((x->op == IR_ZEXT || x->op == IR_SEXT) && x->src[0]->type == x->type && y->value <= low_mask(x->bits))
        return ir_binary(b, IR_AND, x->src[0], y);
    return join_constants(b, IR_AND, x, y);
}

static bool is_dword_in_high_half(const struct ir_inst *x)
{
    return x->op == IR_PACK && ir_is_const(x->src[0], 0);
}

/* The value of which `x` is some bits, left in their places. Taking a dword apart and putting it together
 * again is how vectors of bytes and halves are copied. */
static struct ir_inst *bits_of(struct ir_inst *x, uint64_t *mask)
{
    unsigned shift = ir_is_with_const(x, IR_SHL) ? x->src[1]->value % ir_bits(x->type) : 0;
    struct ir_inst *part = shift ? x->src[0] : x;

    *mask = low_mask(ir_bits(x->type));
    if (ir_is_with_const(part, IR_AND) || (part->op == IR_ZEXT && part->src[0]->type == x->type)) {
        *mask = part->op == IR_AND ? part->src[1]->value : low_mask(part->bits);
        part = part->src[0];
    }
    *mask <<= shift;
    if (!shift)
        return part;
    return ir_is_with_const(part, IR_SHR) && part->src[1]->value == shift ? part->src[0] : NULL;
}

static struct ir_inst *rewrite_or(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x == y || ir_is_const(y, 0))
        return x;
    if (ir_is_const(y, UINT64_MAX))
        return y;
    uint64_t x_mask, y_mask;
    struct ir_inst *whole = bits_of(x, &x_mask);
    if (whole && whole == bits_of(y, &y_mask))
        return ir_binary_imm(b, IR_AND, whole, x_mask | y_mask);
    if (y->op == IR_CONST && y->value <= low_mask(ir_low_zeros(x)))
        return ir_binary(b, IR_ADD, x, y);
    if (is_dword_in_high_half(x))
        SWAP(x, y);
    if (is_dword_in_high_half(y) && ir_fits(x, 32))
        return ir_binary(b, IR_PACK, ir_low(b, x), y->src[1]);
    return join_constants(b, IR_OR, x, y);
}

static struct ir_inst *rewrite_xor(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x == y)
        return ir_const(b->function, x->type, 0);
    if (ir_is_const(y, 0))
        return x;
    return ir_is_const(y, UINT64_MAX) ? ir_unary(b, IR_NOT, x) : join_constants(b, IR_XOR, x, y);
}

/* A shift by a dword or more moves one dword to the other half. */
static struct ir_inst *shift_across_dwords(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                           unsigned count)
{
    if (op == IR_SHL)
        return ir_binary(b, IR_PACK, ir_dword(b, 0), ir_binary_imm(b, op, ir_low(b, x), count - 32));
    return ir_extend(b, op == IR_SAR, 32, IR_B64, ir_binary_imm(b, op, ir_unary(b, IR_HIGH, x), count - 32));
}

/* `shifted` has lost no bits at its top. */
static struct ir_inst *shift_back(struct ir_builder *b, const struct ir_inst *shifted, unsigned count)
{
    unsigned left = shifted->src[1]->value;

    if (left > count)
        return ir_binary_imm(b, IR_SHL, shifted->src[0], left - count);
    return ir_binary_imm(b, IR_SHR, shifted->src[0], count - left);
}

static struct ir_inst *rewrite_shift_by_const(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                              unsigned count)
{
    unsigned bits = ir_bits(x->type);

    if (!count)
        return x;
    if (count >= 32)
        return shift_across_dwords(b, op, x, count);
    if (ir_is_with_const(x, op) && x->src[1]->value + count < bits)
        return ir_binary_imm(b, op, x->src[0], x->src[1]->value + count);
    if (op == IR_SHR && ir_fits(x, count))
        return ir_const(b->function, x->type, 0);
    if (op == IR_SHR && ir_is_with_const(x, IR_SHL) && ir_fits(x->src[0], bits - x->src[1]->value))
        return shift_back(b, x, count);
    if (op == IR_SHR && bits == 64 && ir_fits(x, 32) && x->op != IR_PHI)
        return ir_extend(b, false, 32, IR_B64, ir_binary_imm(b, op, ir_low(b, x), count));
    if (op == IR_SHR && ir_is_with_const(x, IR_SHL) && x->src[1]->value == count)
        return ir_binary_imm(b, IR_AND, x->src[0], low_mask(bits - count));
    if (op == IR_SHL && (ir_is_with_const(x, IR_SHR) || ir_is_with_const(x, IR_SAR)) &&
        x->src[1]->value == count)
        return ir_binary_imm(b, IR_AND, x->src[0], ~low_mask(count));
    /* Constants come outermost, where addresses can share the rest. */
    if (op == IR_SHR && ir_is_with_const(x, IR_ADD) && ir_low_zeros(x->src[1]) >= count &&
        ir_fits(x, bits - 1))
        return ir_binary_imm(b, IR_ADD, ir_binary_imm(b, op, x->src[0], count), x->src[1]->value >> count);
    if (op == IR_SHL && may_free_constant(b, x))
        return distribute(b, op, x, ir_dword(b, count));
    if (op == IR_SHL)
        return ir_is_with_const(x, IR_MUL) ? ir_binary_imm(b, IR_MUL, x->src[0], x->src[1]->value << count)
                                           : NULL;
    if (bits == 32 && (count == 16 || count == 24) && x->op == IR_SHL && ir_is_const(x->src[1], count))
        return ir_extend(b, op == IR_SAR, 32 - count, IR_B32, x->src[0]);
    return op == IR_SAR && ir_fits(x, bits - 1) ? ir_binary_imm(b, IR_SHR, x, count) : NULL;
}

static struct ir_inst *rewrite_shift(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                     struct ir_inst *count)
{
    unsigned mask = ir_bits(x->type) - 1;

    if (ir_is_const(x, 0))
        return x;
    if (count->op == IR_CONST && count->value > mask)
        return ir_binary_imm(b, op, x, count->value & mask);
    if (count->op == IR_CONST)
        return rewrite_shift_by_const(b, op, x, count->value);
    if (ir_is_with_const(count, IR_AND) && (count->src[1]->value & mask) == mask)
        return ir_binary(b, op, x, count->src[0]);
    return NULL;
}

static bool is_natural(const struct ir_inst *x)
{
    return ir_fits(x, ir_bits(x->type) - 1);
}

static struct ir_inst *rewrite_extreme(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                       struct ir_inst *y)
{
    if (x == y)
        return x;
    if ((op == IR_SMIN || op == IR_SMAX) && is_natural(y) && is_natural(x))
        return ir_binary(b, op == IR_SMIN ? IR_UMIN : IR_UMAX, x, y);
    if (op == IR_UMAX && ir_is_const(y, 0))
        return x;
    if (op == IR_UMIN && y->op == IR_CONST && ir_upper_bound(x) <= y->value)
        return x;
    return join_constants(b, op, x, y);
}

/* lower_arithmetic does the other divisions by constants. */
static struct ir_inst *rewrite_division(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                        struct ir_inst *y)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM, is_quotient = op == IR_UDIV || op == IR_SDIV;

    if (is_signed)
        return is_natural(y) && is_natural(x) ? ir_binary(b, is_quotient ? IR_UDIV : IR_UREM, x, y) : NULL;
    if (y->op == IR_CONST && ir_upper_bound(x) < y->value)
        return is_quotient ? ir_const(b->function, x->type, 0) : x;
    if (y->op == IR_CONST && is_pow2(y->value))
        return is_quotient ? ir_binary_imm(b, IR_SHR, x, log2_floor(y->value))
                           : ir_binary_imm(b, IR_AND, x, y->value - 1);
    if (y->op == IR_SHL && ir_is_const(y->src[0], 1))
        return is_quotient ? ir_binary(b, IR_SHR, x, y->src[1])
                           : ir_binary(b, IR_AND, x, ir_binary_imm(b, IR_ADD, y, UINT64_MAX));
    return NULL;
}

struct ir_inst *ir_rewrite_integer(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0], *y = inst->src[inst->src_count - 1];

    switch (inst->op) {
    case IR_ADD:
        b->no_wrap = inst->no_wrap && x->no_wrap && ir_is_small_const(y) && ir_is_small_const(x->src[1]);
        return rewrite_add(b, x, y);
    case IR_SUB:
        b->no_wrap = inst->no_wrap && ir_is_small_const(y);
        return rewrite_sub(b, x, y);
    case IR_MUL:
        return rewrite_mul(b, x, y);
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE:
    case IR_UMUL_HIGH:
    case IR_SMUL_HIGH:
        return ir_is_const(y, 0) ? ir_const(b->function, inst->type, 0) : NULL;
    case IR_AND:
        return rewrite_and(b, x, y);
    case IR_OR:
        return rewrite_or(b, x, y);
    case IR_XOR:
        return rewrite_xor(b, x, y);
    case IR_NOT:
        return x->op == IR_NOT ? x->src[0] : NULL;
    case IR_ABS:
        return ir_fits(x, ir_bits(x->type) - 1) ? x : NULL;
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
        return rewrite_shift(b, inst->op, x, y);
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX:
        return rewrite_extreme(b, inst->op, x, y);
    case IR_UDIV:
    case IR_UREM:
    case IR_SDIV:
    case IR_SREM:
        return rewrite_division(b, inst->op, x, y);
    default:
        return NULL;
    }
}
