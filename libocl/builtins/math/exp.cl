/* The exponentials. The math unit's error is the whole allowance of 3 ulp, so only exp2 can use it. */
#include "exp.h"

BUILTIN T exp(T x)
{
    return exp_wide(widen(x));
}

BUILTIN T exp2(T x)
{
#if BITS == 32
    return __gen_exp2(x);
#else
    return exp_wide(wide_scale(LN2, x));
#endif
}

BUILTIN T exp10(T x)
{
    return exp_wide(wide_scale(LN10, x));
}

BUILTIN T expm1(T x)
{
    struct exp_argument reduced = reduce_exp(widen(clamp(x, -EXP_LIMIT, EXP_LIMIT)));
    T small = expm1_reduced(reduced.rest);

    /* Half of the power, because the whole may overflow where the result does not. */
    T power = pow2(clamp(reduced.exponent - 1, -2 * DIGITS, BIAS));
    T large = 2 * fma(power, small, power - 0.5f);
    T result = reduced.exponent > BIAS + 1 ? INF : reduced.exponent == 0 ? small : large;

    return fabs(x) > 0 ? result : x;
}
