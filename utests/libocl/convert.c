/* Conversions between all types, in every rounding mode, against MPFR. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "utests/gpu.h"
#include "utests/libocl/integers.h"
#include "utests/libocl/reals.h"
#include "utests/test.h"

#define TYPE_COUNT (ARRAY_SIZE(integer_types) + REAL_TYPE_COUNT)

/* One of the pointers is set. */
struct type {
    const char *name;
    const struct integer_type *integer;
    const struct real_type *real;
};

/* The operand n picks one of these, or the default, so that one kernel serves a pair of types. */
static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

static struct type type_at(size_t index)
{
    if (index < REAL_TYPE_COUNT)
        return (struct type){real_types[index].name, NULL, &real_types[index]};
    return (struct type){integer_types[index - REAL_TYPE_COUNT].name, &integer_types[index - REAL_TYPE_COUNT],
                         NULL};
}

static uint64_t random_operand(struct type type)
{
    if (type.integer)
        return random_integer();

    const struct real_type *narrower = &real_types[random_bits() % (type.real - real_types + 1)];
    uint64_t bits = random_bits();
    double tie = real_from_bits(narrower, bits) / 2 + real_from_bits(narrower, bits + 1) / 2;

    switch (random_bits() % 4) {
    case 0:
        return real_to_bits(type.real, special_real(narrower, bits % SPECIAL_REAL_COUNT));
    case 1:
        return real_to_bits(type.real, tie) + random_bits() % 3 - 1;
    case 2:
        return real_to_bits(type.real, ldexp((int64_t)random_integer(), -(int)(bits % 2)));
    default:
        return bits;
    }
}

static uint64_t exact_conversion(struct type from, struct type to, const struct sample *sample)
{
    MPFR_DECL_INIT(value, 64);
    mpfr_rnd_t mode = sample->y < ARRAY_SIZE(modes) ? modes[sample->y] : to.real ? MPFR_RNDN : MPFR_RNDZ;

    if (from.real)
        mpfr_set_d(value, real_from_bits(from.real, sample->x), mode);
    else
        mpfr_set_ld(value, integer_from_bits(from.integer, sample->x), mode);
    if (to.real)
        return real_to_bits(to.real, real_round(to.real, value, mode));

    wide_int whole =
        mpfr_sgn(value) < 0 ? (wide_int)mpfr_get_si(value, mode) : (wide_int)mpfr_get_ui(value, mode);
    return saturate(to.integer, whole) & low_mask(to.integer->bits);
}

static bool are_nans(struct type type, uint64_t a, uint64_t b)
{
    return type.real && isnan(real_from_bits(type.real, a)) && isnan(real_from_bits(type.real, b));
}

static bool may_be_flushed(struct type type, uint64_t bits)
{
    return type.real == &real_types[FLOAT] && !keeps_denormals() &&
           fpclassify((float)real_from_bits(type.real, bits)) == FP_SUBNORMAL;
}

static bool is_offered(struct type type)
{
    return type.real != &real_types[HALF] || gpu_has("cl_khr_fp16");
}

static void check_conversion(struct type from, struct type to, struct sample *samples, size_t count)
{
    char text[256];

    snprintf(text, sizeof(text),
             "n == 0 ? convert_%1$s%2$s_rte(x) : n == 1 ? convert_%1$s%2$s_rtz(x) : n == 2 ? "
             "convert_%1$s%2$s_rtp(x) : n == 3 ? convert_%1$s%2$s_rtn(x) : convert_%1$s%2$s(x)",
             to.name, to.real ? "" : "_sat");
    for (size_t i = 0; i < count; i++)
        samples[i] = (struct sample){.x = random_operand(from), .y = i % (ARRAY_SIZE(modes) + 1)};
    evaluate(&(struct expression){text, from.name, to.name, NULL}, samples, count);
    for (const struct sample *s = samples; s < samples + count; s++) {
        uint64_t exact = exact_conversion(from, to, s);

        if (may_be_flushed(from, s->x) || may_be_flushed(to, exact))
            continue;
        if (s->result != exact && !are_nans(to, s->result, exact))
            ck_abort_msg("%s %#" PRIx64 " to %s in mode %d is %#" PRIx64 ", not %#" PRIx64, from.name, s->x,
                         to.name, (int)s->y, s->result, exact);
    }
}

LOOP_TEST(conversions_round_and_saturate, TYPE_COUNT)
{
    if (!is_offered(type_at(_i)))
        skip_test("the device lacks halves");

    size_t count = 4 * random_sample_count();
    struct sample *samples = calloc(count, sizeof(*samples));

    for (size_t from = 0; from < TYPE_COUNT; from++)
        if (is_offered(type_at(from)))
            check_conversion(type_at(from), type_at(_i), samples, count);
    free(samples);
    mpfr_free_cache();
}
