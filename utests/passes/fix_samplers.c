#include "utests/passes/harness.h"

TEST(the_bits_of_a_literal_are_known)
{
    run_passes(PASSES(fix_samplers),
               "declare ptr @__translate_sampler_initializer(i32)\n declare i32 @__gen_sampler_bits(ptr)\n"
               "define spir_kernel i32 @k(ptr %argument) {\n"
               "%literal = call ptr @__translate_sampler_initializer(i32 18)\n"
               "%a = call i32 @__gen_sampler_bits(ptr %literal)\n"
               "%b = call i32 @__gen_sampler_bits(ptr %argument)\n"
               "%sum = add i32 %a, %b\n ret i32 %sum }");
    expect_text("@__gen_sampler_literal(i32 18)");
    expect_text("add i32 18, %b");
}

TEST(a_literal_passes_through_variables_and_calls)
{
    compile(
        "float4 f(image2d_t image, sampler_t s, float2 at) { return read_imagef(image, s, at); }"
        "kernel void k(global float4 *p, image2d_t image) {"
        "    const sampler_t s = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE; *p = f(image, s, p->xy); }",
        NULL);
    expect_count("__gen_sampler_literal", 1);
    expect_no_text("__gen_sampler_bits");
}

TEST(copies_of_a_literal_in_an_unrolled_loop_do_not_meet)
{
    compile("kernel void k(global float4 *p, image2d_t image, ulong n) {\n"
            "#define READ read_imagef(image, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, (int2)(1, 0))\n"
            "#pragma unroll 4\n"
            "    for (;;) if (n > 1 && READ.y != 1) { *p = READ; break; } }",
            NULL);
    expect_count("__gen_sampler_literal", 1);
}
