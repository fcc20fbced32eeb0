/* The gamma function: by recurrence from near 1 for small arguments, by Stirling's series for large ones, and
 * by reflection for negative ones. */
#include "exp.h"
#include "log.h"

#define STIRLING_FROM 8

/* gamma(x) = product / (1 + excess), or that divided by x if x is within 1/2 of zero. */
struct recurrence {
    T product, excess;
};

HELPER struct recurrence gamma_by_recurrence(T x)
{
    T steps = rint_small(x);
    T f = x - steps;
    T product = 1;

    for (int i = 1; i < STIRLING_FROM; i++)
        product *= i < steps ? f + i : 1;
    return (struct recurrence){product, f * polynomial(f, INVERSE_GAMMA)};
}

/* (a - 1/2)(ln a - 1) + (ln(2 pi) - 1) / 2 + a series in 1 / a */
HELPER struct wide log_gamma_by_stirling(T a)
{
    T inverse = reciprocal(fmin(a, pow2(2 * DIGITS)));
    T series = inverse * polynomial(inverse * inverse, STIRLING);
    struct wide main = wide_scale(wide_add(log_wide(a), widen(-1)), a - 0.5f);

    return wide_add(main, wide_add(STIRLING_OFFSET, widen(series)));
}

HELPER bool is_near_zero(T x)
{
    return fabs(x) <= 0.5f;
}

/* gamma(x) gamma(-x) = pi / this */
HELPER T reflection(T x)
{
    return -x * sinpi(x);
}

HELPER T gamma_of_small(T x)
{
    bool reflected = x < -0.5f;
    struct recurrence r = gamma_by_recurrence(reflected ? -x : x);
    T numerator = reflected ? fma(r.excess, PI.high, PI.high) : r.product;
    T factor = reflected ? r.product * reflection(x) : is_near_zero(x) ? x : 1;

    return divide(numerator, reflected ? factor : fma(r.excess, factor, factor));
}

HELPER T gamma_of_large(T x)
{
    struct wide logarithm = log_gamma_by_stirling(fmin(fabs(x), (T)BIAS));

    if (x > 0)
        return exp_wide(logarithm);

    T factor = quotient(PI.high, reflection(x));
    struct wide log_factor = log_wide(fabs(factor));
    bool factor_leads = fabs(log_factor.high) > logarithm.high;

    logarithm = wide_negate(logarithm);
    logarithm = factor_leads ? wide_add(log_factor, logarithm) : wide_add(logarithm, log_factor);
    return copysign(exp_wide(logarithm), factor);
}

BUILTIN T tgamma(T x)
{
    T result = fabs(x) < STIRLING_FROM ? gamma_of_small(x) : gamma_of_large(x);

    return isnan(x) || (x < 0 && trunc(x) == x) ? NOT_A_NUMBER : x == 0 ? copysign(INF, x) : result;
}

/* For x from -1/2. */
HELPER T log_gamma(T x)
{
    if (x >= STIRLING_FROM) {
        struct wide logarithm = log_gamma_by_stirling(x);

        return x < INF && logarithm.high < INF ? logarithm.high + logarithm.low : INF;
    }

    struct recurrence r = gamma_by_recurrence(x);
    T logarithm = log(is_near_zero(x) ? fabs(x) : r.product);

    return (is_near_zero(x) ? -logarithm : logarithm) - log1p(r.excess) + 0;
}

BUILTIN T lgamma_r(T x, private int *sign)
{
    bool reflected = x < -0.5f;
    bool pole = x <= 0 && trunc(x) == x;
    T result = log_gamma(reflected ? -x : x);
    T sign_source = x;

    if (reflected) {
        sign_source = reflection(x);
        result = -log(fabs(sign_source) * INVERSE_PI.high) - result;
    }
    *sign = pole || isnan(x) ? 0 : sign_source < 0 ? -1 : 1;
    return pole ? INF : result;
}

BUILTIN T lgamma(T x)
{
    int sign;

    return lgamma_r(x, &sign);
}
