/* For chips that always flush denormal floats, the linker takes flushing_NAME for NAME. There a denormal
 * compares as zero and yet passes through a select, so these functions could return one that is neither right
 * nor zero. */
#include "real.h"

HELPER float flushed(float x)
{
    return bits_of(x) & bits_of(INF) ? x : from_bits(bits_of(x) & SIGN_BIT);
}

BUILTIN float flushing_cbrt(float x)
{
    return cbrt(flushed(x));
}

BUILTIN float flushing_rounded_sqrt(float x)
{
    return rounded_sqrt(flushed(x));
}

/* Integers in the order of the floats, with one for both zeros. */
HELPER int rank_of(float x)
{
    int magnitude = bits_of(x) & ~SIGN_BIT;

    return bits_of(x) & SIGN_BIT ? -magnitude : magnitude;
}

BUILTIN float flushing_nextafter(float x, float toward)
{
    int from = rank_of(x), to = rank_of(toward);
    float stepped = from_bits(bits_of(x) + ((from < to) == (from > 0) ? 1 : -1));
    float smallest = copysign(from_bits(1), toward);

    return isunordered(x, toward) ? NOT_A_NUMBER : from == to ? toward : from == 0 ? smallest : stepped;
}

/* A remainder that has vanished cannot say which multiple is nearer, so a tiny divisor is scaled up. Taking
 * out a large multiple of it first keeps the dividend in range, and the low bits of the quotient as they are.
 */
HELPER float scaled_remquo(float x, float y, private int *quotient)
{
    bool is_tiny = fabs(y) < 0x1p-100f;

    x = flushed(x);
    if (RARELY(is_tiny)) {
        x = fmod(x, y * 0x1p60f) * 0x1p32f;
        y *= 0x1p32f;
    }
    return remquo(x, y, quotient) * (is_tiny ? 0x1p-32f : 1);
}

BUILTIN float flushing_remainder(float x, float y)
{
    int quotient;

    return scaled_remquo(x, y, &quotient);
}

#define WITH_POINTERS(space, ...)                                        \
    BUILTIN float flushing_frexp(float x, space int *exponent)           \
    {                                                                    \
        return frexp(flushed(x), exponent);                              \
    }                                                                    \
    BUILTIN float flushing_remquo(float x, float y, space int *quotient) \
    {                                                                    \
        int low_bits;                                                    \
        float rest = scaled_remquo(x, y, &low_bits);                     \
                                                                         \
        *quotient = low_bits;                                            \
        return rest;                                                     \
    }
EACH_WRITABLE_SPACE(WITH_POINTERS)
