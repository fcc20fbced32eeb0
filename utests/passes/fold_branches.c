#include "utests/passes/harness.h"

#define CALL_IF(condition)                                                                                \
    "declare void @f()\n" KERNEL "(i32 %n) {\n%zero = and i32 %n, 0\n%c = icmp ne i32 " condition ", 0\n" \
    "br i1 %c, label %then, label %end\nthen:\ncall void @f()\nbr label %end\nend:\nret void }"

TEST(what_constants_rule_out_goes)
{
    run_passes(PASSES(fold_constants, fold_branches), CALL_IF("%zero"));
    expect_no_text("@f");
    run_passes(PASSES(fold_constants, fold_branches), CALL_IF("%n"));
    expect_text("@f");
    expect_no_text("%zero");
}

TEST(what_cannot_run_is_not_refused)
{
    compile("void maybe(int is_wanted) { if (is_wanted) __asm__(\"nop\"); } kernel void k() { maybe(0); }",
            NULL);
    expect_no_text("nop");
}

TEST(under_checks_branches_stay_until_later)
{
    static const char source[] =
        "kernel void k(global int *p, int n) { int x = 1; if (n) x = n + 2; *p = x; }";

    run_passes_on_source(PASSES(promote_variables, fold_branches_early), source, NULL);
    expect_no_text("br ");
    run_passes_on_source(PASSES(promote_variables, fold_branches_early), source, CHECK_OPTION);
    expect_text("br i1");
}
