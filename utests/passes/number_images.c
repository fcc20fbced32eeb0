#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"
#include "utests/passes/harness.h"

static void capture(const char *options)
{
    run_passes_on_source(
        PASSES(lower_handles, lower_launches, number_blocks, strip_attributes, promote_variables,
               inline_calls, promote_variables, number_images),
        "void launch(image2d_t image) { enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT,"
        "                                              ndrange_1D(1), ^{ get_image_width(image); }); }"
        "kernel void k(int n, image2d_t first, image2d_t second) { launch(IMAGE); }",
        options);
}

TEST(a_captured_image_becomes_the_number_of_its_argument)
{
    capture("-cl-std=CL2.0 -DIMAGE=second");
    expect_no_text(IMAGE_NUMBER);
    expect_text("zext i32 2 to i64");
}

TEST(a_choice_of_images_is_refused)
{
    capture("-cl-std=CL2.0 -DIMAGE=n?first:second");
    expect_error("an image that is chosen at run time");
}
