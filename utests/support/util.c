#include "support/util.h"

#include "utests/test.h"

TEST(rounding_leaves_multiples_alone)
{
    ck_assert_uint_eq(div_round_up(0, 3), 0);
    ck_assert_uint_eq(div_round_up(6, 3), 2);
    ck_assert_uint_eq(div_round_up(7, 3), 3);
    ck_assert_uint_eq(align_up(64, 64), 64);
    ck_assert_uint_eq(align_up(UINT32_MAX, 64), UINT64_C(1) << 32);
}

TEST(bit_arithmetic_holds_at_each_width)
{
    ck_assert(!is_pow2(0) && is_pow2(1));
    ck_assert_uint_eq(log2_ceil(1), 0);
    ck_assert_uint_eq(low_mask(0), 0);
    for (unsigned bits = 2; bits <= 64; bits++) {
        uint64_t top = UINT64_C(1) << (bits - 1);

        ck_assert(is_pow2(top) && !is_pow2(top + 1));
        ck_assert_uint_eq(low_mask(bits), top | (top - 1));
        ck_assert_uint_eq(log2_floor(low_mask(bits)), bits - 1);
        ck_assert_uint_eq(log2_ceil(top), bits - 1);
        ck_assert_uint_eq(log2_ceil(top + 1), bits);
        ck_assert_uint_eq(sign_extend(top, bits), -top);
        ck_assert_uint_eq(sign_extend(~top, bits), top - 1);
    }
}
