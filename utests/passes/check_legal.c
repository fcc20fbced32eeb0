#include "utests/passes/harness.h"

static const struct {
    const char *code, *complaint;
} faults[] = {
    {"frem float 1.0, %f", "this operation is not supported: remainder"},
    {"udiv i64 1, %l", "this operation"},
    {"trunc i64 %l to i33", "a value of this type"},
    {"load i32, " GLOBAL " %p", "this address"},
    {"%a = inttoptr i64 %l to " GLOBAL "\n load <2 x i32>, " GLOBAL " %a, align 2", "an access of this type"},
    {"call float @llvm.powi.f32.i32(float %f, i32 2)", "llvm.powi"},
    {"call void asm \"nop\", \"\"()", "in kernel 'k': inline assembly"},
    {"atomicrmw add " GLOBAL " %p, i32 1 seq_cst", "atomicrmw"},
};

LOOP_TEST(the_construct_is_named, ARRAY_SIZE(faults))
{
    struct text module = {0};

    text_printf(&module, "%s%s\n ret void }", KERNEL "(" GLOBAL " %p, float %f, i64 %l) {\n",
                faults[_i].code);
    run_passes(PASSES(check_legal), text_string(&module));
    text_free(&module);
    expect_error(faults[_i].complaint);
}

TEST(division_by_a_constant_is_legal)
{
    ck_assert(run_passes(PASSES(check_legal), KERNEL "(i64 %l) { udiv i64 %l, 10\n ret void }")->ok);
}
