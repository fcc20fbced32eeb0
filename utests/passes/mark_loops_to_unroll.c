#include "utests/passes/harness.h"

static uint32_t private_bytes(const char *options)
{
    const struct outcome *outcome =
        compile("kernel void k(global float *p, int n) { float a[N];\n"
                "    HINT for (int i = 0; i < N; i++) a[i] = p[i] * p[i + n] + n;\n"
                "    for (int i = 0; i < N; i++) p[i * n] = a[N - 1 - i] / a[i]; }",
                options);

    ck_assert(outcome->ok);
    return outcome->program.kernels->private_bytes;
}

TEST(a_small_array_becomes_registers)
{
    ck_assert_uint_eq(private_bytes("-DN=64 -DHINT="), 0);
}

TEST(a_large_array_stays_in_memory)
{
    ck_assert_uint_eq(private_bytes("-DN=1000 -DHINT="), 4000);
}

TEST(the_program_may_forbid_it)
{
    ck_assert_uint_eq(private_bytes("-DN=64 -DHINT=__attribute__((opencl_unroll_hint(1)))"), 256);
}

TEST(nested_loops_and_moving_pointers_unroll)
{
    const struct outcome *outcome =
        compile("kernel void k(global float *p, int n) { float a[8][8], *next = a[0], sum = 0;"
                "    for (int i = 0; i < 64; i++) *next++ = p[i * n] / n;"
                "    for (int i = 0; i < 8; i++) for (int j = 0; j <= i; j++) sum += a[i][j] / a[j][i];"
                "    *p = sum; }",
                NULL);

    expect_no_text("phi");
    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 0);
}

TEST(a_loop_over_a_buffer_stays)
{
    compile("kernel void k(global float *p, int n) { for (int i = 0; i < 64; i++) p[i * n] /= p[i]; }", NULL);
    expect_count("fdiv", 1);
}

TEST(a_long_loop_over_a_small_array_stays)
{
    compile("kernel void k(global float *p, int n) { float a[64] = {0};"
            "    for (int i = 0; i < 200000; i++) a[i & 63] /= p[i]; *p = a[n]; }",
            NULL);
    expect_count("fdiv", 1);
}
