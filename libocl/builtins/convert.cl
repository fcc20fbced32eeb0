/* Conversions to T from every type. */
#include "type.h"

#define CONVERT(suffix) CAT(CAT(convert_, T), suffix)

#if KIND != KIND_REAL

#define FROM_INTEGER_ROUNDED(rounding, F)                                                          \
    BUILTIN T CONVERT(rounding)(F x)                                                               \
    {                                                                                              \
        return x;                                                                                  \
    }                                                                                              \
    BUILTIN T CONVERT(_sat##rounding)(F x)                                                         \
    {                                                                                              \
        return clamp(x, (F)max((long)LOWEST(F), (long)LOWEST(T)), (F)min(HIGHEST(F), HIGHEST(T))); \
    }
#define FROM_INTEGER(F) EACH_ROUNDING(FROM_INTEGER_ROUNDED, F)

#if KIND == KIND_SIGNED
#define TRUNCATE CAT(__gen_to_i, BITS)
#else
#define TRUNCATE CAT(__gen_to_u, BITS)
#endif

#define ROUND(x) x
#define ROUND_rtz(x) x
#define ROUND_rte(x) rint(x)
#define ROUND_rtp(x) ceil(x)
#define ROUND_rtn(x) floor(x)

/* The hardware saturates whether asked or not. */
#define FROM_REAL_ROUNDED(rounding, F)       \
    BUILTIN T CONVERT(rounding)(F x)         \
    {                                        \
        return TRUNCATE(ROUND##rounding(x)); \
    }                                        \
    BUILTIN T CONVERT(_sat##rounding)(F x)   \
    {                                        \
        return CONVERT(rounding)(x);         \
    }
#define FROM_REAL(F) EACH_ROUNDING(FROM_REAL_ROUNDED, F)

#else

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

/* Gen cannot go from double to half in one step. Rounding to odd on the way keeps the second rounding right.
 */
HELPER float round_to_odd(double x)
{
    float truncated = convert_float_rtz(x);

    return as_float(as_uint(truncated) | (truncated != x));
}

#define ROUNDED(rounding, F)                         \
    BUILTIN T CONVERT(rounding)(F x)                 \
    {                                                \
        return round##rounding(rounded_from_##F(x)); \
    }

#define FROM(F)                                                                            \
    BUILTIN T CONVERT()(F x)                                                               \
    {                                                                                      \
        return BITS == 16 && TRAIT(DIGITS, F) == DBL_MANT_DIG ? (T)round_to_odd(x) : (T)x; \
    }                                                                                      \
    ROUNDED(_rte, F) ROUNDED(_rtz, F) ROUNDED(_rtp, F) ROUNDED(_rtn, F)

/* The way back saturates, which hides an error at either end of the integer's range. */
#define FROM_INTEGER(F)                                                               \
    HELPER struct rounded rounded_from_##F(F x) {                                     \
        T nearest = CONVERT()(x);                                                     \
        F back = convert_##F##_sat(nearest);                                          \
        bool inexact = TRAIT(DIGITS, F) > DIGITS;                                     \
        bool overflowed = BITS == 16 && nearest == -(T)INFINITY;                      \
                                                                                      \
        return (struct rounded){nearest, inexact && (back > x || back == HIGHEST(F)), \
                                inexact && (back < x || overflowed)};                 \
    } FROM(F)

#define FROM_REAL(F)                                                                            \
    HELPER struct rounded rounded_from_##F(F x) {                                               \
        T nearest = CONVERT()(x);                                                               \
        bool inexact = TRAIT(DIGITS, F) > DIGITS;                                               \
                                                                                                \
        return (struct rounded){nearest, inexact && (F)nearest > x, inexact && (F)nearest < x}; \
    } FROM(F)

#endif

EACH_INTEGER(FROM_INTEGER)
EACH_REAL(FROM_REAL)
