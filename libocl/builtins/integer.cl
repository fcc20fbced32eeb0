/* The integer functions. */
#include "libocl/type.h"

#define INTRINSIC(name) CAT(__gen_, BY_SIGN(name))

BUILTIN T min(T x, T y)
{
    return y < x ? y : x;
}

BUILTIN T max(T x, T y)
{
    return x < y ? y : x;
}

BUILTIN T clamp(T x, T low, T high)
{
    return min(max(x, low), high);
}

BUILTIN U abs(T x)
{
    return x < 0 ? -(U)x : (U)x;
}

BUILTIN U abs_diff(T x, T y)
{
    return (U)max(x, y) - (U)min(x, y);
}

BUILTIN T add_sat(T x, T y)
{
    return INTRINSIC(add_sat)(x, y);
}

BUILTIN T sub_sat(T x, T y)
{
    return INTRINSIC(sub_sat)(x, y);
}

BUILTIN T hadd(T x, T y)
{
    return (x & y) + ((x ^ y) >> 1);
}

BUILTIN T rhadd(T x, T y)
{
    return (x | y) - ((x ^ y) >> 1);
}

BUILTIN T clz(T x)
{
    return __gen_clz((U)x);
}

BUILTIN T ctz(T x)
{
    return __gen_ctz((U)x);
}

BUILTIN T popcount(T x)
{
    return __gen_popcount((U)x);
}

BUILTIN T rotate(T x, T count)
{
    return CAT(__builtin_rotateleft, BITS)(x, count);
}

BUILTIN T mul_hi(T x, T y)
{
    return INTRINSIC(mul_hi)(x, y);
}

BUILTIN T mad_hi(T x, T y, T z)
{
    return (U)mul_hi(x, y) + (U)z;
}

#if BITS < 64
BUILTIN T mad_sat(T x, T y, T z)
{
    return CONVERT(_sat)((WIDER)((WIDER)x * y + z));
}

BUILTIN WIDER upsample(T high, U low)
{
    return (WIDER)high << BITS | low;
}
#else
BUILTIN T mad_sat(T x, T y, T z)
{
    U low = (U)x * (U)y + (U)z;
    T high = mul_hi(x, y) + (low < (U)z) - (z < 0);
    bool fits = high == -((T)low < 0);

    return fits ? (T)low : high < 0 ? (T)LOWEST(T) : (T)HIGHEST(T);
}
#endif

#if BITS == 32
/* Gen multiplies 32 bits by 32 in one instruction, so nothing is gained by dropping the top bits. */
BUILTIN T mul24(T x, T y)
{
    return (U)x * (U)y;
}

BUILTIN T mad24(T x, T y, T z)
{
    return (U)mul24(x, y) + (U)z;
}
#endif
