#include "passes/enqueue/enqueue.h"
#include "utests/passes/harness.h"

TEST(blocks_go_behind_the_other_kernels_and_get_their_slots)
{
    const struct outcome *outcome = run_passes(
        PASSES(number_blocks), "define internal spir_kernel void @" BLOCK_PREFIX "a() { ret void }\n"
                               "define internal spir_kernel void @" BLOCK_PREFIX "b() { ret void }\n"
                               "declare void @use(i32, i32)\n" KERNEL "() {\n"
                               "call void @use(i32 ptrtoint (ptr @" BLOCK_PREFIX "b to i32),"
                               "               i32 ptrtoint (ptr @" BLOCK_PREFIX "a to i32))\n"
                               "ret void }");

    expect_text("@use(i32 1, i32 0)");
    ck_assert_uint_eq(outcome->program.block_count, 2);
    ck_assert_str_eq(outcome->program.kernels[0].name, "k");
    ck_assert_str_eq(outcome->program.kernels[2].name, BLOCK_PREFIX "b");
}

TEST(an_exported_kernel_with_such_a_name_is_no_block)
{
    const struct outcome *outcome =
        run_passes(PASSES(number_blocks), "define spir_kernel void @" BLOCK_PREFIX "a() { ret void }");

    ck_assert_uint_eq(outcome->program.kernel_count, 1);
    ck_assert_uint_eq(outcome->program.block_count, 0);
}
