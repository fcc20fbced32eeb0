#include "utests/passes/harness.h"

TEST(missing_operators_become_calls_for_each_lane)
{
    run_passes(PASSES(lower_operators),
               KERNEL "(<2 x double> %d, float %f, i64 %l, i48 %odd) {\n"
                      "fdiv <2 x double> %d, %d\n frem float %f, %f\n srem i64 %l, %l\n"
                      "udiv i48 %odd, %odd\n fptrunc <2 x double> %d to <2 x half>\n"
                      "call float @llvm.pow.f32(float %f, float %f)\n ret void }");
    expect_count("@__libocl_fdiv_f64", 2);
    expect_count("@__libocl_frem_f32", 1);
    expect_count("@__libocl_srem_i64", 1);
    expect_count("@__libocl_udiv_i64", 1);
    expect_count("@_Z12convert_halfd", 2);
    expect_count("@_Z3powff", 1);
}

TEST(what_the_hardware_has_stays)
{
    run_passes(PASSES(lower_operators), KERNEL "(float %f, i64 %l, i32 %i) {\n fdiv float %f, %f\n"
                                               "udiv i64 %l, 10\n sdiv i32 %i, %i\n ret void }");
    expect_no_text("call ");
}

TEST(float_division_is_rounded_correctly_on_request)
{
    run_passes_on_source(PASSES(lower_operators), "kernel void k(global float *p) { p[0] /= p[1]; }",
                         "-cl-fp32-correctly-rounded-divide-sqrt");
    expect_count("@__libocl_fdiv_f32", 1);
}
