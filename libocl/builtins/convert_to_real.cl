/* Conversions to a real type T from every type. */
#include "math/real.h"

/* The hardware rounds to nearest. The other modes step to a neighbour when that went the wrong way. */
struct rounded {
    T nearest;
    bool too_high, too_low;
};

HELPER T round_rte(struct rounded r)
{
    return r.nearest;
}

HELPER T round_rtz(struct rounded r)
{
    return from_bits(bits_of(r.nearest) - (signbit(r.nearest) ? r.too_low : r.too_high));
}

HELPER T round_rtp(struct rounded r)
{
    return from_bits(bits_of(r.nearest) + (r.too_low ? (signbit(r.nearest) ? -1 : 1) : 0));
}

HELPER T round_rtn(struct rounded r)
{
    return from_bits(bits_of(r.nearest) + (r.too_high ? (signbit(r.nearest) ? 1 : -1) : 0));
}

/* Gen goes from double to half by way of float. Rounding to odd first keeps the second rounding right. */
HELPER float round_to_odd(double x)
{
    float truncated = convert_float_rtz(x);

    return as_float(as_uint(truncated) | (truncated != x));
}

#define ROUNDED(rounding, F, convert_back, too_high, too_low)                                           \
    BUILTIN T CONVERT(rounding)(F x)                                                                    \
    {                                                                                                   \
        T nearest = CONVERT()(x);                                                                       \
        F back = convert_back(nearest);                                                                 \
        bool inexact = TRAIT(DIGITS, F) > DIGITS;                                                       \
                                                                                                        \
        return round##rounding((struct rounded){nearest, inexact && (too_high), inexact && (too_low)}); \
    }

#define FROM(F, ...)                                                                       \
    BUILTIN T CONVERT()(F x)                                                               \
    {                                                                                      \
        return BITS == 16 && TRAIT(DIGITS, F) == DBL_MANT_DIG ? (T)round_to_odd(x) : (T)x; \
    }                                                                                      \
    ROUNDED(_rte, F, __VA_ARGS__)                                                          \
    ROUNDED(_rtz, F, __VA_ARGS__)                                                          \
    ROUNDED(_rtp, F, __VA_ARGS__)                                                          \
    ROUNDED(_rtn, F, __VA_ARGS__)

#define FROM_REAL(F) FROM(F, (F), back > x, back < x)

/* The way back saturates, which hides an error at either end of the integer's range. */
#define FROM_INTEGER(F) \
    FROM(F, convert_##F##_sat, back > x || back == HIGHEST(F), back < x || (BITS == 16 && nearest == -INF))

EACH_INTEGER(FROM_INTEGER)
EACH_REAL(FROM_REAL)
