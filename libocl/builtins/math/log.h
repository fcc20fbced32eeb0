/* The core of the logarithms: ln(1 + f) = 2 atanh(s), where s = f / (2 + f). */
#pragma once

#include "approximate.h"

/* The significand is 1 + f. In this range log1p finds f without rounding. */
HELPER struct parts split_for_log(T x)
{
    return split(x, 0.75f);
}

/* Since 2s = f - sf, the error of s reaches only a small correction. */
HELPER T log1p_reduced(T f)
{
    T s = f * reciprocal(2 + f);
    T square = s * s;

    return fma(s, fma(square, polynomial(square, LOG_TAIL), -f), f);
}

/* `result` if x is positive and finite, or else the logarithm of x in any base. */
HELPER T with_log_limits(T x, T result)
{
    T limit = BITS == 32 ? __gen_log2((float)x) : x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;

    return is_positive_finite(x) ? result : limit;
}

/* ln(x) with some eight bits to spare, for a positive finite x. */
HELPER struct wide log_wide(T x)
{
    struct parts parts = split_for_log(x);
    T f = parts.significand - 1;
    T inverse = reciprocal(2 + f);
    T s = f * inverse;
    T s_error = fma(-s, f, fma(s, -2, f)) * inverse;

    struct wide square = exact_product(s, s);
    struct wide factor = wide_add(TWO_THIRDS, widen(square.high * polynomial(square.high, LOG_WIDE_TAIL)));
    struct wide tail = wide_multiply(wide_scale(square, s), factor);
    struct wide head = {2 * s, 2 * fma(s_error, square.high, s_error)};

    return wide_add(wide_scale(LN2, parts.exponent), wide_add(head, tail));
}
