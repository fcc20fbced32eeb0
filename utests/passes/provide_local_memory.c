#include "utests/passes/harness.h"

TEST(only_a_kernel_that_asks_gets_a_lock)
{
    const struct outcome *outcome =
        run_passes(PASSES(provide_local_memory, lay_out_variables),
                   "declare " LOCAL " @_Z16__gen_local_lockv()\n" KERNEL "() {\n call " LOCAL
                   " @_Z16__gen_local_lockv()\n"
                   "call " LOCAL
                   " @_Z16__gen_local_lockv()\n ret void }\n define spir_kernel void @other() { ret void }");

    expect_count("store volatile i32 0", 1);
    expect_count("__gen_barrier", 1);
    ck_assert_uint_eq(outcome->program.kernels[0].local_bytes, 4);
    ck_assert_uint_eq(outcome->program.kernels[1].local_bytes, 0);
}

TEST(scratch_words_need_no_barrier)
{
    const struct outcome *outcome = run_passes(PASSES(provide_local_memory, lay_out_variables),
                                               "declare " LOCAL " @_Z19__gen_local_scratchv()\n" KERNEL
                                               "() {\n %p = call " LOCAL " @_Z19__gen_local_scratchv()\n"
                                               "store i64 1, " LOCAL " %p\n ret void }");

    expect_no_text("call ");
    ck_assert_uint_eq(outcome->program.kernels->local_bytes, 512);
}
