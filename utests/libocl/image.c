/* Image reads at and beyond the edges, where the library chooses between sampling and fetching. */
#include <math.h>
#include <stdio.h>

#include "utests/gpu.h"

enum { WIDTH = 4, HEIGHT = 2 };

static const cl_float2 places[] = {
    {{0, 0}},         {{3.5f, 1.5f}}, {{2.999f, 0.5f}}, {{-0x1p-20f, 1}},
    {{1, -0x1p-20f}}, {{4, 0}},       {{1, 2}},         {{-70, 900}},
};

/* The reads of one work-item: by a literal sampler and by an argument, at float and at int coordinates. */
static const char source[] =
    "kernel void f(global int4 *alphas, global int4 *reds, global float2 *places, read_only image2d_t "
    "image,\n"
    "              sampler_t argument) {\n"
    "    const sampler_t literal = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | ADDRESS;\n"
    "    int id = get_global_id(0);\n"
    "    float2 at = places[id];\n"
    "    int2 whole = convert_int2_rtn(at);\n"
    "    int16 texels = (int16)(convert_int4(READ(image, literal, at)), convert_int4(READ(image, argument, "
    "at)),\n"
    "        convert_int4(READ(image, literal, whole)), convert_int4(READ(image, argument, whole)));\n"
    "    reds[id] = texels.s048c;\n"
    "    alphas[id] = texels.s37bf;\n"
    "}";

LOOP_TEST(reads_clamp_to_the_edge_or_the_border, 8)
{
    bool to_border = _i & 1, is_float = _i & 2, has_alpha = _i & 4;
    int channels = has_alpha ? 4 : 1;
    union {
        cl_float as_float;
        cl_int as_int;
    } texels[WIDTH * HEIGHT * 4];
    cl_int4 reds[ARRAY_SIZE(places)], alphas[ARRAY_SIZE(places)];
    char options[64];

    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        if (is_float)
            texels[i].as_float = 10 + i;
        else
            texels[i].as_int = 10 + i;
    }
    cl_image_format format = {has_alpha ? CL_RGBA : CL_R, is_float ? CL_FLOAT : CL_SIGNED_INT32};
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_sampler sampler =
        gpu_sampler(false, to_border ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);

    snprintf(options, sizeof(options), "-DREAD=read_image%s -DADDRESS=CLK_ADDRESS_CLAMP%s",
             is_float ? "f" : "i", to_border ? "" : "_TO_EDGE");
    GPU_RUN(gpu_kernel(source, options), GPU_RANGE(ARRAY_SIZE(places)), GPU_OUT(alphas), GPU_OUT(reds),
            GPU_IN(places), GPU_MEM(gpu_image(CL_MEM_READ_ONLY, format, desc, texels)),
            GPU_VALUE(cl_sampler, sampler));

    for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
        int x = floorf(places[i].s[0]), y = floorf(places[i].s[1]);
        int near_x = MIN(MAX(x, 0), WIDTH - 1), near_y = MIN(MAX(y, 0), HEIGHT - 1);
        bool on_border = to_border && (x != near_x || y != near_y);
        int red = on_border ? 0 : 10 + (near_y * WIDTH + near_x) * channels;

        for (int read = 0; read < 4; read++) {
            ck_assert_int_eq(reds[i].s[read], red);
            ck_assert_int_eq(alphas[i].s[read], !has_alpha ? 1 : on_border ? 0 : red + 3);
        }
    }
}
