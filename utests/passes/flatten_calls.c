#include "utests/passes/harness.h"

TEST(signatures_become_scalars_that_fill_registers)
{
    run_passes(PASSES(flatten_calls, scalarize),
               "define <2 x i8> @f(<2 x i8> %v, ptr %p, half %h) noinline { ret <2 x i8> %v }" KERNEL
               "(ptr %p) { call <2 x i8> @f(<2 x i8> <i8 1, i8 -1>, ptr %p, half 1.0)\n ret void }");
    expect_text("define internal { i32, i32 } @f(i32 %0, i32 %1, i64 %2, half %3)");
    expect_text("@f(i32 1, i32 255, i64 %1, half 0xH3C00)");
}

TEST(scalars_pass_as_they_are)
{
    run_passes(PASSES(flatten_calls),
               "define float @f(float %x) noinline { ret float %x }\n"
               "define spir_kernel float @k() { %y = call float @f(float 2.0)\n ret float %y }");
    expect_text("ret float %0");
    expect_text("@f(float 2.0");
}
