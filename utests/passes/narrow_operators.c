#include "utests/passes/harness.h"

#define KERNEL_ON(type) "kernel void k(global " type " *p, global float *f) {"

static const char *const narrow[] = {
    KERNEL_ON("uint") "p[0] = (p[0] + 1ULL) % p[1]; }",
    KERNEL_ON("int") "p[0] = p[0] * 3LL / p[1]; }",
    KERNEL_ON("ulong") "p[0] = (p[0] >> 2) * 3ULL % p[1]; }",
    KERNEL_ON("uint") "*f = *p * 3ULL; }",
};

LOOP_TEST(what_fits_in_64_bits_needs_no_wide_function, ARRAY_SIZE(narrow))
{
    run_passes_on_source(PASSES(narrow_operators, lower_operators), narrow[_i], NULL);
    expect_no_text("128(");
    expect_no_text("128_to_");
}

TEST(what_may_not_fit_does)
{
    run_passes_on_source(PASSES(narrow_operators, lower_operators),
                         KERNEL_ON("long") "p[0] = (long long)p[0] / p[1]; *f = *p * 3ULL; }", NULL);
    expect_count("@__libocl_sdiv_i128", 1);
    expect_count("@__libocl_u128_to_f32", 1);
}

TEST(floats_that_are_divided_as_doubles_still_round_correctly)
{
    static const char source[] = KERNEL_ON("float") "*f = (double)p[0] / p[1]; }";

    run_passes_on_source(PASSES(narrow_operators, lower_operators), source, NULL);
    expect_count("@__libocl_fdiv_f32", 1);
    expect_no_text("@__libocl_fdiv_f64");
    run_passes_on_source(PASSES(narrow_operators, lower_operators), source, "-cl-fast-relaxed-math");
    expect_no_text("@__libocl_fdiv");
}
