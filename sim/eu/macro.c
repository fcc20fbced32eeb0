/* A macro register widens the exponent of the value in a general register, so that no step of a division
 * or square root overflows or loses bits. Here it holds -1, 0 or 1: a power of the type's scale. */
#include <math.h>

#include "sim/eu/interpret.h"

typedef __float128 quad; /* Holds the product of two doubles exactly. */

static quad scale_of(enum gen_type type)
{
    return type == GEN_F ? (quad)0x1p160 : (quad)0x1p550 * 0x1p550;
}

static int8_t *exponent_of(struct eu_thread *thread, const struct gen_operand *operand, unsigned index)
{
    return operand->mme ? &thread->macro_exponents[operand->mme - GEN_MME0][index] : NULL;
}

static quad widen(struct eu_thread *thread, const struct gen_operand *operand, unsigned index, double value)
{
    const int8_t *exponent = exponent_of(thread, operand, index);

    if (!exponent || !*exponent)
        return value;
    return *exponent > 0 ? value * scale_of(operand->type) : value / scale_of(operand->type);
}

static double round_quad(enum gen_type type, quad value)
{
    return type == GEN_F ? (float)value : (double)value;
}

/* With no macro register the result is final, and rounded to the type's own range. */
static double narrow(struct eu_thread *thread, const struct gen_operand *dst, unsigned index, quad value)
{
    int8_t *exponent = exponent_of(thread, dst, index);
    double result = round_quad(dst->type, value), smallest = real_smallest_normal(dst->type);

    if (!exponent)
        return eu_flushed(thread, dst->type, result);
    if (fabs(result) > 1 / smallest)
        *exponent = 1;
    else
        *exponent = fabs(result) <= smallest && value != 0 ? -1 : 0;
    if (!*exponent)
        return result;
    return round_quad(dst->type, *exponent > 0 ? value / scale_of(dst->type) : value * scale_of(dst->type));
}

/* A first estimate is given no more than a float's precision. How the hardware rounds it is not published.
 * Intel's steps, which are exact there, need it rounded away from zero to divide and to nearest for a root.
 */
static quad estimate_reciprocal(double value, bool rounds_away)
{
    int exponent;
    double fraction = frexp(value, &exponent);
    float reciprocal = 1 / fraction;

    if (rounds_away && fma(reciprocal, fraction, -1) < 0)
        reciprocal = nextafterf(reciprocal, 2 * reciprocal);
    return (quad)ldexp(reciprocal, -exponent / 2) * ldexp(1, -exponent - -exponent / 2);
}

/* An inexact sum is made odd, so that rounding it again is as good as rounding once. */
static quad add_to_odd(quad a, quad b)
{
    union {
        quad real;
        __uint128_t bits;
    } sum = {a + b};
    quad part_of_b = sum.real - a, error = (a - (sum.real - part_of_b)) + (b - part_of_b);

    if ((error < 0 || error > 0) && !(sum.bits & 1))
        sum.bits += (error < 0) == (sum.real < 0) ? 1 : -1;
    return sum.real;
}

static bool is_ordinary(double value)
{
    return isfinite(value) && value != 0;
}

/* The flag is the early out: the result is final, and the steps that follow must be skipped. */
static quad begin(const struct gen_inst *inst, double a, double b, struct eu_real_lane *lane)
{
    if (inst->math == GEN_MATH_RSQRTM) {
        lane->flag = !is_ordinary(a) || a < 0;
        return lane->flag ? sqrt(a) : estimate_reciprocal(sqrt(a), false);
    }
    lane->flag = !is_ordinary(round_quad(inst->dst.type, a / b));
    return lane->flag ? a / b : estimate_reciprocal(b, true);
}

/* Most values are far from the ends of the range, where the host's fused multiply-add will do. */
static bool multiply_add_quickly(struct eu_thread *thread, const struct gen_inst *inst, unsigned index,
                                 struct eu_real_lane *lane)
{
    const double *src = lane->src;
    double result = inst->dst.type == GEN_F ? fmaf(src[1], src[2], src[0]) : fma(src[1], src[2], src[0]);
    double smallest = real_smallest_normal(inst->dst.type);

    for (unsigned i = 0; i < ARRAY_SIZE(lane->src); i++)
        if (inst->src[i].mme && *exponent_of(thread, &inst->src[i], index))
            return false;
    if (thread->flushed_types >> inst->dst.type & 1 ||
        !(fabs(result) > smallest && fabs(result) < 1 / smallest))
        return false;
    if (inst->dst.mme)
        *exponent_of(thread, &inst->dst, index) = 0;
    lane->result = result;
    return true;
}

void eu_compute_macro(struct eu_thread *thread, const struct gen_inst *inst, unsigned index,
                      struct eu_real_lane *lane)
{
    enum gen_type type = inst->dst.type;
    quad src[3];

    if (inst->op == GEN_MADM && multiply_add_quickly(thread, inst, index, lane))
        return;

    for (unsigned i = 0; i < gen_source_count(inst); i++) {
        if (!inst->src[i].mme)
            lane->src[i] = eu_flushed(thread, type, lane->src[i]);
        src[i] = widen(thread, &inst->src[i], index, lane->src[i]);
    }

    if (inst->op == GEN_MADM) {
        lane->result = narrow(thread, &inst->dst, index, add_to_odd(src[0], src[1] * src[2]));
        return;
    }

    quad first = begin(inst, lane->src[0], lane->src[1], lane);
    lane->result = lane->flag ? (double)first : narrow(thread, &inst->dst, index, first);
}
