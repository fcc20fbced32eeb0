#include "passes/check/checks.h"
#include "utests/passes/harness.h"

static void prepare(const char *source)
{
    run_passes_on_source(PASSES(prepare_checks), source, CHECK_OPTION " -cl-std=CL3.0");
}

TEST(arrays_and_what_may_be_read_unset_are_held)
{
    prepare("kernel void k(global int *p) { int array[2] = {1, 2}, unset, set;"
            "    if (*p) { unset = set = 1; } else { set = 2; }"
            "    *p = array[unset] + set; }");
    expect_count(HOLD_MARK, 2);
    expect_text(HOLD_MARK "(ptr %array)");
    expect_text(HOLD_MARK "(ptr %unset)");
}

TEST(an_image_is_never_held)
{
    prepare("kernel void k(global int *p, image2d_t image) { *p = get_image_width(image); }");
    expect_no_text(HOLD_MARK);
}

TEST(only_volatile_accesses_are_marked)
{
    prepare("kernel void k(volatile global int *p, global int *q) { p[0] = p[1]; q[0] = q[1]; }");
    expect_count("!" SOURCE_MARK, 2);
}

TEST(a_sub_group_barrier_is_told_from_a_fence)
{
    prepare("kernel void k() { sub_group_barrier(CLK_GLOBAL_MEM_FENCE); mem_fence(CLK_LOCAL_MEM_FENCE); }");
    expect_count(SUB_GROUP_BARRIER_MARK, 1);
    expect_text(SUB_GROUP_BARRIER_MARK "(i32 2)");
}

TEST(nothing_is_marked_without_the_option)
{
    run_passes_on_source(PASSES(prepare_checks),
                         "kernel void k(volatile global int *p) { int array[2]; *p = array[*p]; }", NULL);
    expect_no_text(HOLD_MARK);
    expect_no_text(SOURCE_MARK);
}
