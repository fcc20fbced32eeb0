/* The logarithms. The math unit's error is absolute near 1, and too large elsewhere. */
#include "log.h"

BUILTIN T log(T x)
{
    struct parts parts = split_for_log(x);

    return with_log_limits(x, fma((T)parts.exponent, LN2.high, log1p_reduced(parts.significand - 1)));
}

BUILTIN T log2(T x)
{
    struct parts parts = split_for_log(x);

    return with_log_limits(x, fma(log1p_reduced(parts.significand - 1), (T)M_LOG2E, (T)parts.exponent));
}

BUILTIN T log10(T x)
{
    struct parts parts = split_for_log(x);
    T exponent = parts.exponent;
    T small = fma(log1p_reduced(parts.significand - 1), (T)M_LOG10E, exponent * LOG10_2.low);

    return with_log_limits(x, fma(exponent, LOG10_2.high, small));
}

BUILTIN T log1p(T x)
{
    struct parts parts = split_for_log(1 + x);
    T inverse = pow2(-parts.exponent);

    /* From x itself, to keep the bits that the sum has lost, unless x dwarfs the 1. */
    T f = parts.exponent > DIGITS ? parts.significand - 1 : fma(x, inverse, inverse - 1);
    T result = with_log_limits(1 + x, fma((T)parts.exponent, LN2.high, log1p_reduced(f)));

    return fabs(x) < pow2(-DIGITS) ? x : result;
}
