#include "utests/optimiser/optimised.h"

#define READ_TWICE(type, between) "kernel void k(" type " p, global int *q, int n) {" BODY(between) "}"
#define BODY(between) "int x = *p; p[9] = 0; " between " *q = *p + x;"

TEST(a_place_is_read_once_unless_it_may_have_changed)
{
    optimise(READ_TWICE("global int *restrict", "q[n] = x;"), NULL);
    expect_count("load.tuple", 1);
    optimise(READ_TWICE("global int *", "q[n] = x;"), NULL);
    expect_count("load.tuple", 2);
    optimise(READ_TWICE("global int *", "if (n) atomic_inc(q);"), NULL);
    expect_count("load.tuple", 2);
    optimise(READ_TWICE("volatile global int *", ""), NULL);
    expect_count("load.tuple", 2);
}

TEST(even_a_restrict_pointer_is_read_again_after_a_barrier)
{
    optimise(READ_TWICE("global int *restrict", "barrier(CLK_GLOBAL_MEM_FENCE);"), NULL);
    expect_count("load.tuple", 2);
}

TEST(nor_does_a_helper_carry_values_across)
{
    optimise("int f(local int *restrict p) { int x = *p; barrier(CLK_LOCAL_MEM_FENCE); return x + *p; }"
             "kernel void k(global int *out, local int *p) { *out = f(p); }",
             NULL);
    expect_count("load.tuple", 2);
}

TEST(a_barrier_between_two_equal_tests_is_not_duplicated)
{
    optimise("kernel void k(global int *p) { int c = p[get_local_id(0)] > 0; int x = 0;"
             "    if (c) { p[1] = 1; x = 1; } barrier(CLK_LOCAL_MEM_FENCE); if (x) p[2] = 2; }",
             NULL);
    expect_count("barrier", 1);
}

TEST(only_the_last_of_several_updates_is_stored)
{
    optimise("kernel void k(global int *restrict p, global int *q) { for (int i = 0; i < 3; i++) *p += q[i * "
             "9]; }",
             NULL);
    expect_count("store", 1);
    optimise("kernel void k(global int *p, global int *q) { for (int i = 0; i < 3; i++) *p += q[i * 9]; }",
             NULL);
    expect_count("store", 3);
}

TEST(accesses_merge_whatever_the_form_of_their_indices)
{
    optimise("kernel void k(global int *p, int i) { *p = p[2 * i + 1] * p[2 * (i + 1)] + p[2 * i]; }", NULL);
    expect_count("load.tuple", 1);
}

TEST(bytes_that_unrolling_brings_together_are_stored_at_once)
{
    optimise("kernel void k(global uchar *p, int n) { for (int i = 0; i < 4; i++) p[n + i] = n * i; }", NULL);
    expect_count("store", 1);
}

#define BELOW_64(size)                                                                   \
    "__attribute__((reqd_work_group_size(" size ", 1, 1))) kernel void k(global int *p)" \
    "{ if (get_local_id(0) < 64) p[get_local_id(0)] = 1; }"

TEST(a_required_size_bounds_the_local_id)
{
    optimise(BELOW_64("64"), NULL);
    expect_count("ult.", 0);
    optimise(BELOW_64("65"), NULL);
    expect_count("ult.", 1);
}
