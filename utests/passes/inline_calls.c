#include "utests/passes/harness.h"

#define CALL_OF(linkage, attribute)                             \
    "define " linkage " i32 @f() " attribute " { ret i32 7 }\n" \
    "define spir_kernel i32 @k() {\n%r = call i32 @f()\nret i32 %r }"

TEST(a_marked_function_is_inlined_and_goes)
{
    run_passes(PASSES(inline_calls), CALL_OF("internal", "alwaysinline"));
    expect_no_text("@f");
    expect_text("ret i32 7");
}

TEST(an_exported_one_stays_as_well)
{
    run_passes(PASSES(inline_calls), CALL_OF("", "alwaysinline"));
    expect_count("ret i32 7", 2);
}

TEST(an_unmarked_one_is_still_called)
{
    run_passes(PASSES(inline_calls), CALL_OF("internal", ""));
    expect_text("call i32 @f");
}

TEST(a_block_with_many_calls_is_whole_again)
{
    run_passes_on_source(
        PASSES(strip_attributes, promote_variables, inline_calls),
        "#define SIX(x) x x x x x x\n"
        "void f(global int *p) { *p = 7; } kernel void k(global int *p) { SIX(SIX(SIX(f(p);))) }",
        NULL);
    expect_count("store i32 7", 216);
    expect_no_text("br ");
}
