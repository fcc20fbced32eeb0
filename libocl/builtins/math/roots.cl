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

/* Correctly rounded. The last step of Newton's method aims up to a quarter of an ulp too low, which is far
 * more than its error. So it gives the root or the number below, and Tuckerman's test tells which. */
HELPER T moderate_sqrt(T x)
{
    T inverse = __gen_rsqrt((float)x), half_inverse = 0.5f * inverse;
    T root = x * inverse;

    if (BITS == 64)
        root = fma(fma(-root, root, x), half_inverse, root);
    root = fma(fma(x, -pow2(-DIGITS - 1), fma(-root, root, x)), half_inverse, root);

    T above = from_bits(bits_of(root) + 1);
    return fma(-root, above, x) > 0 ? above : root;
}

BUILTIN T rounded_sqrt(T x)
{
    T root = moderate_sqrt(x);

    if (RARELY(!is_moderate(x))) {
        struct parts parts = split_for_root(x);
        T scaled = moderate_sqrt(parts.significand) * pow2(parts.exponent);

        root = is_positive_finite(x) ? scaled : x < 0 ? NOT_A_NUMBER : x;
    }
    return root;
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
    T result = refine_rsqrt(x, estimate_rsqrt(x));

    if (RARELY(!is_moderate(x))) {
        struct parts parts = split_for_root(x);
        T scaled = refine_rsqrt(parts.significand, estimate_rsqrt(parts.significand)) * pow2(-parts.exponent);
        T limit = __gen_rsqrt((float)x);

        result = is_positive_finite(x) ? scaled : x < 0 ? NOT_A_NUMBER : limit;
    }
    return result;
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
