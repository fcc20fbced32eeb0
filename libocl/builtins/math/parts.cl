/* Taking reals apart, and putting them together. */
#include "real.h"

BUILTIN T frexp(T x, private int *exponent)
{
    struct parts parts = split(fabs(x), 0.5f);
    bool ordinary = is_positive_finite(fabs(x));

    *exponent = ordinary ? parts.exponent : 0;
    return ordinary ? copysign(parts.significand, x) : x;
}

/* Three normal powers span the range. The largest step is the last, so an earlier product is rounded only if
 * the result is zero anyway. A modest constant leaves a single multiplication. */
BUILTIN T ldexp(T x, int n)
{
    int total = clamp(n, 3 * (1 - BIAS), 3 * BIAS);
    int last = clamp(total, 1 - BIAS, BIAS);
    int middle = clamp(total - last, 1 - BIAS, BIAS);

    return x * pow2(total - last - middle) * pow2(middle) * pow2(last);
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
