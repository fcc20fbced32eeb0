/* Each math function against MPFR, within the bound of the OpenCL C specification. With CRULLER_TEST_SAMPLES
 * set, the worst errors are printed. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/util.h"
#include "utests/gpu.h"
#include "utests/libocl/evaluate.h"
#include "utests/libocl/reals.h"
#include "utests/libocl/references.h"
#include "utests/test.h"

#define EXACT 0     /* Correctly rounded. */
#define ABSENT (-1) /* The type has no such function. */
#define ALL_EXACT {EXACT, EXACT, EXACT}
#define HALF_PRECISION {ABSENT, 8192, ABSENT}
#define REFERENCE_BITS 128
#define ROUNDED "-cl-fp32-correctly-rounded-divide-sqrt"
#define FLUSH "-cl-denorms-are-zero"

enum operands {
    ANY,
    ANGLE,       /* Often near a multiple of pi/2. */
    POSITIVE,    /* Nothing is promised below zero. */
    POWER,       /* y often keeps x^y in range. */
    WHOLE_POWER, /* The same, and y is an int. */
    WHOLE,       /* y is an int. */
    TINY_RATIO,  /* x / y is often denormal. */
};

static const struct function {
    const char *text;
    double ulps[REAL_TYPE_COUNT];
    unary_reference *unary;
    binary_reference *binary;
    enum operands operands;
    const char *options;
} functions[] = {
#define UNARY(expression, reference, ...) {expression, .unary = reference, .ulps = __VA_ARGS__}
#define BINARY(expression, reference, ...) {expression, .binary = reference, .ulps = __VA_ARGS__}
    UNARY("acos(x)", mpfr_acos, {2, 4, 4}),
    UNARY("acosh(x)", mpfr_acosh, {2, 4, 4}),
    UNARY("acospi(x)", mpfr_acospi, {2, 5, 5}),
    UNARY("asin(x)", mpfr_asin, {2, 4, 4}),
    UNARY("asinh(x)", mpfr_asinh, {2, 4, 4}),
    UNARY("asinpi(x)", mpfr_asinpi, {2, 5, 5}),
    UNARY("atan(x)", mpfr_atan, {2, 5, 5}),
    UNARY("atanh(x)", mpfr_atanh, {2, 5, 5}),
    UNARY("atanpi(x)", mpfr_atanpi, {2, 5, 5}),
    BINARY("atan2(x, y)", mpfr_atan2, {2, 6, 6}),
    BINARY("atan2pi(x, y)", mpfr_atan2pi, {2, 6, 6}),
    UNARY("cbrt(x)", mpfr_cbrt, {2, 2, 2}),
    UNARY("cos(x)", mpfr_cos, {2, 4, 4}, .operands = ANGLE),
    UNARY("cosh(x)", mpfr_cosh, {2, 4, 4}),
    UNARY("cospi(x)", mpfr_cospi, {2, 4, 4}),
    UNARY("degrees(x)", exact_degrees, {2, 2, 2}),
    UNARY("erf(x)", mpfr_erf, {4, 16, 16}),
    UNARY("erfc(x)", mpfr_erfc, {4, 16, 16}),
    UNARY("exp(x)", mpfr_exp, {2, 3, 3}),
    UNARY("exp2(x)", mpfr_exp2, {2, 3, 3}),
    UNARY("exp10(x)", mpfr_exp10, {2, 3, 3}),
    UNARY("expm1(x)", mpfr_expm1, {2, 3, 3}),
    BINARY("hypot(x, y)", mpfr_hypot, {2, 4, 4}),
    UNARY("lgamma(x)", exact_lgamma, {2, 32, 32}, .operands = POSITIVE), /* The bound is our own. */
    UNARY("log(x)", mpfr_log, {2, 3, 3}),
    UNARY("log2(x)", mpfr_log2, {2, 3, 3}),
    UNARY("log10(x)", mpfr_log10, {2, 3, 3}),
    UNARY("log1p(x)", mpfr_log1p, {2, 2, 2}),
    BINARY("pow(x, y)", mpfr_pow, {4, 16, 16}, .operands = POWER),
    BINARY("pown(x, n)", mpfr_pow, {4, 16, 16}, .operands = WHOLE_POWER),
    BINARY("powr(x, y)", exact_powr, {4, 16, 16}, .operands = POWER),
    UNARY("radians(x)", exact_radians, {2, 2, 2}),
    BINARY("rootn(x, n)", exact_rootn, {4, 16, 16}, .operands = WHOLE),
    UNARY("rsqrt(x)", exact_rsqrt, {1, 2, 2}),
    UNARY("sin(x)", mpfr_sin, {2, 4, 4}, .operands = ANGLE),
    UNARY("sincos(x, &t)", mpfr_sin, {2, 4, 4}, .operands = ANGLE),
    UNARY("sincos(x, &t), t", mpfr_cos, {2, 4, 4}, .operands = ANGLE),
    UNARY("sinh(x)", mpfr_sinh, {2, 4, 4}),
    UNARY("sinpi(x)", mpfr_sinpi, {2, 4, 4}),
    UNARY("sqrt(x)", mpfr_sqrt, {EXACT, 3, EXACT}),
    UNARY("tan(x)", mpfr_tan, {2, 5, 5}, .operands = ANGLE),
    UNARY("tanh(x)", mpfr_tanh, {2, 5, 5}),
    UNARY("tanpi(x)", mpfr_tanpi, {2, 6, 6}),
    UNARY("tgamma(x)", mpfr_gamma, {4, 16, 16}),
    BINARY("x / y", mpfr_div, {EXACT, 2.5, EXACT}, .operands = TINY_RATIO),
    UNARY("1 / x", exact_recip, {EXACT, 2.5, EXACT}),

    BINARY("x / y", mpfr_div, {ABSENT, EXACT, ABSENT}, .operands = TINY_RATIO, .options = ROUNDED),
    UNARY("sqrt(x)", mpfr_sqrt, {ABSENT, EXACT, ABSENT}, .options = ROUNDED),
    UNARY("ceil(x)", mpfr_rint_ceil, ALL_EXACT),
    UNARY("floor(x)", mpfr_rint_floor, ALL_EXACT),
    UNARY("rint(x)", mpfr_rint, ALL_EXACT),
    UNARY("round(x)", mpfr_rint_round, ALL_EXACT),
    UNARY("trunc(x)", mpfr_rint_trunc, ALL_EXACT),
    UNARY("modf(x, &t)", exact_modf, ALL_EXACT),
    UNARY("modf(x, &t), t", mpfr_rint_trunc, ALL_EXACT),
    UNARY("fract(x, &t), t", mpfr_rint_floor, ALL_EXACT),
    UNARY("frexp(x, &i)", exact_frexp, ALL_EXACT),
    UNARY("frexp(x, &i), i", exact_frexp_exponent, ALL_EXACT),
    UNARY("lgamma_r(x, &i), i", exact_gamma_sign, ALL_EXACT),
    UNARY("logb(x)", exact_logb, ALL_EXACT),
    UNARY("sign(x)", exact_sign, ALL_EXACT),
    BINARY("ldexp(x, n)", exact_ldexp, ALL_EXACT, .operands = WHOLE),
    BINARY("fdim(x, y)", mpfr_dim, ALL_EXACT),
    BINARY("fmod(x, y)", mpfr_fmod, ALL_EXACT),
    BINARY("remainder(x, y)", mpfr_remainder, ALL_EXACT),
    BINARY("remquo(x, y, &i), i", exact_remquo_quotient, ALL_EXACT),

    UNARY("half_cos(x)", mpfr_cos, HALF_PRECISION, .operands = ANGLE),
    UNARY("half_sin(x)", mpfr_sin, HALF_PRECISION, .operands = ANGLE),
    UNARY("half_tan(x)", mpfr_tan, HALF_PRECISION, .operands = ANGLE),
    UNARY("half_exp(x)", mpfr_exp, HALF_PRECISION),
    UNARY("half_exp2(x)", mpfr_exp2, HALF_PRECISION),
    UNARY("half_exp10(x)", mpfr_exp10, HALF_PRECISION),
    UNARY("half_log(x)", mpfr_log, HALF_PRECISION),
    UNARY("half_log2(x)", mpfr_log2, HALF_PRECISION),
    UNARY("half_log10(x)", mpfr_log10, HALF_PRECISION),
    UNARY("half_recip(x)", exact_recip, HALF_PRECISION),
    UNARY("half_rsqrt(x)", exact_rsqrt, HALF_PRECISION),
    UNARY("half_sqrt(x)", mpfr_sqrt, HALF_PRECISION),
    BINARY("half_divide(x, y)", mpfr_div, HALF_PRECISION),
    BINARY("half_powr(x, y)", exact_powr, HALF_PRECISION, .operands = POWER),
};

static double random_between(double low, double high)
{
    return low + (high - low) * ldexp(random_bits() >> 11, -53);
}

static double random_real(const struct real_type *type)
{
    double sign = random_bits() & 1 ? -1 : 1;

    switch (random_bits() % 5) {
    case 0:
        return real_from_bits(type, random_bits());
    case 1:
        return random_between(-2, 2);
    case 2:
        return sign * (1 + random_between(-1, 1) * exp2(random_between(-type->digits, 0)));
    case 3:
        return sign * exp2(random_between(-type->digits, type->digits));
    default:
        return sign * exp2(random_between(-1, log2(real_max_exponent(type) + type->digits)));
    }
}

static bool takes_int(const struct function *function)
{
    return function->operands == WHOLE || function->operands == WHOLE_POWER;
}

static struct sample make_sample(const struct function *function, const struct real_type *type, double x,
                                 double y)
{
    uint32_t whole = isnan(y) ? 0 : (int32_t)fmin(fmax(y, INT_MIN), INT_MAX);

    return (struct sample){.x = real_to_bits(type, function->operands == POSITIVE ? fabs(x) : x),
                           .y = takes_int(function) ? whole : real_to_bits(type, y)};
}

static struct sample random_sample(const struct function *function, const struct real_type *type)
{
    double x = random_real(type), y = random_real(type);
    int max_exponent = real_max_exponent(type);

    if (random_bits() & 1) {
        if (function->operands == ANGLE)
            x = rint(x) * M_PI_2;
        if (function->operands == POWER || function->operands == WHOLE_POWER)
            y = random_between(-max_exponent - type->digits, max_exponent + 1) / log2(fabs(x));
        if (function->operands == TINY_RATIO)
            x = ldexp(random_between(0, 1) * y, -max_exponent + 2);
    }
    return make_sample(function, type, x, y);
}

/* Where an operand is zero or infinite, a result that can be exact must be. */
static bool is_edge(double x)
{
    return x == 0 || isinf(x);
}

/* Denormal operands, and results within their error of a denormal, may then be taken for zero. */
static bool flushes(const struct function *function, const struct real_type *type)
{
    if (type == &real_types[FLOAT] && !keeps_denormals())
        return true;
    return function->options && strcmp(function->options, FLUSH) == 0;
}

static bool is_tiny_float(double x)
{
    return x != 0 && fabs(x) < 2 * FLT_MIN;
}

static double error_of(const struct function *function, const struct real_type *type,
                       const struct sample *sample)
{
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(exact, REFERENCE_BITS);
    double first = real_from_bits(type, sample->x), result = real_from_bits(type, sample->result);
    double second = takes_int(function) ? (int32_t)sample->y : real_from_bits(type, sample->y);

    mpfr_set_d(x, first, MPFR_RNDN);
    mpfr_set_d(y, second, MPFR_RNDN);

    bool inexact =
        function->unary ? function->unary(exact, x, MPFR_RNDN) : function->binary(exact, x, y, MPFR_RNDN);
    if (flushes(function, type) &&
        (is_tiny_float(first) || is_tiny_float(second) || is_tiny_float(mpfr_get_d(exact, MPFR_RNDA))))
        return 0;

    bool on_edge = is_edge(first) || (function->binary && is_edge(second));
    double nearest = real_round(type, exact, MPFR_RNDN);
    double error = real_ulp_error(type, result, exact);

    if (function->ulps[type - real_types] == EXACT ||
        (on_edge && !inexact && mpfr_cmp_d(exact, nearest) == 0))
        return isinf(error) || (!isnan(result) && result != nearest) ? INFINITY : 0;
    return error;
}

static void check_function(const struct function *function, const struct real_type *type)
{
    size_t specials = function->unary ? SPECIAL_REAL_COUNT : SPECIAL_REAL_COUNT * SPECIAL_REAL_COUNT;
    size_t count = specials + random_sample_count();
    struct sample *samples = calloc(count, sizeof(*samples));
    struct sample worst = {0};
    double worst_error = 0;

    for (size_t i = 0; i < count; i++) {
        samples[i] = i >= specials ? random_sample(function, type)
                                   : make_sample(function, type, special_real(type, i % SPECIAL_REAL_COUNT),
                                                 special_real(type, i / SPECIAL_REAL_COUNT));
    }
    evaluate(&(struct expression){function->text, type->name, type->name, function->options}, samples, count);
    for (size_t i = 0; i < count; i++) {
        double error = error_of(function, type, &samples[i]);

        if (error > worst_error) {
            worst_error = error;
            worst = samples[i];
        }
    }
    free(samples);
    mpfr_free_cache();
    if (getenv("CRULLER_TEST_SAMPLES"))
        printf("%-20s %-6s %.2f\n", function->text, type->name, worst_error);
    ck_assert_msg(worst_error <= function->ulps[type - real_types],
                  "%s %s is off by %.2f ulp: x %a, y %a, n %d give %a", type->name, function->text,
                  worst_error, real_from_bits(type, worst.x), real_from_bits(type, worst.y), (int32_t)worst.y,
                  real_from_bits(type, worst.result));
}

LOOP_TEST(math_is_within_its_bound, ARRAY_SIZE(functions))
{
    for (int type = 0; type < REAL_TYPE_COUNT; type++) {
        if (functions[_i].ulps[type] != ABSENT && (type != HALF || gpu_has("cl_khr_fp16")))
            check_function(&functions[_i], &real_types[type]);
    }
}

/* No algorithm may lean on a denormal in its working. */
LOOP_TEST(float_math_needs_no_denormals, ARRAY_SIZE(functions))
{
    struct function function = functions[_i];

    function.options = function.options ? function.options : FLUSH;
    check_function(&function, &real_types[FLOAT]);
}

/* The bound would allow it, but programs take the root of 1 - sin^2. */
LOOP_TEST(sine_never_exceeds_one, 2)
{
    enum { COUNT = 8192 };
    const struct real_type *type = &real_types[FLOAT + _i];
    static struct sample samples[COUNT];

    for (int i = 0; i < COUNT; i++)
        samples[i].x = real_to_bits(type, M_PI_2 + ldexp(i - COUNT / 2.0, -11 - type->digits / 2));
    evaluate(&(struct expression){"sin(x)", type->name, type->name, NULL}, samples, COUNT);
    for (int i = 0; i < COUNT; i++)
        ck_assert_double_le(real_from_bits(type, samples[i].result), 1);
}

/* Just above a power of four and just below, a root lies nearest to half way between two numbers. */
LOOP_TEST(roots_near_a_tie_are_rounded_correctly, 2)
{
    enum { COUNT = 512 };
    const struct real_type *type = &real_types[FLOAT + _i];
    static struct sample samples[COUNT];

    for (int i = 0; i < COUNT; i++)
        samples[i].x = real_to_bits(type, 4) + i - COUNT / 2;
    evaluate(&(struct expression){"sqrt(x)", type->name, type->name, ROUNDED}, samples, COUNT);
    for (int i = 0; i < COUNT; i++) {
        double x = real_from_bits(type, samples[i].x);

        ck_assert_uint_eq(samples[i].result, real_to_bits(type, _i ? sqrt(x) : (double)sqrtf((float)x)));
    }
}

LOOP_TEST(half_turns_reach_one, 2)
{
    const struct real_type *type = &real_types[FLOAT + _i];
    struct sample sample = {.x = real_to_bits(type, 2.5)};

    evaluate(&(struct expression){"sinpi(x) * cospi(2 * x)", type->name, type->name, NULL}, &sample, 1);
    ck_assert_double_eq(real_from_bits(type, sample.result), -1);
}
