#include "utests/passes/harness.h"

TEST(only_the_used_members_are_fetched)
{
    compile("typedef struct { int unused[50]; double d; float f; } big;"
            "kernel void k(global double *p, big b, short8 v) { *p = b.d + b.f + v.s5; }",
            NULL);
    expect_count("@__gen_arg", 3);
    expect_text("@__gen_arg.i64(i32 1, i32 200)");
    expect_text("@__gen_arg.i32(i32 1, i32 208)");
    expect_text("@__gen_arg.i16(i32 2, i32 10)");
}

TEST(a_struct_aligned_to_64_bytes_needs_no_memory)
{
    const struct outcome *outcome =
        compile("typedef struct __attribute__((aligned(64))) { char c; int i; } wide;"
                "kernel void k(global int *p, char before, wide w) { *p = w.i; }",
                NULL);

    expect_text("@__gen_arg.i32(i32 2, i32 4)");
    ck_assert_uint_eq(outcome->program.kernels->args[2].size, 64);
    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 0);
}

TEST(a_variable_index_reads_a_private_copy)
{
    const struct outcome *outcome = compile(
        "typedef struct { char text[203]; } name; kernel void k(global char *p, name n) { *p = n.text[*p]; }",
        NULL);

    expect_text("@__gen_arg.i8(i32 1, i32 202)");
    ck_assert_uint_eq(outcome->program.kernels->private_bytes, 203);
}

TEST(the_padding_of_one_union_member_is_data_in_another)
{
    compile("typedef union { struct { char c; long l; } s; int words[4]; } either;"
            "kernel void k(global int *p, either e) { *p = e.words[1]; }",
            NULL);
    expect_text("@__gen_arg.i32(i32 1, i32 4)");
}
