/* The error function. */
#include "exp.h"

/* After Shepherd and Laframboise: (1 + 2a) e^(a^2) erfc(a) is near 1, and smooth in (a - 3) / (a + 3). */
HELPER T erfc_of_magnitude(T a)
{
    T bounded = a > ERFC_LIMIT ? ERFC_LIMIT : a;
    T smooth = polynomial(quotient(bounded - 3, bounded + 3), ERFC_SCALED);

    return quotient(smooth, fma(bounded, 2, 1)) * exp_wide(exact_product(bounded, -bounded));
}

BUILTIN T erfc(T x)
{
    T tail = erfc_of_magnitude(fabs(x));

    return x < 0 ? 2 - tail : x == 0 ? 1 : tail;
}

BUILTIN T erf(T x)
{
    T near = x * polynomial(x * x, ERF_NEAR_ZERO);
    T far = copysign(1 - erfc_of_magnitude(fabs(x)), x);

    return fabs(x) < 1 ? near : far;
}
