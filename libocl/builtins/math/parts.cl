/* Taking reals apart, and putting them together. */
#include "real.h"

BUILTIN T frexp(T x, private int *exponent)
{
    struct parts parts = split(fabs(x), 0.5f);
    bool ordinary = is_positive_finite(fabs(x));

    *exponent = ordinary ? parts.exponent : 0;
    return ordinary ? copysign(parts.significand, x) : x;
}

BUILTIN T ldexp(T x, int n)
{
    struct parts parts = split(fabs(x), 1);
    T result = scale(parts.significand, limit_exponent(add_sat(parts.exponent, n)));

    return is_positive_finite(fabs(x)) ? copysign(result, x) : x;
}

BUILTIN int ilogb(T x)
{
    int exponent = split(fabs(x), 1).exponent;

    return x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : exponent;
}

BUILTIN T logb(T x)
{
    T exponent = split(fabs(x), 1).exponent;

    return x == 0 ? -INF : isfinite(x) ? exponent : fabs(x);
}

BUILTIN T nan(U code)
{
    U quiet = (U)1 << (FRACTION_BITS - 1);

    return from_bits(bits_of(INF) | quiet | (code & FRACTION_MASK));
}

BUILTIN T nextafter(T x, T toward)
{
    T stepped = from_bits(bits_of(x) + ((x < toward) == (x > 0) ? 1 : -1));
    T smallest = copysign(from_bits(1), toward);

    return isunordered(x, toward) ? NOT_A_NUMBER : x == toward ? toward : x == 0 ? smallest : stepped;
}
