#include "utests/passes/harness.h"

TEST(one_lane_is_stored_alone)
{
    compile("kernel void k(global float4 *p, float x) { p->z = x; }", NULL);
    expect_no_text("load");
    expect_text("add i32 %3, 8\n");
    expect_count("store i32", 1);
}

TEST(a_swizzle_stores_its_lanes)
{
    compile("kernel void k(local int4 *p, int2 v) { p->wx = v; }", NULL);
    expect_no_text("load");
    expect_count("store i32", 2);
}

TEST(a_copy_from_elsewhere_stays_whole)
{
    run_passes(PASSES(narrow_lane_stores), KERNEL "(" GLOBAL " %p, " GLOBAL " %q) {\n"
                                                  "%v = load <2 x i32>, " GLOBAL " %p\n"
                                                  "%w = insertelement <2 x i32> %v, i32 1, i32 0\n"
                                                  "store <2 x i32> %w, " GLOBAL " %q\n ret void }");
    expect_text("store <2 x i32>");
}
