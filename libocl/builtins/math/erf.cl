/* The error function. */
#include "exp.h"

/* After Shepherd and Laframboise: (1 + 2a) e^(a^2) erfc(a) is near 1, and smooth in (a - 3) / (a + 3). */
HELPER T erfc_of_magnitude(T a)
{
    T bounded = fmin(a, ERFC_LIMIT);
    T smooth = polynomial((bounded - 3) * reciprocal(bounded + 3), ERFC_SCALED);

    return smooth * reciprocal(fma(bounded, 2, 1)) * exp_wide(exact_product(a, -a));
}

/* For a from 1, with a small absolute error. */
HELPER T rough_erfc(T a)
{
#if BITS == 32
    return __gen_exp2(polynomial(fmin(a, 4.0f), LOG2_ERFC));
#else
    return erfc_of_magnitude(a);
#endif
}

BUILTIN T erfc(T x)
{
    T tail = erfc_of_magnitude(fabs(x));

    return x < 0 ? 2 - tail : x == 0 ? 1 : tail;
}

BUILTIN T erf(T x)
{
    T near = x * polynomial(x * x, ERF_NEAR_ZERO);
    T far = copysign(1 - rough_erfc(fabs(x)), x);

    return fabs(x) >= 1 ? far : near;
}
