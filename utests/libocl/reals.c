#include "utests/libocl/reals.h"

#include <math.h>

#include "support/util.h"

const struct real_type real_types[REAL_TYPE_COUNT] = {
    {"half", 16, 11}, {"float", 32, 24}, {"double", 64, 53}};

union real {
    uint64_t bits;
    _Float16 as_half;
    float as_float;
    double as_double;
};

int real_max_exponent(const struct real_type *type)
{
    return (int)low_mask(type->bits - type->digits - 1);
}

double real_from_bits(const struct real_type *type, uint64_t bits)
{
    union real real = {bits};

    return type->bits == 16 ? real.as_half : type->bits == 32 ? real.as_float : real.as_double;
}

uint64_t real_to_bits(const struct real_type *type, double value)
{
    union real real = {0};

    if (type->bits == 16)
        real.as_half = (_Float16)value;
    else if (type->bits == 32)
        real.as_float = (float)value;
    else
        real.as_double = value;
    return real.bits & low_mask(type->bits);
}

static long last_place(const struct real_type *type, mpfr_srcptr value)
{
    return MAX(mpfr_get_exp(value) - 1, 1 - real_max_exponent(type)) - (type->digits - 1);
}

static double largest_real(const struct real_type *type)
{
    return real_from_bits(type, real_to_bits(type, INFINITY) - 1);
}

double real_round(const struct real_type *type, mpfr_srcptr value, mpfr_rnd_t mode)
{
    if (!mpfr_regular_p(value))
        return mpfr_get_d(value, mode);

    mpfr_t units;
    long place = last_place(type, value);

    mpfr_init2(units, mpfr_get_prec(value));
    mpfr_mul_2si(units, value, -place, mode);
    mpfr_rint(units, units, mode);
    mpfr_mul_2si(units, units, place, mode);
    double rounded = mpfr_get_d(units, MPFR_RNDN);
    mpfr_clear(units);

    bool toward_zero = mode == MPFR_RNDZ || mode == (rounded > 0 ? MPFR_RNDD : MPFR_RNDU);
    if (fabs(rounded) > largest_real(type))
        return copysign(toward_zero ? largest_real(type) : INFINITY, rounded);
    return rounded;
}

double real_ulp_error(const struct real_type *type, double value, mpfr_srcptr exact)
{
    double nearest = real_round(type, exact, MPFR_RNDN);

    if (isnan(value) || isnan(nearest))
        return isnan(value) && isnan(nearest) ? 0 : INFINITY;
    if (signbit(value) != signbit(nearest) && (value == 0 || nearest == 0))
        return INFINITY;
    if (!mpfr_regular_p(exact) || (isinf(value) && isinf(nearest)))
        return value == nearest ? 0 : INFINITY;

    /* An infinity stands for the power of two that ends the range. */
    MPFR_DECL_INIT(error, 64);
    if (isinf(value))
        mpfr_set_si_2exp(error, value > 0 ? 1 : -1, real_max_exponent(type) + 1, MPFR_RNDN);
    else
        mpfr_set_d(error, value, MPFR_RNDN);
    mpfr_sub(error, error, exact, MPFR_RNDN);
    mpfr_mul_2si(error, error, -last_place(type, exact), MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

double special_real(const struct real_type *type, unsigned index)
{
    double epsilon = ldexp(1, 1 - type->digits), min_normal = ldexp(1, 1 - real_max_exponent(type));
    const double magnitudes[SPECIAL_REAL_COUNT / 2] = {
        0,
        INFINITY,
        NAN,
        1,
        2,
        3,
        0.5,
        1.5,
        1 + epsilon,
        1 - epsilon / 2,
        0.5 - epsilon / 4,
        1 / epsilon + 1,
        largest_real(type),
        min_normal,
        min_normal * (1 - epsilon),
        min_normal * epsilon,
    };

    return index % 2 ? -magnitudes[index / 2] : magnitudes[index / 2];
}
