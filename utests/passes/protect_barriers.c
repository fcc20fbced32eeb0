#include "utests/passes/harness.h"

#define READ_TWICE(between)                                                                          \
    "kernel void k(global int *restrict p, global int *restrict q) { int x = *p; q[1] = x; " between \
    " *q = *p; }"

TEST(a_restrict_pointer_is_read_again_after_a_barrier)
{
    compile(READ_TWICE("barrier(CLK_GLOBAL_MEM_FENCE);"), NULL);
    expect_count("load ", 2);
    expect_count("noalias", 2);
}

TEST(without_a_barrier_it_is_read_once)
{
    compile(READ_TWICE(""), NULL);
    expect_count("load ", 1);
}

TEST(nor_does_a_helper_carry_values_across)
{
    compile("int f(local int *restrict p) { int x = *p; barrier(CLK_LOCAL_MEM_FENCE); return x + *p; }"
            "kernel void k(global int *out, local int *p) { *out = f(p); }",
            NULL);
    expect_count("load ", 2);
}

TEST(a_barrier_between_two_equal_tests_is_not_duplicated)
{
    compile("kernel void k(global int *p) { int c = p[get_local_id(0)] > 0; int x = 0;"
            "    if (c) { p[1] = 1; x = 1; } barrier(CLK_LOCAL_MEM_FENCE); if (x) p[2] = 2; }",
            NULL);
    expect_count("__gen_barrier", 1);
}
