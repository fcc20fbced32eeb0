/* The core of the exponentials: e^x = 2^exponent * e^rest. */
#pragma once

#include "approximate.h"

/* Beyond this, e^x has overflowed or vanished. */
#define EXP_LIMIT (EXPONENT_LIMIT * LN2.high)

struct exp_argument {
    T rest; /* At most ln(2) / 2 in magnitude. */
    int exponent;
    T power; /* 2^exponent, if that is a normal number. */
};

/* Beyond the limit, the result is garbage. */
HELPER struct exp_argument reduce_exp(struct wide x)
{
    T biased = fma(x.high, (T)M_LOG2E, ROUNDER + BIAS);
    T exponent = biased - (ROUNDER + BIAS);

    return (struct exp_argument){fma(exponent, -LN2.low, fma(exponent, -LN2.high, x.high)) + x.low,
                                 bits_of(biased) - bits_of(ROUNDER + BIAS),
                                 from_bits(bits_of(biased) << FRACTION_BITS)};
}

HELPER T expm1_reduced(T rest)
{
    return fma(rest * rest, polynomial(rest, EXP_TAIL), rest);
}

HELPER T exp_wide(struct wide x)
{
    struct exp_argument reduced = reduce_exp(x);
    T near_one = fma(fma(polynomial(reduced.rest, EXP_TAIL), reduced.rest, 1), reduced.rest, 1);
    T result = near_one * reduced.power;

    if (RARELY(fabs(x.high) > (BIAS - 1) * LN2.high)) {
        T scaled = scale(near_one, reduced.exponent);

        result = fabs(x.high) > EXP_LIMIT ? fmax(x.high * INF, (T)0) : scaled;
    }
    return result;
}
