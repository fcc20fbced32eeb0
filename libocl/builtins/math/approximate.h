/* The tools of approximation, for float and double: polynomials, quick quotients, sums of two reals. */
#pragma once

#include "real.h"

/* An unevaluated sum, with `low` around the last place of `high`. */
struct wide {
    T high, low;
};

#include "coefficients.h"

HELPER T horner(T x, constant T *coefficients, int count)
{
    T sum = coefficients[count - 1];

    for (int i = count - 2; i >= 0; i--)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}

#define polynomial(x, coefficients) horner(x, coefficients, sizeof(coefficients) / sizeof(T))

/* Within the normal range of float, with room for the exact remainders of a quotient or a root. */
HELPER bool is_moderate(T magnitude)
{
    T limit = pow2(BITS == 32 ? 48 : 120);

    return magnitude < limit && magnitude > invert_binade(limit);
}

/* Within 1 ulp, for an x in the normal range of float. */
HELPER T reciprocal(T x)
{
    T estimate = __gen_rcp((float)x);
    T error = fma(-x, estimate, 1);

    return BITS == 32 ? estimate : fma(estimate, fma(error, error, error), estimate);
}

/* Within little over half an ulp, for a finite x and a y in the normal range of float. */
HELPER T quotient(T x, T y)
{
    T inverse = reciprocal(y);
    T estimate = x * inverse;

    return fma(fma(-estimate, y, x), inverse, estimate);
}

/* Adding this to a magnitude below 2^(DIGITS - 2) rounds it to an integer, which the sum's low bits then
 * hold. */
#define ROUNDER (3 * pow2(DIGITS - 2))

/* The sign of a zero is lost. */
HELPER T rint_small(T x)
{
    return BITS == 32 ? rint(x) : x + ROUNDER - ROUNDER;
}

/* Adding a negative zero changes nothing, so the optimiser drops it. */
HELPER struct wide widen(T x)
{
    return (struct wide){x, -0.0f};
}

HELPER struct wide wide_negate(struct wide x)
{
    return (struct wide){-x.high, -x.low};
}

/* Exact, if `large` is zero or has the greater magnitude. */
HELPER struct wide exact_sum(T large, T small)
{
    T sum = large + small;

    return (struct wide){sum, large - sum + small};
}

HELPER struct wide exact_product(T x, T y)
{
    T product = x * y;

    return (struct wide){product, fma(x, y, -product)};
}

HELPER struct wide wide_add(struct wide large, struct wide small)
{
    struct wide sum = exact_sum(large.high, small.high);

    return (struct wide){sum.high, sum.low + large.low + small.low};
}

HELPER struct wide wide_scale(struct wide x, T factor)
{
    struct wide product = exact_product(x.high, factor);

    return (struct wide){product.high, fma(x.low, factor, product.low)};
}

HELPER struct wide wide_multiply(struct wide x, struct wide y)
{
    struct wide product = wide_scale(x, y.high);

    return (struct wide){product.high, fma(x.high, y.low, product.low)};
}

/* Rounded as if once. */
HELPER T times_constant(T x, struct wide factor)
{
    return fma(x, factor.high, x * factor.low);
}
