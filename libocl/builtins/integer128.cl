/* Division and conversions of 128-bit integers, the type of a constant that ends in LL or ULL. They are
 * passed as two halves, the low one first, since a subroutine takes nothing wider than 64 bits. */
#include "libocl/prelude.h"

typedef unsigned long long u128;

HELPER u128 join_halves(ulong2 halves)
{
    return (u128)halves.hi << 64 | halves.lo;
}

HELPER ulong2 split_halves(u128 x)
{
    return (ulong2)((ulong)x, (ulong)(x >> 64));
}

HELPER bool is_negative128(ulong2 x)
{
    return (long)x.hi < 0;
}

HELPER ulong2 negate128_if(bool negates, ulong2 x)
{
    return negates ? split_halves(-join_halves(x)) : x;
}

HELPER ulong2 abs128(ulong2 x)
{
    return negate128_if(is_negative128(x), x);
}

/* To a real: the top 64 bits round as all of them would, if the lowest stands for all that is dropped.
 * From a real: the high half has no more digits than the real, so the subtraction is exact. */
#define CONVERSIONS128(T, name)                                                       \
    OPERATOR T __libocl_u128_to_##name(ulong2 x)                                      \
    {                                                                                 \
        uint zeros = clz(x.hi);                                                       \
        ulong top = x.hi << zeros | x.lo >> 1 >> (63 - zeros);                        \
        bool drops_bits = x.lo << zeros;                                              \
        float scale = as_float((FLT_MAX_EXP - 1 + 64 - zeros) << (FLT_MANT_DIG - 1)); \
                                                                                      \
        return (T)(x.hi ? top | drops_bits : x.lo) * scale;                           \
    }                                                                                 \
    OPERATOR T __libocl_s128_to_##name(ulong2 x)                                      \
    {                                                                                 \
        T magnitude = __libocl_u128_to_##name(abs128(x));                             \
                                                                                      \
        return is_negative128(x) ? -magnitude : magnitude;                            \
    }                                                                                 \
    OPERATOR ulong2 __libocl_##name##_to_u128(T x)                                    \
    {                                                                                 \
        T high = trunc(x * 0x1p-64f);                                                 \
                                                                                      \
        return (ulong2)(__gen_to_u64(x - high * 0x1p64f), __gen_to_u64(high));        \
    }                                                                                 \
    OPERATOR ulong2 __libocl_##name##_to_s128(T x)                                    \
    {                                                                                 \
        return negate128_if(x < 0, __libocl_##name##_to_u128(fabs(x)));               \
    }

CONVERSIONS128(float, f32)
CONVERSIONS128(double, f64)

/* Scaled so that even the greatest is finite. */
HELPER float estimate128(ulong2 x)
{
    return (float)x.hi + (float)x.lo * 0x1p-64f;
}

struct division128 {
    ulong2 quotient, remainder;
};

/* As divide_unsigned, with a wider margin for the roundings of the two estimates. */
HELPER struct division128 divide_unsigned128(ulong2 dividend, ulong2 divisor)
{
    if (!RARELY(dividend.hi | divisor.hi)) {
        struct division narrow = divide_unsigned(dividend.lo, divisor.lo);

        return (struct division128){(ulong2)(narrow.quotient, 0), (ulong2)(narrow.remainder, 0)};
    }

    float inverse = __gen_rcp(estimate128(divisor)) * (1 - 0x1p-20f);
    u128 quotient = 0, remainder = join_halves(dividend);

    while (remainder > join_halves(divisor) - 1) {
        float estimate = fmax(estimate128(split_halves(remainder)) * inverse, 1.0f);
        u128 part = join_halves(__libocl_f32_to_u128(estimate));

        quotient += part;
        remainder -= part * join_halves(divisor);
    }
    return (struct division128){split_halves(quotient), split_halves(remainder)};
}

OPERATOR ulong2 __libocl_udiv_i128(ulong2 x, ulong2 y)
{
    return divide_unsigned128(x, y).quotient;
}

OPERATOR ulong2 __libocl_urem_i128(ulong2 x, ulong2 y)
{
    return divide_unsigned128(x, y).remainder;
}

OPERATOR ulong2 __libocl_sdiv_i128(ulong2 x, ulong2 y)
{
    return negate128_if(is_negative128(x ^ y), __libocl_udiv_i128(abs128(x), abs128(y)));
}

OPERATOR ulong2 __libocl_srem_i128(ulong2 x, ulong2 y)
{
    return negate128_if(is_negative128(x), __libocl_urem_i128(abs128(x), abs128(y)));
}
