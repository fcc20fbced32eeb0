/* The math unit. Its real results are not published, only bounds on their error. */
#include <float.h>
#include <math.h>

#include "sim/eu/interpret.h"
#include "support/map.h"

/* The base's sign is ignored, and the limits that C defines as one are NaN. */
static double power(double base, double exponent)
{
    return exp2(exponent * log2(fabs(base)));
}

static double exact(enum gen_math function, double a, double b)
{
    switch (function) {
    case GEN_MATH_INV:
        return 1 / a;
    case GEN_MATH_LOG:
        return log2(a);
    case GEN_MATH_EXP:
        return exp2(a);
    case GEN_MATH_SQRT:
        return sqrt(a);
    case GEN_MATH_RSQRT:
        return 1 / sqrt(a);
    case GEN_MATH_SIN:
        return sin(a);
    case GEN_MATH_COS:
        return cos(a);
    case GEN_MATH_FDIV:
        return a / b;
    default:
        return power(a, b);
    }
}

/* The bounds of the Ivy Bridge manual, volume 4 part 3, section 6.41. It has none for fdiv and pow, which
 * get those of the operations that make them up. */
static double error_bound(enum gen_math function, double a, double b, double result)
{
    double ulp = ldexp(FLT_EPSILON, ilogb(fmax(nextafter(fabs(result), 0), FLT_MIN)));

    switch (function) {
    case GEN_MATH_INV:
    case GEN_MATH_SQRT:
        return ulp;
    case GEN_MATH_LOG:
        return 0x1p-21 * fmax(1, fabs(result));
    case GEN_MATH_SIN:
    case GEN_MATH_COS:
        return a == 0 ? 0 : 0.0008;
    case GEN_MATH_FDIV:
        return 2 * ulp;
    case GEN_MATH_POW:
        if (b == 0)
            return 0;
        return 3 * ulp + result * M_LN2 * fabs(b) * error_bound(GEN_MATH_LOG, a, 0, log2(fabs(a)));
    default:
        return a == 0 ? 0 : 3 * ulp;
    }
}

/* The farthest float within the bound, on a side that the operands choose. */
static double worst(enum gen_math function, double a, double b, double result)
{
    uint64_t hash = hash_mix(hash_mix(function, real_to_bits(GEN_F, a)), real_to_bits(GEN_F, b));
    double limit = result + (hash >> 63 ? 1 : -1) * error_bound(function, a, b, result);
    float wrong = limit;

    if (fabs(wrong - result) > fabs(limit - result))
        wrong = nextafterf(wrong, result);
    if (function == GEN_MATH_SIN || function == GEN_MATH_COS)
        return fmax(-1, fmin(wrong, 1));
    return isfinite(wrong) && (function == GEN_MATH_LOG || !signbit(wrong) == !signbit(result)) ? wrong
                                                                                                : result;
}

double eu_math(enum gen_math function, enum gen_type type, double a, double b)
{
    if (function == GEN_MATH_FDIV && sim_options()->device->fdiv_loses_denormals && b != 0 &&
        fabs(b) < FLT_MIN)
        return 0;

    double result = exact(function, a, b);
    bool is_special = !isfinite((float)result) || (result == 0 && function != GEN_MATH_LOG);

    return sim_options()->math_error && type == GEN_F && !is_special ? worst(function, a, b, result) : result;
}
