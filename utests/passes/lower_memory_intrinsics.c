#include "utests/passes/harness.h"

#define CALL(what) \
    KERNEL "(ptr %to, ptr %from, i64 %n, i8 %byte) { call void @llvm." what ", i1 false)\n ret void }"

TEST(a_short_copy_has_no_loop)
{
    run_passes(PASSES(lower_memory_intrinsics),
               CALL("memcpy.p0.p0.i64(ptr align 8 %to, ptr align 2 %from, i64 14"));
    expect_text("load <3 x i32>, ptr %from, align 2");
    expect_text("store <2 x i8>");
    expect_no_text("br ");
}

TEST(a_long_fill_is_a_loop_and_a_tail)
{
    run_passes(PASSES(lower_memory_intrinsics), CALL("memset.p0.i64(ptr align 4 %to, i8 1, i64 1000"));
    expect_count("store <4 x i32>", 1);
    expect_text("i32 16843009");
    expect_text(", 992\n");
    expect_count("store <2 x i32>", 1);
}

TEST(a_variable_length_may_be_zero)
{
    run_passes(PASSES(lower_memory_intrinsics), CALL("memset.p0.i64(ptr %to, i8 %byte, i64 %n"));
    expect_count("br i1", 2);
}

TEST(only_a_move_chooses_its_direction)
{
    run_passes(PASSES(lower_memory_intrinsics), CALL("memmove.p0.p0.i64(ptr %to, ptr %from, i64 1000"));
    expect_count("select", 1);
    run_passes(PASSES(lower_memory_intrinsics), CALL("memcpy.p0.p0.i64(ptr %to, ptr %from, i64 1000"));
    expect_no_text("select");
}
