#include "utests/passes/harness.h"

TEST(helpers_become_internal_and_inlinable)
{
    run_passes(PASSES(strip_attributes), "define void @f(ptr noalias %p) noinline optnone { ret void }" KERNEL
                                         "() { call void @f(ptr noalias null) noinline\n ret void }");
    expect_text("define internal void @f(ptr %p)");
    expect_text("define spir_kernel void @k");
    expect_text("alwaysinline");
    expect_no_text("noinline");
    expect_no_text("noalias");
}

TEST(used_functions_are_not_kept)
{
    compile("__attribute__((used, noinline)) int f(int x) { return x; } kernel void k() {}", NULL);
    expect_count("define ", 1);
}
