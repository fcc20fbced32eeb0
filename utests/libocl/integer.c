/* The integer functions and 64-bit division, against 128-bit arithmetic. */
#include <inttypes.h>
#include <stdlib.h>

#include "utests/libocl/integers.h"
#include "utests/test.h"

static wide_int high_product(const struct integer_type *type, wide_int x, wide_int y)
{
    return type->is_signed ? x * y >> type->bits : (wide_int)((unsigned __int128)x * y >> type->bits);
}

static wide_int saturated_mad(const struct integer_type *type, wide_int x, wide_int y, wide_int z)
{
    wide_int sum;

    /* Only ulongs can overflow 128 signed bits. */
    if (__builtin_mul_overflow(x, y, &sum) || __builtin_add_overflow(sum, z, &sum))
        return UINT64_MAX;
    return saturate(type, sum);
}

static uint64_t reversed(const struct integer_type *type, wide_int x)
{
    uint64_t result = 0;

    for (int i = 0; i < type->bits; i++)
        result = result << 1 | (x >> i & 1);
    return result;
}

/* Any two operands name a bit field, which may be empty or fill its type. */
#define COUNT_TEXT "(uchar)y % (8 * sizeof(T) + 1)"
#define FIELD_TEXT "(uchar)z % (8 * sizeof(T) + 1 - " COUNT_TEXT "), " COUNT_TEXT
#define COUNT ((uint8_t)y % (type->bits + 1))
#define OFFSET ((uint8_t)z % (type->bits + 1 - COUNT))
#define FIELD ((((wide_int)1 << COUNT) - 1) << OFFSET)

#define UNSIGNED(x) ((uint64_t)(x) & low_mask(type->bits))

/* X(name, OpenCL C, C) */
#define FUNCTIONS(X)                                                                                        \
    X(abs, "abs(x)", x < 0 ? -x : x)                                                                        \
    X(abs_diff, "abs_diff(x, y)", x < y ? y - x : x - y)                                                    \
    X(add_sat, "add_sat(x, y)", saturate(type, x + y))                                                      \
    X(sub_sat, "sub_sat(x, y)", saturate(type, x - y))                                                      \
    X(hadd, "hadd(x, y)", (x + y) >> 1)                                                                     \
    X(rhadd, "rhadd(x, y)", (x + y + 1) >> 1)                                                               \
    X(clamp, "clamp(x, min(y, z), max(y, z))", MIN(MAX(x, MIN(y, z)), MAX(y, z)))                           \
    X(clz, "clz(x)", x ? type->bits - 1 - (int)log2_floor(UNSIGNED(x)) : type->bits)                        \
    X(popcount, "popcount(x)", __builtin_popcountll(UNSIGNED(x)))                                           \
    X(mad_hi, "mad_hi(x, y, z)", high_product(type, x, y) + z)                                              \
    X(mad_sat, "mad_sat(x, y, z)", saturated_mad(type, x, y, z))                                            \
    X(rotate, "rotate(x, y)",                                                                               \
      ((unsigned __int128)UNSIGNED(x) << type->bits | UNSIGNED(x)) << (y & (type->bits - 1)) >> type->bits) \
    X(reverse, "bit_reverse(x)", reversed(type, x))                                                         \
    X(insert, "bitfield_insert(x, y, " FIELD_TEXT ")",                                                      \
      (x & ~FIELD) | ((unsigned __int128)y << OFFSET & FIELD))                                              \
    X(extract, "bitfield_extract_unsigned(x, " FIELD_TEXT ")", (x & FIELD) >> OFFSET)                       \
    X(extract_signed, "bitfield_extract_signed(x, " FIELD_TEXT ")",                                         \
      COUNT ? sign_extend(x >> OFFSET, COUNT) : 0)                                                          \
    X(divide, "y == 0 || y == -1L ? 0 : x / y", y == 0 || (uint64_t)y == UINT64_MAX ? 0 : x / y)            \
    X(modulo, "y == 0 || y == -1L ? 0 : x % y", y == 0 || (uint64_t)y == UINT64_MAX ? 0 : x % y)

#define REFERENCE(name, text, value)                                                                  \
    static uint64_t exact_##name(const struct integer_type *type, wide_int x, wide_int y, wide_int z) \
    {                                                                                                 \
        (void)y, (void)z;                                                                             \
        return UNSIGNED(value);                                                                       \
    }
FUNCTIONS(REFERENCE)

static const struct {
    const char *text;
    uint64_t (*exact)(const struct integer_type *type, wide_int x, wide_int y, wide_int z);
} functions[] = {
#define ROW(name, text, value) {text, exact_##name},
    FUNCTIONS(ROW)};

LOOP_TEST(integer_functions_are_exact, ARRAY_SIZE(functions))
{
    size_t count = random_sample_count();
    struct sample *samples = calloc(count, sizeof(*samples));

    for (const struct integer_type *type = integer_types; type < integer_types + ARRAY_SIZE(integer_types);
         type++) {
        for (size_t i = 0; i < count; i++)
            samples[i] = (struct sample){.x = random_integer(), .y = random_integer(), .z = random_integer()};
        evaluate(&(struct expression){functions[_i].text, type->name, type->name, NULL}, samples, count);
        for (const struct sample *s = samples; s < samples + count; s++) {
            uint64_t exact =
                functions[_i].exact(type, integer_from_bits(type, s->x), integer_from_bits(type, s->y),
                                    integer_from_bits(type, s->z));

            if (s->result != exact)
                ck_abort_msg("%s %s of %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " is %#" PRIx64
                             ", not %#" PRIx64,
                             type->name, functions[_i].text, s->x, s->y, s->z, s->result, exact);
        }
    }
    free(samples);
}
