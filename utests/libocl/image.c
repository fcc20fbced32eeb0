/* Images: reads at and beyond the edges, where sampling and fetching differ, and each shape. */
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

/* The specification promises nothing outside without clamping, but programs count on the edge. */
static const struct {
    const char *name;
    cl_addressing_mode mode;
} addressings[] = {
    {"CLAMP", CL_ADDRESS_CLAMP}, {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE}, {"NONE", CL_ADDRESS_NONE}};

LOOP_TEST(reads_clamp_to_the_edge_or_the_border, 4 * ARRAY_SIZE(addressings))
{
    cl_addressing_mode mode = addressings[_i / 4].mode;
    bool to_border = mode == CL_ADDRESS_CLAMP, is_float = _i & 1, has_alpha = _i & 2;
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
    cl_sampler sampler = gpu_sampler(false, mode, CL_FILTER_NEAREST);

    snprintf(options, sizeof(options), "-DREAD=read_image%s -DADDRESS=CLK_ADDRESS_%s", is_float ? "f" : "i",
             addressings[_i / 4].name);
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

/* One kernel numbers the texels and doubles them in place; the other reads the last through a sampler that
 * clamps, from far outside. */
static const char shapes_source[] =
    "kernel void fill(read_write IMAGE image) {\n"
    "    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);\n"
    "    write_imagef(image, at.AXES, (TEXEL)(at.x + 10 * at.y + 100 * at.z));\n"
    "    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);\n"
    "    write_imagef(image, at.AXES, 2 * read_imagef(image, at.AXES));\n"
    "}\n"
    "kernel void probe(global float *out, read_only IMAGE image) {\n"
    "    const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
    "CLK_FILTER_NEAREST;\n"
    "    out[0] = ((float4)read_imagef(image, sampler, ((int4)(9)).AXES)).x;\n"
    "    out[1] = ((float4)read_imagef(image, sampler, ((float4)(9)).AXES)).x;\n"
    "    out[2] = ((float4)read_imagef(image, ((int4)(1)).AXES)).x;\n"
    "    out[3] = get_image_width(image);\n"
    "}";

#define SHAPE(image, axes) "-cl-std=CL3.0 -DIMAGE=" image " -DAXES=" axes
#define COLOUR(image, axes) SHAPE(image, axes) " -DTEXEL=float4", CL_RGBA
#define DEPTH(image, axes) SHAPE(image, axes) " -DTEXEL=float", CL_DEPTH

static const struct {
    const char *options;
    cl_channel_order order;
    cl_mem_object_type type;
    size_t size[3]; /* The layers are the last axis. */
    float last, second;
} shapes[] = {
    {COLOUR("image1d_t", "x"), CL_MEM_OBJECT_IMAGE1D, {5}, 4, 1},
    {COLOUR("image1d_array_t", "xy"), CL_MEM_OBJECT_IMAGE1D_ARRAY, {5, 4}, 34, 11},
    {COLOUR("image2d_t", "xy"), CL_MEM_OBJECT_IMAGE2D, {5, 4}, 34, 11},
    {COLOUR("image2d_array_t", "xyzw"), CL_MEM_OBJECT_IMAGE2D_ARRAY, {5, 4, 3}, 234, 111},
    {COLOUR("image3d_t", "xyzw"), CL_MEM_OBJECT_IMAGE3D, {5, 4, 3}, 234, 111},
    {DEPTH("image2d_depth_t", "xy"), CL_MEM_OBJECT_IMAGE2D, {5, 4}, 34, 11},
    {DEPTH("image2d_array_depth_t", "xyzw"), CL_MEM_OBJECT_IMAGE2D_ARRAY, {5, 4, 3}, 234, 111},
};

LOOP_TEST(every_shape_is_written_and_read, ARRAY_SIZE(shapes))
{
    gpu_require("__opencl_c_read_write_images");

    const size_t *size = shapes[_i].size;
    cl_image_desc desc = {.image_type = shapes[_i].type,
                          .image_width = size[0],
                          .image_height = size[1],
                          .image_depth = size[2],
                          .image_array_size = size[2] ? size[2] : size[1]};
    cl_mem image = gpu_image(CL_MEM_READ_WRITE, (cl_image_format){shapes[_i].order, CL_FLOAT}, desc, NULL);
    cl_program program = gpu_build(shapes_source, shapes[_i].options);
    cl_float out[4];

    GPU_RUN(gpu_kernel_of(program, "fill"), GPU_RANGE(size[0], size[1], size[2]), GPU_MEM(image));
    GPU_RUN(gpu_kernel_of(program, "probe"), GPU_RANGE(1), GPU_OUT(out), GPU_MEM(image));
    ck_assert_float_eq(out[0], 2 * shapes[_i].last);
    ck_assert_float_eq(out[1], 2 * shapes[_i].last);
    ck_assert_float_eq(out[2], 2 * shapes[_i].second);
    ck_assert_float_eq(out[3], size[0]);
}
