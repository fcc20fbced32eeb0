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

static struct ir_inst *rewrite_add(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (ir_is_const(y, 0))
        return x;
    if (is_negation(y))
        return ir_binary(b, IR_SUB, x, y->src[1]);
    if (is_negation(x))
        return ir_binary(b, IR_SUB, y, x->src[1]);
    return join_constants(b, IR_ADD, x, y);
}

static struct ir_inst *rewrite_sub(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x == y)
        return ir_const(b->function, x->type, 0);
    if (y->op == IR_CONST)
        return ir_binary_imm(b, IR_ADD, x, -y->value);
    if (x->op == IR_ADD && (x->src[0] == y || x->src[1] == y))
        return x->src[0] == y ? x->src[1] : x->src[0];
    if (ir_is_with_const(y, IR_AND) && y->src[0] == x)
        return ir_binary_imm(b, IR_AND, x, ~y->src[1]->value);
    return is_negation(y) ? ir_binary(b, IR_ADD, x, y->src[1]) : NULL;
}

static struct ir_inst *rewrite_mul(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (y->op != IR_CONST)
        return NULL;
    if (!y->value)
        return y;
    if (is_pow2(y->value))
        return ir_binary_imm(b, IR_SHL, x, log2_floor(y->value));
    if (ir_is_const(y, UINT64_MAX))
        return ir_negate(b, x);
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

struct ir_inst *ir_rewrite_integer(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0], *y = inst->src[inst->src_count - 1];

    switch (inst->op) {
    case IR_ADD:
        return rewrite_add(b, x, y);
    case IR_SUB:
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
        return x == y ? x : join_constants(b, inst->op, x, y);
    default:
        return NULL;
    }
}
