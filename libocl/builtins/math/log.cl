/* The logarithms. The math unit's error is absolute near 1, and too large elsewhere. */
#include "log.h"

BUILTIN T log(T x)
{
    struct log_argument reduced = reduce_log(x);

    return fma(reduced.exponent, LN2.high, log1p_reduced(reduced.f));
}

BUILTIN T log2(T x)
{
    struct log_argument reduced = reduce_log(x);

    return fma(log1p_reduced(reduced.f), (T)M_LOG2E, reduced.exponent);
}

BUILTIN T log10(T x)
{
    struct log_argument reduced = reduce_log(x);
    T small = fma(log1p_reduced(reduced.f), (T)M_LOG10E, reduced.exponent * LOG10_2_PARTS[1]);

    return fma(reduced.exponent, LOG10_2_PARTS[0], small);
}

BUILTIN T log1p(T x)
{
    struct parts parts = split_normal(1 + x, LOG_SPLIT);
    T inverse = pow2(-parts.exponent);

    /* From x itself, to keep the bits that the sum has lost, unless x dwarfs the 1. */
    T f = parts.exponent > DIGITS ? parts.significand - 1 : fma(x, inverse, inverse - 1);
    T result = with_log_limits(1 + x, fma((T)parts.exponent, LN2.high, log1p_reduced(f)));

    return fabs(x) < pow2(-DIGITS) ? x : result;
}
