/* The hyperbolic functions and their inverses. */
#include "exp.h"

/* (e^a + sign * e^-a) / 2. The ones are added apart from the small terms, so that they cancel exactly. */
HELPER T exp_mean(T a, T sign)
{
    struct exp_argument reduced = reduce_exp(widen(fmin(a, EXP_LIMIT)));
    T weight = sign * pow2(-2 * min(reduced.exponent, DIGITS));
    T small = fma(weight, expm1_reduced(-reduced.rest), expm1_reduced(reduced.rest));
    T result = scale(1 + weight + small, reduced.exponent - 1);

    return isnan(a) ? a : result;
}

BUILTIN T sinh(T x)
{
    return copysign(exp_mean(fabs(x), -1), x);
}

BUILTIN T cosh(T x)
{
    return exp_mean(fabs(x), 1);
}

/* t / (t + 2), where t = e^2a - 1. From the bound on, that rounds to 1. */
BUILTIN T tanh(T x)
{
    T a = fabs(x) > DIGITS / 2 ? DIGITS / 2 : fabs(x);
    struct exp_argument reduced = reduce_exp(widen(2 * a));
    T t = fma(reduced.power, expm1_reduced(reduced.rest), reduced.power - 1);

    return copysign(quotient(t, t + 2), x);
}

/* ln(1 + t), where t is given for moderate a, and 1 + t tends to 2a. */
HELPER T log_of_growth(T a, T t)
{
    bool large = a > pow2(DIGITS + 1);

    return log1p(large ? a : t) + (large ? LN2.high : 0);
}

BUILTIN T asinh(T x)
{
    T a = fabs(x);

    return copysign(log_of_growth(a, fma(a, quotient(a, 1 + sqrt(fma(a, a, 1))), a)), x);
}

BUILTIN T acosh(T x)
{
    T excess = x - 1;
    T result = log_of_growth(x, excess + sqrt(fma(excess, excess, 2 * excess)));

    return x < 1 ? NOT_A_NUMBER : result;
}

BUILTIN T atanh(T x)
{
    T a = fabs(x);
    T result = 0.5f * log1p(quotient(2 * a, 1 - a));

    return copysign(a < 1 ? result : a == 1 ? INF : NOT_A_NUMBER, x);
}
