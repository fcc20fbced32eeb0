#include "utests/libocl/references.h"

#include <math.h>

int exact_recip(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_ui_div(result, 1, x, mode);
}

int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_zero_p(x) ? exact_recip(result, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    int sign;

    return mpfr_lgamma(result, &sign, x, mode);
}

int exact_gamma_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    double value = mpfr_get_d(x, mode);
    int sign = value > 0 ? 1 : isnan(value) || value == floor(value) ? 0 : fmod(floor(value), 2) ? -1 : 1;

    return mpfr_set_si(result, sign, mode);
}

int exact_logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_set_d(result, logb(mpfr_get_d(x, mode)), mode);
}

int exact_frexp(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_exp_t exponent;

    return mpfr_frexp(&exponent, result, x, mode);
}

int exact_frexp_exponent(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, mode);
}

int exact_modf(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    double whole;

    return mpfr_set_d(result, modf(mpfr_get_d(x, mode), &whole), mode);
}

int exact_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_zero_p(x) ? mpfr_set(result, x, mode) : mpfr_set_si(result, mpfr_sgn(x), mode);
}

int exact_degrees(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_const_pi(result, mode);
    mpfr_div(result, x, result, mode);
    return mpfr_mul_ui(result, result, 180, mode);
}

int exact_radians(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_const_pi(result, mode);
    mpfr_mul(result, x, result, mode);
    return mpfr_div_ui(result, result, 180, mode);
}

int exact_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_nan_p(y) ? mpfr_set(result, y, mode) : mpfr_powr(result, x, y, mode);
}

int exact_rootn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_rootn_si(result, x, mpfr_get_si(y, mode), mode);
}

int exact_ldexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_mul_2si(result, x, mpfr_get_si(y, mode), mode);
}

int exact_remquo_quotient(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    long quotient = 0;

    mpfr_remquo(result, &quotient, x, y, mode);
    return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % 128, mode);
}
