/* Exact remainders. */
#include "approximate.h"

struct remainder {
    T value;
    uint quotient; /* Its low bits. */
};

/* As many bits of a quotient as the reciprocal can give to within one. */
#define DIGIT_BITS (DIGITS - 4)

/* Long division of magnitudes. The rest stays a
 * multiple of the divisor's last place and smaller than the divisor, so it is never rounded. */
HELPER struct remainder long_remainder(T x, T y)
{
    struct parts top = split(x, 1), bottom = split(y, 1);
    T divisor = bottom.significand, inverse = reciprocal(divisor);
    T rest = top.significand;
    U whole = 0;
    int bits_left = max(top.exponent - bottom.exponent, 0);

    do {
        int width = min(bits_left, DIGIT_BITS);
        T shifted = rest * pow2(width);
        T digit = rint_small(shifted * inverse);

        rest = fma(-digit, divisor, shifted);
        whole = (whole << width) + CAT(convert_, S)(digit);
        bits_left -= width;
    } while (bits_left > 0);

    bool overshot = rest < 0;
    T value = scale(overshot ? rest + divisor : rest, bottom.exponent);

    if (!(x < INF && y > 0))
        return (struct remainder){NOT_A_NUMBER, 0};
    return (struct remainder){value, whole - overshot};
}

/* Most quotients are a single digit, of operands far enough from the denormals to need no scaling. */
HELPER struct remainder truncated_remainder(T x, T y)
{
    T digit = rint_small(x * reciprocal(y));
    T rest = fma(-digit, y, x);
    struct remainder r = {rest < 0 ? rest + y : rest, CAT(convert_, S)(digit) - (rest < 0)};

    if (RARELY(!(digit < pow2(DIGIT_BITS) && y > 0x1p-100f && y < 0x1p100f)))
        r = long_remainder(x, y);
    return x < y ? (struct remainder){x, 0} : r;
}

BUILTIN T fmod(T x, T y)
{
    return copysign(truncated_remainder(fabs(x), fabs(y)).value, x);
}

BUILTIN T remquo(T x, T y, private int *quotient)
{
    struct remainder r = truncated_remainder(fabs(x), fabs(y));
    T complement = fabs(y) - r.value;
    bool round_up = r.value > complement || (r.value == complement && r.quotient & 1);
    int low_bits = (r.quotient + round_up) & 0x7f;

    *quotient = signbit(x) != signbit(y) ? -low_bits : low_bits;
    return flip_sign(round_up ? -complement : r.value, bits_of(x));
}

BUILTIN T remainder(T x, T y)
{
    int quotient;

    return remquo(x, y, &quotient);
}

OPERATOR T CAT(__libocl_frem_f, BITS)(T x, T y)
{
    return fmod(x, y);
}
