#include "utests/passes/harness.h"

TEST(a_file_with_no_kernel_is_an_empty_program)
{
    const struct outcome *outcome = compile("constant int unused = 1; int f(int x) { return x; }", NULL);

    expect_no_text("define");
    ck_assert_uint_eq(outcome->program.kernel_count, 0);
    ck_assert_uint_eq(outcome->program.data_size, 0);
}

TEST(kernels_may_call_kernels)
{
    compile("typedef struct { int a, b; } pair;"
            "kernel void inner(global int *p, pair x) { *p = x.b; }"
            "kernel void outer(global int *p) { inner(p + 1, (pair){1, 42}); }",
            NULL);
    expect_count("define ", 2);
    expect_text("store i32 42");
}

TEST(three_words_can_be_read_as_a_vector)
{
    compile("typedef struct { int x, y, z; } triple;"
            "kernel void k(global triple *in, global int3 *out) {"
            "    union { triple t; int3 v; } u; u.t = *in; *out = u.v * 2; }",
            NULL);
    expect_text("load <3 x i32>");
}

TEST(fast_math_flags_reach_the_end)
{
    compile("kernel void k(global float2 *p) { *p = *p * p[1]; }", "-cl-fast-relaxed-math");
    expect_count("fmul fast float", 2);
}
