#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"
#include "utests/passes/harness.h"

#define LAUNCH "enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), "

static void lower(const char *source)
{
    run_passes_on_source(PASSES(lower_handles, lower_launches), source, "-cl-std=CL2.0");
}

TEST(a_block_gets_a_kernel_that_takes_its_frame)
{
    lower("kernel void k(global int *p, long n) {" LAUNCH "^{ *p = n; }); }");
    expect_count(
        "define internal spir_kernel void @" BLOCK_PREFIX "k_block_invoke_kernel(ptr byval([2 x i64])", 1);
    expect_count("@__libocl_enqueue_kernel(", 1);
    expect_no_text("@__enqueue_kernel");
}

TEST(local_memory_and_images_are_arguments_beside_the_frame)
{
    const struct outcome *outcome =
        run_passes_on_source(PASSES(lower_handles, lower_launches, number_blocks),
                             "kernel void k(global int *p, image2d_t image) {" LAUNCH
                             "^(local void *l) { *p = get_image_width(image); }, 64u); }",
                             "-cl-std=CL2.0");
    const struct cruller_kernel *block = &outcome->program.kernels[1];

    expect_text("@" IMAGE_NUMBER);
    ck_assert_uint_eq(block->arg_count, 3);
    ck_assert_uint_eq(block->args[1].kind, CRULLER_ARG_LOCAL);
    ck_assert_uint_eq(block->args[2].kind, CRULLER_ARG_IMAGE);
}

TEST(a_launch_and_a_query_share_the_kernel)
{
    lower("kernel void k(global int *p) { void (^block)(void) = ^{ *p = 1; };"
          "    p[1] = get_kernel_work_group_size(block);" LAUNCH "block); }");
    expect_count("spir_kernel void @" BLOCK_PREFIX, 1);
    expect_count("@__libocl_get_kernel_work_group_size_impl(", 1);
}

TEST(a_block_that_is_only_called_gets_none)
{
    lower("kernel void k(global int *p) { void (^block)(void) = ^{ *p = 1; }; block(); }");
    expect_no_text("@" BLOCK_PREFIX);
}

TEST(pointers_to_memory_that_is_gone_are_refused)
{
    lower("kernel void k(global int *p) { int x[2], *q = x + 1;" LAUNCH "^{ *p = *q; }); }");
    expect_error("captures a pointer to private memory");
    lower("kernel void k(global int *p, local int *q) {" LAUNCH "^{ *p = *q; }); }");
    expect_error("captures a pointer to local memory");
}

#define CAPTURE_LONGS(count)                                                                        \
    "typedef struct { long a[" #count "]; } big; kernel void k(global big *p) { big b = *p;" LAUNCH \
    "^{ *p = b; }); }"

TEST(a_frame_has_a_limit)
{
    lower(CAPTURE_LONGS(383));
    expect_text("byval([384 x i64])");
    lower(CAPTURE_LONGS(384));
    expect_error("captures 3080 bytes, and the limit is 3072");
}

TEST(unknown_flags_are_refused)
{
    lower("kernel void k() { enqueue_kernel(get_default_queue(), 3, ndrange_1D(1), ^{}); }");
    expect_error("the flags must be one of the three");
}
