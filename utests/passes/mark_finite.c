#include "utests/passes/harness.h"

static void mark(const char *source, const char *options)
{
    run_passes_on_source(PASSES(promote_variables, mark_finite), source, options);
}

TEST(arithmetic_is_marked_only_under_finite_math)
{
    static const char source[] = "kernel void k(global float *p) { p[0] *= p[1]; }";

    mark(source, "-cl-fast-relaxed-math");
    expect_text("fmul fast");
    mark(source, "-cl-unsafe-math-optimizations");
    expect_no_text("fast float");
    expect_no_text("nnan");
}

TEST(a_test_for_infinity_is_not)
{
    mark("kernel void k(global float *p) { p[0] = p[1] < INFINITY; p[2] = p[3] > 1; }",
         "-cl-fast-relaxed-math");
    expect_text("fcmp fast ogt");
    expect_no_text("fcmp fast olt");
    expect_count(" olt ", 1);
}
