/* Rounding to whole numbers. */
#include "real.h"

#if BITS < 64
FUNCTION(T, rint, (T x), __gen_rint(x))
FUNCTION(T, floor, (T x), __gen_floor(x))
FUNCTION(T, ceil, (T x), __gen_ceil(x))
FUNCTION(T, trunc, (T x), __gen_trunc(x))
#else
/* The sum has no bits left for a fraction. */
BUILTIN T rint(T x)
{
    T shift = pow2(FRACTION_BITS);

    return fabs(x) < shift ? copysign(fabs(x) + shift - shift, x) : x;
}

BUILTIN T floor(T x)
{
    T nearest = rint(x);

    return nearest > x ? nearest - 1 : nearest;
}

BUILTIN T ceil(T x)
{
    return -floor(-x);
}

BUILTIN T trunc(T x)
{
    return copysign(floor(fabs(x)), x);
}
#endif

HELPER T just_below(T x)
{
    return from_bits(bits_of(x) - 1);
}

/* A full half would carry the number just below 1/2 up to 1. */
BUILTIN T round(T x)
{
    return trunc(x + copysign(just_below(0.5f), x));
}

BUILTIN T modf(T x, private T *whole)
{
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - *whole, x);
}

BUILTIN T fract(T x, private T *whole)
{
    *whole = floor(x);

    T fraction = fmin(x - *whole, just_below(1));
    return is_positive_finite(fabs(x)) ? fraction : isinf(x) ? copysign((T)0, x) : x;
}
