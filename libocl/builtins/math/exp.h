/* The core of the exponentials: e^x = 2^exponent * e^rest. */
#pragma once

#include "approximate.h"

struct exp_argument {
    T rest; /* At most ln(2) / 2 in magnitude. */
    int exponent;
};

/* An argument beyond the range of the results, or a NaN, is taken for the end of the range. */
HELPER struct exp_argument reduce_exp(struct wide x)
{
    T limit = EXPONENT_LIMIT * LN2.high;
    T high = clamp(x.high, -limit, limit);
    T low = clamp(x.low, (T)-0x1p-6f, (T)0x1p-6f);
    T exponent = rint_small(high * (T)M_LOG2E);

    return (struct exp_argument){fma(exponent, -LN2.low, fma(exponent, -LN2.high, high)) + low,
                                 (int)exponent};
}

HELPER T expm1_reduced(T rest)
{
    return fma(rest * rest, polynomial(rest, EXP_TAIL), rest);
}

HELPER T exp_reduced(struct exp_argument x)
{
    return scale(fma(fma(polynomial(x.rest, EXP_TAIL), x.rest, 1), x.rest, 1), x.exponent);
}

HELPER T exp_wide(struct wide x)
{
    T result = exp_reduced(reduce_exp(x));

    return isnan(x.high) ? x.high : result;
}
