#include "utests/passes/harness.h"

static uint32_t private_bytes(const char *options)
{
    const struct outcome *outcome =
        compile("kernel void k(global float *p, global int *bin, int n) { Q float sum[N] = {0};"
                "    for (int i = 0; i < n; i++) sum[bin[i]] += p[i];"
                "    p[0] = sum[0]; p[1] = sum[N - 1]; }",
                options);

    ck_assert(outcome->ok);
    return outcome->program.kernels->private_bytes;
}

TEST(a_short_array_becomes_registers)
{
    ck_assert_uint_eq(private_bytes("-DN=4 -DQ="), 0);
}

TEST(a_long_or_volatile_one_stays_in_memory)
{
    ck_assert_uint_eq(private_bytes("-DN=30 -DQ="), 120);
    ck_assert_uint_eq(private_bytes("-DN=4 -DQ=volatile"), 16);
}

TEST(values_stay_the_same)
{
    expect_same_values(
        PASSES(select_array_elements),
        "%t = alloca [2 x [2 x {i16, i16}]]\n store <2 x i64> <i64 81985529216486895, i64 -77>, ptr %t\n"
        "%i = and i64 %a, 1\n %j = and i64 %b, 1\n %k = sub i64 %j, 1\n %v = trunc i64 %a to i16\n"
        "%p = getelementptr [2 x {i16, i16}], ptr %t, i64 %i, i64 %j, i32 1\n store i16 %v, ptr %p\n"
        "%last = getelementptr i8, ptr %t, i64 14\n %q = getelementptr i32, ptr %last, i64 %k\n"
        "%w = load i16, ptr %q\n %r = zext i16 %w to i64");
    expect_no_text("%p");
}
