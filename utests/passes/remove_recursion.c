#include "utests/passes/harness.h"

#define FIBONACCI "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"

static const struct outcome *remove_from(const char *source, const char *options)
{
    return run_passes_on_source(PASSES(strip_attributes, promote_variables, remove_recursion), source,
                                options);
}

TEST(a_tail_call_becomes_a_loop_with_a_warning)
{
    static const char source[] = "int f(int a, int b) { return b ? f(b, a % b) : a; }"
                                 "kernel void k(global int *p) { *p = f(p[0], p[1]); }";

    ck_assert(strstr(remove_from(source, NULL)->log, "warning: OpenCL C does not allow recursion: f -> f"));
    expect_count("call spir_func i32 @f", 1);
    ck_assert_str_eq(remove_from(source, "-w")->log, "");
}

TEST(a_constant_argument_ends_other_recursion)
{
    remove_from(FIBONACCI "kernel void k(global int *p) { *p = f(12); }", NULL);
    expect_text("store i32 144");
    expect_no_text("@f");
}

TEST(a_variable_or_too_large_one_does_not)
{
    remove_from(FIBONACCI "kernel void k(global int *p) { *p = f(*p); }", NULL);
    expect_error("recursion: f -> f");
    remove_from(FIBONACCI "kernel void k(global int *p) { *p = f(40); }", NULL);
    expect_error("recursion: f -> f");
}
