/* Sine, cosine and tangent. The math unit's sine is good to three decimal places only. */
#include "approximate.h"

/* quadrant * pi/2 + rest, where the rest is at most about pi/4 in magnitude. */
struct angle {
    T rest;
    uint quadrant;
};

/* BITS bits of 2/pi, from bit `shift` of a word of the table. */
HELPER U two_over_pi_bits(constant U *word, uint shift)
{
    return word[0] << shift | word[1] >> 1 >> (BITS - 1 - shift);
}

/* Payne and Hanek's method. The bits of 2/pi that would only add whole turns are skipped, and the next three
 * words times the significand give the angle in fixed point, with the quadrant in the top two bits. */
HELPER struct angle reduce_huge_angle(T a)
{
    U significand = (bits_of(a) & FRACTION_MASK) | (FRACTION_MASK + 1);
    uint first_bit = (uint)(bits_of(a) >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2 + BITS;
    constant U *words = TWO_OVER_PI + first_bit / BITS;
    uint shift = first_bit % BITS;
    U middle_word = two_over_pi_bits(words + 1, shift);

    U carried = mul_hi(significand, two_over_pi_bits(words + 2, shift));
    U low = significand * middle_word + carried;
    U high =
        significand * two_over_pi_bits(words, shift) + mul_hi(significand, middle_word) + (low < carried);

    /* Both words are taken as signed, so that a small rest does not come from a cancellation of reals. */
    high += low >> (BITS - 1);
    S whole = (S)(high << 2) >> 2;
    T head = whole;
    T tail = fma((T)(S)low, pow2(-BITS), (T)(whole - (S)head));
    T unit = pow2(1 - BITS);
    T rest = fma(head, PI.high * unit, fma(tail, PI.high * unit, head * (PI.low * unit)));

    return (struct angle){fma(a, 0, rest), (high - whole) >> (BITS - 2)}; /* An infinity becomes a NaN. */
}

HELPER struct angle reduce_angle(T a)
{
    if (a > pow2(BITS == 32 ? 16 : 30))
        return reduce_huge_angle(a);

    T quadrant = rint_small(a * (T)M_2_PI);
    T rest = fma(quadrant, PI.high / -2, a);

    rest = fma(quadrant, PI.low / -2, rest);
    return (struct angle){fma(quadrant, PI_LOWEST / -2, rest), convert_int(quadrant)};
}

/* The angle a * pi. Large numbers are all even. */
HELPER struct angle reduce_half_turns(T a)
{
    T moderate = a < pow2(DIGITS) ? a : a * 0;
    T quadrant = rint(2 * moderate);

    return (struct angle){times_constant(fma(quadrant, (T)-0.5f, moderate), PI), CAT(convert_, S)(quadrant)};
}

HELPER T sin_reduced(T rest)
{
    T square = rest * rest;

    return fma(rest * square, polynomial(square, SIN_TAIL), rest);
}

HELPER T cos_reduced(T rest)
{
    T square = rest * rest;

    return fma(square, polynomial(square, COS_TAIL), 1);
}

HELPER T sin_of(struct angle angle)
{
    T sine = sin_reduced(angle.rest), cosine = cos_reduced(angle.rest);

    return flip_sign(angle.quadrant & 1 ? cosine : sine, (U)angle.quadrant << (BITS - 2));
}

HELPER T cos_of(struct angle angle)
{
    return sin_of((struct angle){angle.rest, angle.quadrant + 1});
}

HELPER T tan_of(struct angle angle)
{
    T sine = sin_reduced(angle.rest), cosine = cos_reduced(angle.rest);
    bool odd = angle.quadrant & 1;

    return quotient(odd ? -cosine : sine, odd ? sine : cosine);
}

BUILTIN T sin(T x)
{
    return flip_sign(sin_of(reduce_angle(fabs(x))), bits_of(x));
}

BUILTIN T cos(T x)
{
    return cos_of(reduce_angle(fabs(x)));
}

BUILTIN T tan(T x)
{
    return flip_sign(tan_of(reduce_angle(fabs(x))), bits_of(x));
}

BUILTIN T sincos(T x, private T *cosine)
{
    struct angle angle = reduce_angle(fabs(x));

    *cosine = cos_of(angle);
    return flip_sign(sin_of(angle), bits_of(x));
}

/* Adding zero makes a zero positive, as the specification wants. */
BUILTIN T sinpi(T x)
{
    return flip_sign(sin_of(reduce_half_turns(fabs(x))) + 0, bits_of(x));
}

BUILTIN T cospi(T x)
{
    return cos_of(reduce_half_turns(fabs(x))) + 0;
}

BUILTIN T tanpi(T x)
{
    struct angle angle = reduce_half_turns(fabs(x));
    T on_axis = flip_sign(angle.quadrant & 1 ? INF : 0, (U)angle.quadrant << (BITS - 2));
    T elsewhere = tan_of(angle);

    return flip_sign(angle.rest == 0 ? on_axis : elsewhere, bits_of(x));
}
