/* The layout of a real type T, and exact operations on it. */
#pragma once

#include "libocl/type.h"

#define FRACTION_BITS (DIGITS - 1)
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)
#define BIAS ((1 << (BITS - DIGITS - 1)) - 1)
#define INF ((T)INFINITY)
#define NOT_A_NUMBER ((T)NAN)
#define MAX_FINITE from_bits(bits_of(INF) - 1)
#define MIN_NORMAL pow2(1 - BIAS)

/* Scaled by more than this power of two, a number near 1 has overflowed or vanished. */
#define EXPONENT_LIMIT (BIAS + DIGITS + 1)

/* The result is a normal number. */
HELPER T pow2(int exponent)
{
    return from_bits((U)(uint)(exponent + BIAS) << FRACTION_BITS);
}

/* x * 2^exponent, rounded once, for x near 1 and an exponent within the limit. */
HELPER T scale(T x, int exponent)
{
    int first = exponent >> 1;

    return x * pow2(first) * pow2(exponent - first);
}

/* LLVM would turn a comparison with infinity into a longer test of bits, blind to flushed denormals. */
HELPER bool is_positive_finite(T x)
{
    return x > 0 && x <= MAX_FINITE;
}

/* x, negated if `sign` has its top bit set. */
HELPER T flip_sign(T x, U sign)
{
    return from_bits(bits_of(x) ^ (sign & SIGN_BIT));
}

struct parts {
    T significand;
    int exponent;
};

/* Splits a positive normal number so that its significand is at least `low`, and less than twice that. */
HELPER struct parts split_normal(T x, T low)
{
    S offset = bits_of(x) - bits_of(low);

    return (struct parts){from_bits((offset & FRACTION_MASK) + bits_of(low)), offset >> FRACTION_BITS};
}

/* The same for a denormal too. */
HELPER struct parts split(T x, T low)
{
    bool denormal = x < MIN_NORMAL;
    T enlarged = x * pow2(DIGITS);
    struct parts parts = split_normal(denormal ? enlarged : x, low);

    return (struct parts){parts.significand, parts.exponent - (denormal ? DIGITS : 0)};
}

/* The power of two at or below a magnitude, kept to where both it and its inverse are normal. */
HELPER T binade_of(T magnitude)
{
    return from_bits(bits_of(clamp(magnitude, MIN_NORMAL, pow2(BIAS - 1))) & ~FRACTION_MASK);
}

HELPER T invert_binade(T binade)
{
    return from_bits(2 * bits_of(1) - bits_of(binade));
}

/* The operator, for any operands. */
#if BITS == 64
OPERATOR double __libocl_fdiv_f64(double x, double y);
#define divide __libocl_fdiv_f64
#else
#define divide(x, y) ((x) / (y))
#endif
