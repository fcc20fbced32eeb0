/* Square and cube roots. */
#include "approximate.h"

/* x = significand * 4^exponent, with the significand in [1, 4). */
HELPER struct parts split_for_root(T x)
{
    struct parts parts = split(x, 1);

    return (struct parts){parts.exponent & 1 ? 2 * parts.significand : parts.significand,
                          parts.exponent >> 1};
}

/* A step of Newton's method. The minimum drops the NaN that comes of 0 times infinity. */
HELPER T refine_rsqrt(T x, T estimate)
{
    return fma(0.5f * estimate, fmin(fma(-x * estimate, estimate, 1), (T)1), estimate);
}

/* Good to more than half of T's digits. */
HELPER T estimate_rsqrt(T x)
{
    T estimate = __gen_rsqrt((float)x);

    return BITS == 32 ? estimate : refine_rsqrt(x, estimate);
}

/* Correctly rounded, by Tuckerman's test of the neighbours. */
BUILTIN T rounded_sqrt(T x)
{
    struct parts parts = split_for_root(x);
    T square = parts.significand;
    T inverse = estimate_rsqrt(square);
    T root = square * inverse;

    root = fma(fma(-root, root, square), 0.5f * inverse, root);

    T above = root + pow2(-FRACTION_BITS), below = root - pow2(-FRACTION_BITS);
    T rounded = fma(-root, above, square) > 0 ? above : fma(-root, below, square) > 0 ? root : below;

    return is_positive_finite(x) ? rounded * pow2(parts.exponent) : x < 0 ? NOT_A_NUMBER : x;
}

#if BITS == 32
BUILTIN T sqrt(T x)
{
    return __gen_sqrt(x);
}

/* The math unit promises 3 ulp, and 2 are allowed. */
BUILTIN T rsqrt(T x)
{
    return refine_rsqrt(x, estimate_rsqrt(x));
}
#else
BUILTIN T sqrt(T x)
{
    return rounded_sqrt(x);
}

BUILTIN T rsqrt(T x)
{
    struct parts parts = split_for_root(x);
    T result = refine_rsqrt(parts.significand, estimate_rsqrt(parts.significand)) * pow2(-parts.exponent);
    T limit = __gen_rsqrt((float)x);

    return is_positive_finite(x) ? result : x < 0 ? NOT_A_NUMBER : limit;
}
#endif

BUILTIN T cbrt(T x)
{
    struct parts parts = split(fabs(x), 1);
    int exponent = convert_int_rte(parts.exponent * (1.0f / 3));
    T cube = parts.significand * pow2(parts.exponent - 3 * exponent);
    float estimate = __gen_exp2(__gen_log2((float)cube) * (1.0f / 3));
    T inverse_slope = __gen_rcp(3 * estimate * estimate);
    T root = estimate;

    for (int step = 0; step < BITS / 32; step++)
        root = fma(fma(-root * root, root, cube), inverse_slope, root);
    return is_positive_finite(fabs(x)) ? copysign(root * pow2(exponent), x) : x;
}
