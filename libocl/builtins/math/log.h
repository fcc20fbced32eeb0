/* The core of the logarithms: ln(1 + f) = 2 atanh(s), where s = f / (2 + f). */
#pragma once

#include "approximate.h"

/* The least significand, 1 + f. In this range log1p finds f without rounding. */
#define LOG_SPLIT 0.75f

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

/* x = (1 + f) * 2^exponent. Where the logarithm is infinite or a NaN, the exponent is. */
struct log_argument {
    T f, exponent;
};

HELPER struct log_argument reduce_log(T x)
{
    struct parts parts = split_normal(x, LOG_SPLIT);
    T exponent = parts.exponent;

    if (RARELY(bits_of(x) - bits_of(MIN_NORMAL) >= bits_of(INF) - bits_of(MIN_NORMAL))) {
        parts = split_normal(x * pow2(DIGITS), LOG_SPLIT);
        exponent = with_log_limits(x, parts.exponent - DIGITS);
    }
    return (struct log_argument){parts.significand - 1, exponent};
}

/* 2 atanh(s) - 2s. A double's exponents are so large that pow would magnify even the rounding of this. */
HELPER struct wide atanh_tail(T s)
{
    struct wide square = exact_product(s, s);
    T series = polynomial(square.high, LOG_WIDE_TAIL);

    if (BITS == 32)
        return widen(square.high * s * fma(square.high, series, TWO_THIRDS.high));
    return wide_multiply(wide_scale(square, s), wide_add(TWO_THIRDS, widen(square.high * series)));
}

/* ln(x), with as many bits to spare as pow needs. */
HELPER struct wide log_wide(T x)
{
    struct log_argument reduced = reduce_log(x);
    T f = reduced.f;
    T inverse = reciprocal(2 + f);
    T s = f * inverse;
    T s_error = fma(-s, f, fma(s, -2, f)) * inverse;
    struct wide head = {2 * s, s_error * fma(s * s, 2, 2)};

    return wide_add(wide_scale(LN2, reduced.exponent), wide_add(head, atanh_tail(s)));
}
