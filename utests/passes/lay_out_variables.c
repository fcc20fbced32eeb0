#include "utests/passes/harness.h"

TEST(private_variables_keep_their_alignment)
{
    const struct outcome *outcome =
        run_passes(PASSES(lay_out_variables),
                   KERNEL "() { alloca [5 x i8], align 1\n alloca [3 x i32], align 64\n ret void }");

    expect_text("@__gen_variable(i32 64, i32 12, i32 64)");
    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 76);
}

TEST(each_kernel_has_room_for_the_local_variables_that_it_uses)
{
    const struct outcome *outcome =
        compile("kernel void inner(int i) { volatile local int a[10]; a[i] = 1; }"
                "kernel void outer(int i) { volatile local int b[3], unused[99]; b[i] = 1; inner(i); }",
                NULL);

    expect_no_text("@inner.a,");
    ck_assert_uint_eq(outcome->program.kernels[0].local_bytes, 40);
    ck_assert_uint_eq(outcome->program.kernels[1].local_bytes, 52);
}

TEST(sizes_that_cannot_be_met_are_refused)
{
    run_passes(PASSES(lay_out_variables), KERNEL "(i32 %n) { alloca i8, i32 %n\n ret void }");
    expect_error("size is not a constant");
    run_passes(PASSES(lay_out_variables), KERNEL "() { alloca [4294967297 x i8]\n ret void }");
    expect_error("variables take more than");
}

TEST(frames_overlap_only_if_neither_function_calls_the_other)
{
    const struct outcome *outcome = run_passes(
        PASSES(lay_out_variables), "define void @a() { alloca [10 x i32]\n ret void }"
                                   "define void @b() { alloca [20 x i32]\n ret void }" KERNEL
                                   "() { alloca i32\n call void @a()\n call void @b()\n ret void }");

    expect_count("@__gen_variable(i32 0,", 2);
    expect_count("@__gen_variable(i32 80,", 1);
    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 84);
}

TEST(inlined_functions_share_memory_unless_they_nest)
{
    const struct outcome *outcome =
        compile("int inner(int i) { volatile int a[100]; a[i] = i; return a[0]; }"
                "int outer(int i) { volatile int b[10]; b[i] = i; return b[inner(i)]; }"
                "kernel void k(global int *p) { volatile int c = *p; for (int i = 0; i < c; i++) p[i] = "
                "inner(i) + outer(c) + inner(c); }",
                NULL);

    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 400 + 40 + 4);
}
