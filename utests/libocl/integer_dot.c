/* cl_khr_integer_dot_product, against sums of bytes on the host. */
#include <inttypes.h>
#include <stdlib.h>

#include "utests/libocl/integers.h"
#include "utests/test.h"

static const struct product {
    const char *text;
    bool first_is_signed, second_is_signed, accumulates;
} products[] = {
    {"dot(as_uchar4(x), as_uchar4(y))", false, false, false},
    {"dot(as_char4(x), as_char4(y))", true, true, false},
    {"dot(as_uchar4(x), as_char4(y))", false, true, false},
    {"dot(as_char4(x), as_uchar4(y))", true, false, false},
    {"dot_4x8packed_uu_uint(x, y)", false, false, false},
    {"dot_4x8packed_ss_int(x, y)", true, true, false},
    {"dot_4x8packed_us_int(x, y)", false, true, false},
    {"dot_4x8packed_su_int(x, y)", true, false, false},
    {"dot_acc_sat(as_uchar4(x), as_uchar4(y), z)", false, false, true},
    {"dot_acc_sat(as_char4(x), as_char4(y), z)", true, true, true},
    {"dot_acc_sat(as_uchar4(x), as_char4(y), z)", false, true, true},
    {"dot_acc_sat(as_char4(x), as_uchar4(y), z)", true, false, true},
    {"dot_acc_sat_4x8packed_uu_uint(x, y, z)", false, false, true},
    {"dot_acc_sat_4x8packed_ss_int(x, y, z)", true, true, true},
    {"dot_acc_sat_4x8packed_us_int(x, y, z)", false, true, true},
    {"dot_acc_sat_4x8packed_su_int(x, y, z)", true, false, true},
};

static uint32_t exact_product(const struct product *product, const struct sample *sample)
{
    struct integer_type first = {.bits = 8, .is_signed = product->first_is_signed};
    struct integer_type second = {.bits = 8, .is_signed = product->second_is_signed};
    struct integer_type result = {.bits = 32, .is_signed = first.is_signed || second.is_signed};
    wide_int sum = product->accumulates ? integer_from_bits(&result, sample->z) : 0;

    for (int shift = 0; shift < 32; shift += 8)
        sum += integer_from_bits(&first, sample->x >> shift) * integer_from_bits(&second, sample->y >> shift);
    return saturate(&result, sum);
}

LOOP_TEST(integer_dot_products_are_exact, ARRAY_SIZE(products))
{
    size_t count = random_sample_count();
    struct sample *samples = calloc(count, sizeof(*samples));

    for (size_t i = 0; i < count; i++)
        samples[i] = (struct sample){.x = random_bits(), .y = random_integer(), .z = random_integer()};
    evaluate(&(struct expression){products[_i].text, "uint", "uint", NULL}, samples, count);
    for (const struct sample *s = samples; s < samples + count; s++) {
        if (s->result != exact_product(&products[_i], s))
            ck_abort_msg("%s of %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " is %#" PRIx64, products[_i].text,
                         s->x, s->y, s->z, s->result);
    }
    free(samples);
}
