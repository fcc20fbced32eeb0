/* Sine, cosine and tangent. The math unit's sine is good to three decimal places only.
 *
 * The argument is reduced by multiples of pi/2: with pi in three parts (Cody and Waite), or if it is huge
 * with a table of the bits of 2/pi (Payne and Hanek). A polynomial then serves for the rest. */
#include "approximate.h"

/* quadrant * pi/2 + rest, where the rest is at most about pi/4 in magnitude. */
struct angle {
    T rest;
    uint quadrant;
};

/* BITS bits of 2/pi, from bit `shift` of a limb of the table. */
HELPER U two_over_pi_bits(constant U *limb, uint shift)
{
    return limb[0] << shift | limb[1] >> 1 >> (BITS - 1 - shift);
}

/* The angle |x|, by Payne and Hanek's method. The bits of 2/pi that would only add whole turns are skipped,
 * and the next three limbs times the significand give the angle in fixed point, with the quadrant in the top
 * two bits. */
HELPER struct angle reduce_huge_angle(T x)
{
    U significand = (bits_of(x) & FRACTION_MASK) | (FRACTION_MASK + 1);
    uint first_bit = (uint)(bits_of(x) << 1 >> DIGITS) - BIAS - FRACTION_BITS - 2 + BITS;
    constant U *limbs = TWO_OVER_PI + first_bit / BITS;
    uint shift = first_bit % BITS;
    U middle_limb = two_over_pi_bits(limbs + 1, shift);

    U carried = mul_hi(significand, two_over_pi_bits(limbs + 2, shift));
    U low = significand * middle_limb + carried;
    U high =
        significand * two_over_pi_bits(limbs, shift) + mul_hi(significand, middle_limb) + (low < carried);

    /* Both limbs are taken as signed, so that a small rest does not come from a cancellation of reals. */
    high += low >> (BITS - 1);
    S whole = (S)(high << 2) >> 2;
    T head = whole;
    T tail = fma((T)(S)low, pow2(-BITS), (T)(whole - (S)head));
    T unit = pow2(1 - BITS);
    T rest = fma(head, PI.high * unit, fma(tail, PI.high * unit, head * (PI.low * unit)));

    return (struct angle){fma(x, 0, rest), (high - whole) >> (BITS - 2)}; /* An infinity becomes a NaN. */
}

HELPER bool is_huge(T x)
{
    return fabs(x) > pow2(BITS == 32 ? 16 : 30);
}

/* x - count * unit * pi, where the unit is a power of two. */
HELPER T subtract_pi(T x, T count, T unit)
{
    for (int i = 0; i < 3; i++)
        x = fma(count, -unit * PI_PARTS[i], x);
    return x;
}

HELPER struct angle reduce_angle(T x)
{
    T rounded = fma(fabs(x), (T)M_2_PI, ROUNDER);
    struct angle angle = {subtract_pi(fabs(x), rounded - ROUNDER, 0.5f), bits_of(rounded)};

    if (RARELY(is_huge(x)))
        angle = reduce_huge_angle(x);
    return angle;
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

HELPER struct angle quarter_on(struct angle angle)
{
    return (struct angle){angle.rest, angle.quadrant + 1};
}

HELPER T cos_of(struct angle angle)
{
    return sin_of(quarter_on(angle));
}

HELPER T tan_of(struct angle angle)
{
    T sine = sin_reduced(angle.rest), cosine = cos_reduced(angle.rest);
    bool odd = angle.quadrant & 1;

    return quotient(odd ? -cosine : sine, odd ? sine : cosine);
}

/* A lone sine or cosine is quicker by half turns and one polynomial: sin(rest), negated if count is odd. */
struct half_turn_angle {
    T rest; /* At most about pi/2 in magnitude. */
    U count;
};

HELPER struct half_turn_angle to_half_turns(struct angle angle)
{
    T complement = PI.high / 2 - fabs(angle.rest) + PI.low / 2;

    return (struct half_turn_angle){angle.quadrant & 1 ? complement : angle.rest, angle.quadrant >> 1};
}

/* Adding zero to the cube lets a negative zero through the sum. */
HELPER T sin_of_half_turns(struct half_turn_angle angle)
{
    T square = angle.rest * angle.rest;
    T sine = fma(fma(angle.rest, square, 0), polynomial(square, SIN_LONG_TAIL), angle.rest);

    return flip_sign(sine, angle.count << (BITS - 1));
}

BUILTIN T sin(T x)
{
    T rounded = fma(x, INVERSE_PI.high, ROUNDER);
    struct half_turn_angle angle = {subtract_pi(x, rounded - ROUNDER, 1), bits_of(rounded)};

    if (RARELY(is_huge(x))) {
        angle = to_half_turns(reduce_huge_angle(x));
        angle.rest = flip_sign(angle.rest, bits_of(x));
    }
    return sin_of_half_turns(angle);
}

/* cos(a) = sin((n + 1/2) pi - a) for an even n. Just below the power of two there is room for the half. */
BUILTIN T cos(T x)
{
    T origin = pow2(FRACTION_BITS) - 0.5f;
    T rounded = fmax(fma(fabs(x), INVERSE_PI.high, origin), pow2(FRACTION_BITS));
    struct half_turn_angle angle = {subtract_pi(-fabs(x), origin - rounded, 1), bits_of(rounded)};

    if (RARELY(is_huge(x)))
        angle = to_half_turns(quarter_on(reduce_huge_angle(x)));

    /* The polynomial for doubles, which must never exceed 1, falls just short of it at pi/2. */
    T cosine = sin_of_half_turns(angle);
    return BITS == 64 && fabs(x) < 0x1p-27f ? 1 : cosine;
}

BUILTIN T tan(T x)
{
    return flip_sign(tan_of(reduce_angle(x)), bits_of(x));
}

BUILTIN T sincos(T x, private T *cosine)
{
    struct angle angle = reduce_angle(x);

    *cosine = cos_of(angle);
    return flip_sign(sin_of(angle), bits_of(x));
}

/* sin(rest * pi), negated if `whole` is odd. Adding zero makes a zero positive, as the specification wants.
 * The polynomial for doubles falls just short of 1. */
HELPER T sin_of_fraction(T rest, T whole)
{
    U count = CAT(CAT(convert_, S), _sat)(whole);
    T sine = sin_of_half_turns((struct half_turn_angle){times_constant(rest, PI), 0});

    return flip_sign(BITS == 64 && fabs(rest) == 0.5f ? 2 * rest : sine, count << (BITS - 1)) + 0;
}

BUILTIN T sinpi(T x)
{
    T whole = rint(fabs(x));

    return flip_sign(sin_of_fraction(fabs(x) - whole, whole), bits_of(x));
}

/* Large numbers are all even. */
BUILTIN T cospi(T x)
{
    T whole = rint(fabs(x));

    return sin_of_fraction(0.5f - fabs(fabs(x) - whole), whole < pow2(DIGITS) ? whole : 0);
}

BUILTIN T tanpi(T x)
{
    struct angle angle = reduce_half_turns(fabs(x));
    T on_axis = flip_sign(angle.quadrant & 1 ? INF : 0, (U)angle.quadrant << (BITS - 2));
    T elsewhere = tan_of(angle);

    return flip_sign(angle.rest == 0 ? on_axis : elsewhere, bits_of(x));
}
