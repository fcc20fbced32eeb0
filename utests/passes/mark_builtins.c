#include "utests/passes/harness.h"

TEST(pure_functions_lose_convergent)
{
    run_passes(PASSES(mark_builtins), "declare i32 @__gen_local_id(i32) convergent memory(none)\n" KERNEL
                                      "() { call i32 @__gen_local_id(i32 0) convergent\n ret void }");
    expect_no_text("convergent");
    expect_text("speculatable");
}

TEST(long_functions_are_not_speculated)
{
    run_passes(PASSES(mark_builtins), "declare float @_Z3tanf(float) convergent memory(none)");
    expect_no_text("speculatable");
}

TEST(barriers_stay_convergent_and_apart)
{
    run_passes(PASSES(mark_builtins), "declare void @__gen_barrier() convergent");
    expect_text("{ convergent nomerge }");
}

TEST(reads_of_different_images_stay_apart)
{
    compile("kernel void k(global float4 *p, image2d_t a, image2d_t b, int c) {"
            "    if (c) *p = read_imagef(a, (int2)0); else *p = read_imagef(b, (int2)0); }",
            NULL);
    expect_count("__gen_image_fetch", 2);
}
