#include "utests/passes/harness.h"
#include "llvm/edit.h"

#define FOREIGN "!" FOREIGN_MARK " = !{!9}\n!9 = !{}\n"
#define OLD_READ "@_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i"

/* As in SPIR 1.2. */
#define OLD_KERNEL(body)                                                                                \
    "declare <4 x float> " OLD_READ "(" GLOBAL ", i32, <2 x i32>)\n"                                    \
    "!0 = !{!\"image2d_t\", !\"sampler_t\", !\"float4*\"}\n"                                            \
    "!1 = !{!\"read_only\", !\"none\", !\"none\"}\n" KERNEL "(" GLOBAL " %image, i32 %sampler, " GLOBAL \
    " %p) !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {\n" body "ret void }"

#define READ(image, sampler)                                                    \
    "%texel = call <4 x float> " OLD_READ "(" GLOBAL " " image ", i32 " sampler \
    ", <2 x i32> zeroinitializer)\n"                                            \
    "store <4 x float> %texel, " GLOBAL " %p\n"

TEST(arguments_and_calls_get_todays_types)
{
    run_passes(PASSES(upgrade_images), FOREIGN OLD_KERNEL(READ("%image", "%sampler")));
    expect_count("target(\"spirv.Image\", void, 1, 0, 0, 0, 0, 0, 0)", 2);
    expect_count("target(\"spirv.Sampler\")", 2);
    expect_count("@_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(", 1);
}

TEST(a_number_becomes_a_sampler_literal)
{
    run_passes(PASSES(upgrade_images), FOREIGN OLD_KERNEL(READ("%image", "18")));
    expect_text("@__translate_sampler_initializer(i32 18)");
}

TEST(an_image_from_elsewhere_is_refused)
{
    run_passes(PASSES(upgrade_images), FOREIGN OLD_KERNEL(READ("%p", "%sampler")));
    expect_error("is not one of the kernel's arguments");
}

TEST(an_image_is_no_pointer)
{
    run_passes(PASSES(upgrade_images), FOREIGN OLD_KERNEL("store i32 0, " GLOBAL " %image\n"));
    expect_error("this use of an image or sampler");
}

TEST(modules_from_our_own_front_end_are_not_searched)
{
    run_passes(PASSES(upgrade_images), OLD_KERNEL(READ("%image", "%sampler")));
    expect_no_text("spirv.Image");
}
