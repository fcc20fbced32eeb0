/* Gen multiplies dwords only, and divides slowly. Division by a constant follows Granlund and Montgomery
 * (1994). */
#include "ir/analysis/range.h"
#include "ir/build/integer.h"
#include "ir/passes.h"

static struct ir_inst *multiply_64(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *x0 = ir_low(b, x), *y0 = ir_low(b, y);

    if (ir_is_signed_dword(x) && ir_is_signed_dword(y))
        return ir_binary(b, IR_SMUL_WIDE, x0, y0);

    struct ir_inst *product = ir_binary(b, IR_UMUL_WIDE, x0, y0);
    struct ir_inst *crossed = ir_binary(b, IR_MUL, ir_unary(b, IR_HIGH, x), y0);
    crossed = ir_binary(b, IR_ADD, crossed, ir_binary(b, IR_MUL, x0, ir_unary(b, IR_HIGH, y)));

    struct ir_inst *upper = ir_binary(b, IR_ADD, ir_unary(b, IR_HIGH, product), crossed);
    return ir_binary(b, IR_PACK, ir_low(b, product), upper);
}

static struct ir_inst *scale_down(struct ir_builder *b, bool is_signed, struct ir_inst *x, uint64_t factor)
{
    return ir_mul_high(b, is_signed, x, ir_const(b->function, x->type, factor));
}

/* For a small dividend, a factor of 16 bits is exact, and the product fits in a dword. NULL otherwise. */
static struct ir_inst *small_quotient(struct ir_builder *b, struct ir_inst *x, uint64_t divisor)
{
    uint64_t bound = ir_upper_bound(x);

    if (x->type != IR_B32 || bound > UINT16_MAX || divisor > UINT16_MAX)
        return NULL;

    unsigned shift = 15 + log2_ceil(divisor);
    uint64_t power = UINT64_C(1) << shift, factor = power / divisor + 1;
    if (factor > UINT16_MAX || bound * (factor * divisor - power) >= power)
        return NULL;
    return ir_binary_imm(b, IR_SHR, ir_binary_imm(b, IR_MUL, x, factor), shift);
}

static struct ir_inst *unsigned_quotient(struct ir_builder *b, struct ir_inst *x, uint64_t divisor)
{
    unsigned bits = ir_bits(x->type), shift = log2_floor(divisor);

    if (is_pow2(divisor))
        return ir_binary_imm(b, IR_SHR, x, shift);

    struct ir_inst *small = small_quotient(b, x, divisor);
    if (small)
        return small;

    unsigned __int128 power = (unsigned __int128)1 << (bits + shift);
    uint64_t factor = power / divisor, remainder = power % divisor;

    /* Rounding the factor up is exact while the dividend times that error stays below the power. */
    if ((unsigned __int128)ir_upper_bound(x) * (divisor - remainder) < power)
        return ir_binary_imm(b, IR_SHR, scale_down(b, false, x, factor + 1), shift);

    /* Otherwise the factor needs one more bit than a value has. */
    struct ir_inst *part = scale_down(b, false, x, 2 * factor + (remainder >= divisor - remainder) + 1);
    struct ir_inst *half_rest = ir_binary_imm(b, IR_SHR, ir_binary(b, IR_SUB, x, part), 1);
    return ir_binary_imm(b, IR_SHR, ir_binary(b, IR_ADD, half_rest, part), shift);
}

static struct ir_inst *signed_quotient(struct ir_builder *b, struct ir_inst *x, uint64_t magnitude)
{
    unsigned bits = ir_bits(x->type), shift = log2_floor(magnitude);

    if (magnitude == 1 || ir_fits(x, bits - 1))
        return unsigned_quotient(b, x, magnitude);

    struct ir_inst *sign = ir_binary_imm(b, IR_SAR, x, bits - 1);
    if (is_pow2(magnitude)) {
        struct ir_inst *bias = ir_binary_imm(b, IR_SHR, shift == 1 ? x : sign, bits - shift);

        return ir_binary_imm(b, IR_SAR, ir_binary(b, IR_ADD, x, bias), shift);
    }

    uint64_t factor = ((unsigned __int128)1 << (bits + shift)) / magnitude + 1;
    struct ir_inst *scaled = ir_binary(b, IR_ADD, scale_down(b, true, x, factor), x);
    return ir_binary(b, IR_SUB, ir_binary_imm(b, IR_SAR, scaled, shift), sign);
}

static struct ir_inst *multiply(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return x->type == IR_B64 && !is_pow2(y->value) ? multiply_64(b, x, y) : ir_binary(b, IR_MUL, x, y);
}

static struct ir_inst *divide_by_const(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                       struct ir_inst *y)
{
    int64_t divisor = sign_extend(y->value, ir_bits(y->type));
    struct ir_inst *quotient;

    /* Any result will do. */
    if (!divisor)
        return y;
    if (op == IR_UREM && is_pow2(y->value))
        return ir_binary_imm(b, IR_AND, x, y->value - 1);
    if (op == IR_UDIV || op == IR_UREM)
        quotient = unsigned_quotient(b, x, y->value);
    else if (divisor > 0)
        quotient = signed_quotient(b, x, divisor);
    else
        quotient = ir_negate(b, signed_quotient(b, x, -(uint64_t)divisor));
    return op == IR_UDIV || op == IR_SDIV ? quotient : ir_binary(b, IR_SUB, x, multiply(b, quotient, y));
}

static struct ir_inst *in_floats(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = ir_convert(b, IR_F2F, IR_B32, inst->src[0]);

    x = inst->src_count == 1 ? ir_unary(b, inst->op, x)
                             : ir_binary(b, inst->op, x, ir_convert(b, IR_F2F, IR_B32, inst->src[1]));
    return ir_convert(b, IR_F2F, IR_B16, x);
}

static struct ir_inst *lower(struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->type == IR_B16 && ir_has(inst, IR_SLOW) && !b->function->device->has_half_math)
        return in_floats(b, inst);
    if (inst->op == IR_MUL && inst->type == IR_B64)
        return multiply_64(b, inst->src[0], inst->src[1]);
    if (!ir_is(inst, IR_DIVISION) || inst->src[1]->op != IR_CONST)
        return NULL;
    if (inst->type == IR_B64 && ir_fits(inst->src[0], 32) && ir_fits(inst->src[1], 31)) {
        enum ir_op op = inst->op == IR_UDIV || inst->op == IR_SDIV ? IR_UDIV : IR_UREM;
        struct ir_inst *dword = ir_low(b, inst->src[0]);

        return ir_extend(b, false, 32, IR_B64, divide_by_const(b, op, dword, ir_low(b, inst->src[1])));
    }
    return divide_by_const(b, inst->op, inst->src[0], inst->src[1]);
}

bool ir_lower_arithmetic(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_builder b = ir_builder_before(function, inst);

            ir_resolve_sources(inst);
            struct ir_inst *lowered = lower(&b, inst);
            if (lowered) {
                ir_replace(inst, lowered);
                progress = true;
            }
        }
    }
    return progress;
}
