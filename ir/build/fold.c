/* Operations on constants. The host's floating-point environment is the default one. */
#include <math.h>

#include "ir/build/rewrite.h"

union real {
    uint64_t bits;
    _Float16 f16;
    float f32;
    double f64;
};

double ir_real_value(const struct ir_inst *constant)
{
    union real real = {constant->value};

    return constant->type == IR_B16 ? (double)real.f16 : constant->type == IR_B32 ? real.f32 : real.f64;
}

struct ir_inst *ir_real_const(struct ir_function *function, enum ir_type type, double value)
{
    union real real = {0};

    if (type == IR_B16)
        real.f16 = (_Float16)value;
    else if (type == IR_B32)
        real.f32 = (float)value;
    else
        real.f64 = value;
    return ir_const(function, type, real.bits);
}

static bool fold_division(enum ir_op op, unsigned bits, uint64_t x, uint64_t y, uint64_t *result)
{
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);

    if (!y)
        return false;
    if (op == IR_UDIV || op == IR_UREM)
        *result = op == IR_UDIV ? x / y : x % y;
    else if (sy == -1)
        *result = op == IR_SDIV ? -x : 0;
    else
        *result = op == IR_SDIV ? sx / sy : sx % sy;
    return true;
}

static uint32_t reverse_bits(uint32_t x)
{
    uint32_t reversed = 0;

    for (unsigned bit = 0; bit < 32; bit++)
        reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}

bool ir_fold_bits(const struct ir_inst *inst, uint64_t *result)
{
    unsigned bits = ir_bits(inst->src[0]->type);
    uint64_t x = inst->src[0]->value, y = inst->src_count > 1 ? inst->src[1]->value : 0;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);

#define FOLD(op, value)  \
    case op:             \
        *result = value; \
        return true;

    switch (inst->op) {
        FOLD(IR_ADD, x + y)
        FOLD(IR_SUB, x - y)
    case IR_UMUL_WIDE:
        FOLD(IR_MUL, x * y)
        FOLD(IR_SMUL_WIDE, sx * sy)
        FOLD(IR_UMUL_HIGH, x * y >> 32)
        FOLD(IR_SMUL_HIGH, sx * sy >> 32)
        FOLD(IR_UADD_SAT, MIN(x + y, UINT32_MAX))
        FOLD(IR_SADD_SAT, MAX(MIN(sx + sy, INT32_MAX), INT32_MIN))
        FOLD(IR_UMIN, MIN(x, y))
        FOLD(IR_UMAX, MAX(x, y))
        FOLD(IR_SMIN, MIN(sx, sy))
        FOLD(IR_SMAX, MAX(sx, sy))
        FOLD(IR_ABS, sx < 0 ? -x : x)
        FOLD(IR_AND, x & y)
        FOLD(IR_OR, x | y)
        FOLD(IR_XOR, x ^ y)
        FOLD(IR_NOT, ~x)
        FOLD(IR_SHL, x << y % bits)
        FOLD(IR_SHR, x >> y % bits)
        FOLD(IR_SAR, sx >> y % bits)
        FOLD(IR_CLZ, x ? 31 - log2_floor(x) : 32)
        FOLD(IR_LOWEST_BIT, __builtin_ffsll(x) - 1)
        FOLD(IR_POPCOUNT, __builtin_popcountll(x))
        FOLD(IR_BIT_REVERSE, reverse_bits(x))
        FOLD(IR_ZEXT, x & low_mask(inst->bits))
        FOLD(IR_SEXT, sign_extend(x, inst->bits))
        FOLD(IR_LOW, x)
        FOLD(IR_HIGH, x >> 32)
        FOLD(IR_PACK, x | y << 32)
        FOLD(IR_EQ, x == y)
        FOLD(IR_ULT, x < y)
        FOLD(IR_SLT, sx < sy)
        FOLD(IR_FNEG, x ^ sign)
        FOLD(IR_FABS, x & ~sign)
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return fold_division(inst->op, bits, x, y, result);
    default:
        return false;
    }
}

/* A double has over twice the precision of a float, so rounding twice gives what rounding once would. Fused
 * operations are the exception. */
static bool fold_real(const struct ir_inst *inst, double *result)
{
    double x = ir_real_value(inst->src[0]), y = inst->src_count > 1 ? ir_real_value(inst->src[1]) : 0;

    switch (inst->op) {
        FOLD(IR_FADD, x + y)
        FOLD(IR_FMUL, x * y)
        FOLD(IR_FDIV, x / y)
        FOLD(IR_FMIN, isnan(y) || x < y ? x : y)
        FOLD(IR_FMAX, isnan(y) || x >= y ? x : y)
        FOLD(IR_SATURATE, x > 0 ? MIN(x, 1) : 0)
        FOLD(IR_FLOOR, floor(x))
        FOLD(IR_CEIL, ceil(x))
        FOLD(IR_TRUNC, trunc(x))
        FOLD(IR_RINT, rint(x))
        FOLD(IR_RCP, 1 / x)
        FOLD(IR_SQRT, sqrt(x))
        FOLD(IR_RSQRT, 1 / sqrt(x))
        FOLD(IR_LOG2, log2(x))
        FOLD(IR_EXP2, exp2(x))
        FOLD(IR_F2F, x)
        FOLD(IR_FEQ, x == y)
        FOLD(IR_FLT, x < y)
        FOLD(IR_FLE, x <= y)
    case IR_FMA:
        *result = inst->type == IR_B32 ? fmaf((float)x, (float)y, (float)ir_real_value(inst->src[2]))
                                       : fma(x, y, ir_real_value(inst->src[2]));
        return inst->type != IR_B16;
    default:
        return false;
    }
}

static uint64_t saturating_integer(double value, unsigned bits, bool is_signed)
{
    double limit = ldexp(1, (int)bits - is_signed);

    if (value >= limit)
        return low_mask(bits - is_signed);
    if (!is_signed)
        return value > 0 ? (uint64_t)value : 0;
    return isnan(value) ? 0 : (int64_t)MAX(value, -limit);
}

static struct ir_inst *fold_to_real(struct ir_function *function, const struct ir_inst *inst)
{
    uint64_t x = inst->src[0]->value;
    int64_t sx = sign_extend(x, ir_bits(inst->src[0]->type));

    if (inst->type == IR_B32)
        return ir_real_const(function, IR_B32, inst->op == IR_U2F ? (float)x : (float)sx);
    return ir_real_const(function, inst->type, inst->op == IR_U2F ? (double)x : (double)sx);
}

struct ir_inst *ir_fold_constants(struct ir_function *function, const struct ir_inst *inst)
{
    uint64_t bits;
    double real;

    ir_foreach_src (source, inst)
        if ((*source)->op != IR_CONST)
            return NULL;

    if (ir_fold_bits(inst, &bits))
        return ir_const(function, inst->type, bits);
    if (inst->op == IR_U2F || inst->op == IR_S2F)
        return fold_to_real(function, inst);
    if (inst->op == IR_F2U || inst->op == IR_F2S)
        return ir_const(
            function, inst->type,
            saturating_integer(ir_real_value(inst->src[0]), ir_bits(inst->type), inst->op == IR_F2S));
    if (inst->op == IR_SELECT)
        return inst->src[0]->value ? inst->src[1] : inst->src[2];
    if (!fold_real(inst, &real))
        return NULL;
    return inst->type == IR_BOOL ? ir_const(function, IR_BOOL, real != 0)
                                 : ir_real_const(function, inst->type, real);
}

bool ir_fold_with(const struct ir_inst *inst, const uint64_t *sources, uint64_t *result)
{
    struct ir_inst constants[2], *operands[] = {&constants[0], &constants[1]}, model = *inst;

    if (inst->op == IR_SELECT) {
        *result = sources[0] ? sources[1] : sources[2];
        return true;
    }
    if (inst->src_count > ARRAY_SIZE(constants))
        return false;
    for (uint32_t i = 0; i < inst->src_count; i++)
        constants[i] = (struct ir_inst){.op = IR_CONST, .type = inst->src[i]->type, .value = sources[i]};
    model.src = operands;
    if (!ir_fold_bits(&model, result))
        return false;
    *result &= low_mask(ir_bits(inst->type));
    return true;
}
