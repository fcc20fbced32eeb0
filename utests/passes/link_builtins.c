#include "utests/passes/harness.h"

TEST(an_undefined_function_is_named_with_its_caller)
{
    compile("__attribute__((overloadable)) int missing(float4, int);"
            "int helper(int x) { return missing((float4)1, x); }"
            "kernel void k(global int *p) { *p = helper(*p); }",
            NULL);
    expect_error("undefined function 'missing(float vector[4], int)', called from 'helper'");
}

TEST(an_unreached_one_is_no_error)
{
    compile("int missing(void); int unused(void) { return missing(); } kernel void k() {}", NULL);
    expect_no_text("missing");
}

TEST(long_functions_wait_for_the_second_step)
{
    const char *source = "kernel void k(global float *p) { p[get_global_id(0)] = tan(*p); }";

    run_passes_on_source(PASSES(link_light_builtins), source, NULL);
    expect_count("define internal spir_func i64 @_Z13get_global_idj", 1);
    expect_no_text("define internal spir_func float @_Z3tanf");
    run_passes_on_source(PASSES(link_light_builtins, link_heavy_builtins), source, NULL);
    expect_text("define internal spir_func float @_Z3tanf");
}

TEST(a_builtin_with_too_many_parameters_is_refused)
{
    compile("float f(float, float, float, float, float) __asm__(\"_Z3sinf\");"
            "kernel void k(global float *p) { *p = f(*p, 1, 2, 3, 4); }",
            "-cl-fast-relaxed-math");
    expect_error("declared with the wrong type");
}
