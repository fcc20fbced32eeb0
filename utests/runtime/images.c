#include <CL/cl_ext.h>
#include <math.h>

#include "utests/runtime/helpers.h"

static const cl_image_format rgba8 = {CL_RGBA, CL_UNSIGNED_INT8};

static cl_image_desc flat(size_t width, size_t height)
{
    return (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, height, .image_depth = 0};
}

static void read_image(cl_mem image, const size_t *origin, const size_t *region, void *data)
{
    ck_assert_cl(clEnqueueReadImage(gpu()->queue, image, CL_TRUE, origin, region, 0, 0, data, NO_EVENTS));
}

/* The sizes cross tiles. `size` is how the API counts the whole image. */
static const struct shape {
    cl_image_desc desc;
    size_t size[3];
} shapes[] = {
    {{CL_MEM_OBJECT_IMAGE1D, .image_width = 70}, {70, 1, 1}},
    {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 70, .image_array_size = 5}, {70, 5, 1}},
    {{CL_MEM_OBJECT_IMAGE2D, 70, .image_height = 37}, {70, 37, 1}},
    {{CL_MEM_OBJECT_IMAGE2D_ARRAY, 70, 13, .image_array_size = 5}, {70, 13, 5}},
    {{CL_MEM_OBJECT_IMAGE3D, 70, 13, .image_depth = 5}, {70, 13, 5}},
};

enum { MAX_TEXELS = 70 * 13 * 5 };

/* A box inside a shape, and a model of the image's texels. */
struct model {
    const size_t *size;
    size_t origin[3], region[3];
    uint32_t texels[MAX_TEXELS];
    cl_mem image;
};

static void start_model(struct model *model, const struct shape *shape)
{
    model->size = shape->size;
    for (int axis = 0; axis < 3; axis++) {
        model->origin[axis] = shape->size[axis] > 1;
        model->region[axis] = shape->size[axis] > 1 ? shape->size[axis] - 2 : 1;
    }
    fill_with_noise(model->texels, sizeof(model->texels));
    model->image = gpu_image(0, rgba8, shape->desc, model->texels);
}

static size_t box_count(const struct model *model)
{
    return model->region[0] * model->region[1] * model->region[2];
}

static uint32_t *box_texel(struct model *model, size_t index)
{
    size_t x = model->origin[0] + index % model->region[0];
    size_t y = model->origin[1] + index / model->region[0] % model->region[1];
    size_t z = model->origin[2] + index / model->region[0] / model->region[1];

    return &model->texels[(z * model->size[1] + y) * model->size[0] + x];
}

static void assert_matches(const struct model *model)
{
    static uint32_t texels[MAX_TEXELS];

    read_image(model->image, AT(0), model->size, texels);
    ck_assert_int_eq(memcmp(texels, model->texels, model->size[0] * model->size[1] * model->size[2] * 4), 0);
}

LOOP_TEST(writes_and_fills_touch_only_their_box, ARRAY_SIZE(shapes))
{
    static struct model model;
    static uint32_t box[MAX_TEXELS];

    start_model(&model, &shapes[_i]);
    for (size_t i = 0; i < box_count(&model); i++)
        *box_texel(&model, i) = box[i] = i;
    ck_assert_cl(clEnqueueWriteImage(gpu()->queue, model.image, CL_FALSE, model.origin, model.region, 0, 0,
                                     box, NO_EVENTS));
    assert_matches(&model);

    for (size_t i = 0; i < box_count(&model); i++)
        *box_texel(&model, i) = 0xff030201;
    ck_assert_cl(clEnqueueFillImage(gpu()->queue, model.image, (cl_uint[]){1, 2, 3, 300}, model.origin,
                                    model.region, NO_EVENTS));
    assert_matches(&model);
}

LOOP_TEST(a_box_travels_through_a_buffer_and_another_image, ARRAY_SIZE(shapes))
{
    static struct model model;
    static uint32_t box[MAX_TEXELS];
    cl_command_queue queue = gpu()->queue;

    start_model(&model, &shapes[_i]);
    cl_mem buffer = gpu_buffer(NULL, sizeof(box));
    cl_mem volume =
        gpu_image(0, rgba8, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 80, 40, .image_depth = 6}, NULL);
    ck_assert_cl(
        clEnqueueCopyImage(queue, model.image, volume, model.origin, AT(7, 3, 2), model.region, NO_EVENTS));
    ck_assert_cl(clEnqueueCopyImageToBuffer(queue, volume, buffer, AT(7, 3, 2), model.region, 8, NO_EVENTS));
    gpu_read(buffer, box, sizeof(box));
    for (size_t i = 0; i < box_count(&model); i++)
        if (box[2 + i] != *box_texel(&model, i))
            ck_abort_msg("texel %zu", i);

    ck_assert_cl(
        clEnqueueCopyBufferToImage(queue, buffer, model.image, 4, model.origin, model.region, NO_EVENTS));
    for (size_t i = 0; i < box_count(&model); i++)
        *box_texel(&model, i) = box[1 + i];
    assert_matches(&model);
}

LOOP_TEST(a_map_shows_the_box_and_an_unmap_stores_it, ARRAY_SIZE(shapes))
{
    static struct model model;
    size_t row_pitch, slice_pitch;

    start_model(&model, &shapes[_i]);
    char *mapped = clEnqueueMapImage(gpu()->queue, model.image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                     model.origin, model.region, &row_pitch, &slice_pitch, NO_EVENTS, NULL);
    if (shapes[_i].desc.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        row_pitch = slice_pitch;
    for (size_t i = 0; i < box_count(&model); i++) {
        size_t row = i / model.region[0];
        uint32_t *texel =
            (uint32_t *)(mapped + row / model.region[1] * slice_pitch + row % model.region[1] * row_pitch) +
            i % model.region[0];

        if ((*texel)++ != (*box_texel(&model, i))++)
            ck_abort_msg("texel %zu", i);
    }
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, model.image, mapped, NO_EVENTS));
    assert_matches(&model);
}

TEST(an_image_on_a_host_pointer_keeps_its_pitch)
{
    uint32_t host[3][8] = {{1, 2}, {3, 4}, {5, 6}}, texels[6];
    cl_image_desc desc = flat(2, 3);
    size_t pitch;

    desc.image_row_pitch = sizeof(host[0]);
    cl_mem image = gpu_image(CL_MEM_USE_HOST_PTR, rgba8, desc, host);
    read_image(image, AT(0), AT(2, 3, 1), texels);
    ck_assert_mem_eq(texels, ((uint32_t[]){1, 2, 3, 4, 5, 6}), sizeof(texels));

    ck_assert_cl(clEnqueueWriteImage(gpu()->queue, image, CL_TRUE, AT(1, 2), AT(1, 1, 1), 0, 0,
                                     &(uint32_t){9}, NO_EVENTS));
    void *mapped = clEnqueueMapImage(gpu()->queue, image, CL_TRUE, CL_MAP_READ, AT(1, 2), AT(1, 1, 1), &pitch,
                                     NULL, NO_EVENTS, NULL);
    ck_assert(mapped == &host[2][1] && host[2][1] == 9 && pitch == sizeof(host[0]));
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, image, mapped, NO_EVENTS));
    ck_assert_cl(clFinish(gpu()->queue));
}

TEST(an_image_of_a_buffer_shares_its_memory)
{
    cl_mem buffer = gpu_buffer((uint32_t[]){1, 2, 3}, 12);
    cl_mem image =
        gpu_image(0, rgba8, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 3, .buffer = buffer}, NULL);

    ck_assert_cl(clEnqueueCopyImage(gpu()->queue, image, image, AT(2), AT(0), AT(1, 1, 1), NO_EVENTS));
    ck_assert_uint_eq(first_dword(buffer), 3);
}

static const struct {
    cl_image_format format;
    float colour[4];
    uint64_t texel;
} colours[] = {
    {{CL_BGRA, CL_UNORM_INT8}, {1, 0.5F, -1, 2}, 0xffff8000},
    {{CL_RG, CL_SNORM_INT16}, {-2, 0.25F}, 0x20008001},
    {{CL_RGBA, CL_HALF_FLOAT}, {1, -2, 0.5F, 65504}, 0x7bff3800c0003c00},
    {{CL_R, CL_FLOAT}, {1.5F}, 0x3fc00000},
};

LOOP_TEST(a_fill_converts_its_colour, ARRAY_SIZE(colours))
{
    cl_mem image = gpu_image(0, colours[_i].format, flat(3, 3), NULL);
    uint64_t texel = 0;

    ck_assert_cl(clEnqueueFillImage(gpu()->queue, image, colours[_i].colour, AT(0), AT(3, 3, 1), NO_EVENTS));
    read_image(image, AT(2, 1), AT(1, 1, 1), &texel);
    ck_assert_uint_eq(texel, colours[_i].texel);
}

TEST(wrong_images_and_boxes_are_refused)
{
    cl_context context = gpu()->context;
    cl_mem image = gpu_image(0, rgba8, flat(4, 4), NULL);
    cl_mem floats = gpu_image(0, (cl_image_format){CL_R, CL_FLOAT}, flat(4, 4), NULL);
    cl_command_queue queue = gpu()->queue;

    assert_not_created(clCreateImage2D(context, 0, &rgba8, 1 << 20, 1, 0, NULL, &status),
                       CL_INVALID_IMAGE_SIZE);
    assert_not_created(
        clCreateImage2D(context, 0, &(cl_image_format){CL_RGB, CL_FLOAT}, 1, 1, 0, NULL, &status),
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_not_created(
        clCreateImage2D(context, 0, &(cl_image_format){CL_ARGB, CL_SNORM_INT8}, 1, 1, 0, NULL, &status),
        CL_IMAGE_FORMAT_NOT_SUPPORTED);
    ck_assert_int_eq(clEnqueueCopyImage(queue, image, floats, AT(0), AT(0), AT(1, 1, 1), NO_EVENTS),
                     CL_IMAGE_FORMAT_MISMATCH);
    ck_assert_int_eq(clEnqueueCopyImage(queue, image, image, AT(0), AT(1, 1), AT(2, 2, 1), NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ck_assert_int_eq(clEnqueueCopyImage(queue, image, image, AT(0), AT(3, 3), AT(2, 1, 1), NO_EVENTS),
                     CL_INVALID_VALUE);
}

/* The second launch reads what the first wrote, and each goes through the tiles that the host laid out. */
TEST(kernels_and_the_host_agree_on_the_layout)
{
    enum { WIDTH = 70, HEIGHT = 37 };
    static uint32_t texels[HEIGHT][WIDTH], result[HEIGHT][WIDTH];
    cl_kernel kernel = gpu_kernel(
        "kernel void flip(read_only image2d_t from, write_only image2d_t to) {"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
        "    write_imageui(to, (int2)(get_image_width(to) - 1 - at.x, at.y), read_imageui(from, at).yzwx); }",
        NULL);

    fill_with_noise(texels, sizeof(texels));
    cl_mem first = gpu_image(0, rgba8, flat(WIDTH, HEIGHT), texels);
    cl_mem second = gpu_image(0, rgba8, flat(WIDTH, HEIGHT), NULL);
    GPU_SET_ARGS(kernel, GPU_MEM(first), GPU_MEM(second));
    gpu_launch(kernel, GPU_RANGE(WIDTH, HEIGHT));
    GPU_RUN(kernel, GPU_RANGE(WIDTH, HEIGHT), GPU_MEM(second), GPU_MEM(first));

    read_image(first, AT(0), AT(WIDTH, HEIGHT, 1), result);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            texels[y][x] = texels[y][x] >> 16 | texels[y][x] << 16;
    ck_assert_int_eq(memcmp(result, texels, sizeof(result)), 0);
}

/* Samples of the row 10 20 30 40. */
static const struct {
    bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    float x, expected;
} samples[] = {
    {false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 2.5F, 30},
    {false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 9, 40},
    {false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, 9, 40},
    {false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 9, 0},
    {false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, 1.25F, 17.5F},
    {true, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1.3F, 20},
    {true, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 1.3F, 30},
};

LOOP_TEST(a_sampler_argument_decides_how_to_sample, ARRAY_SIZE(samples))
{
    cl_mem image =
        gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_FLOAT}, flat(4, 1), (float[]){10, 20, 30, 40});
    cl_sampler sampler = gpu_sampler(samples[_i].normalized, samples[_i].addressing, samples[_i].filter);
    cl_kernel kernel = gpu_kernel("kernel void f(global float4 *out, image2d_t image, sampler_t how, float x)"
                                  "{ *out = read_imagef(image, how, (float2)(x, 0.5f)); }",
                                  NULL);
    float colour[4];

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(colour), GPU_MEM(image), GPU_VALUE(cl_sampler, sampler),
            GPU_VALUE(float, samples[_i].x));
    ck_assert_float_eq_tol(colour[0], samples[_i].expected, 0.1);
    ck_assert_float_eq(colour[3], 1);
}

/* The host's fill and the sampler convert in opposite directions. */
TEST(every_listed_format_reads_back_its_colour)
{
    cl_program program = gpu_build(
        "kernel void reals(global float4 *out, image2d_t image) { *out = read_imagef(image, (int2)1); }"
        "kernel void ints(global int4 *out, image2d_t image) { *out = read_imagei(image, (int2)1); }"
        "kernel void uints(global uint4 *out, image2d_t image) { *out = read_imageui(image, (int2)1); }",
        NULL);
    cl_image_format formats[128];
    cl_uint count;

    ck_assert_cl(clGetSupportedImageFormats(gpu()->context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                            ARRAY_SIZE(formats), formats, &count));
    ck_assert_uint_ge(count, 35);
    for (const cl_image_format *format = formats; format < formats + count; format++) {
        if (format->image_channel_order == CL_NV12_INTEL) /* It is filled by its planes. */
            continue;

        cl_channel_type type = format->image_channel_data_type;
        bool is_real = type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32;
        unsigned channel = format->image_channel_order == CL_A ? 3 : 0;
        cl_mem image = gpu_image(CL_MEM_READ_ONLY, *format, flat(2, 2), NULL);
        union {
            float reals[4];
            int integers[4];
        } colour = {.integers = {10, 20, 30, 40}}, result;

        if (is_real)
            memcpy(colour.reals, (float[]){0.2F, 0.4F, 0.6F, 0.8F}, sizeof(colour));
        ck_assert_cl(clEnqueueFillImage(gpu()->queue, image, &colour, AT(0), AT(2, 2, 1), NO_EVENTS));
        GPU_RUN(gpu_kernel_of(program, is_real                   ? "reals"
                                       : type < CL_UNSIGNED_INT8 ? "ints"
                                                                 : "uints"),
                GPU_RANGE(1), GPU_OUT(result), GPU_MEM(image));
        ck_assert_msg(is_real ? fabsf(result.reals[channel] - colour.reals[channel]) < 0.01F
                              : result.integers[0] == 10,
                      "order %#x, type %#x", format->image_channel_order, type);
    }
}

/* These are large enough for the GPU. An odd first column makes it move single texels. */
LOOP_TEST(large_boxes_move_between_tiles_and_rows, 2)
{
    enum { WIDTH = 300, HEIGHT = 330, DEPTH = 4, BOX_WIDTH = 288, BOX_HEIGHT = 325, BOX_DEPTH = 3 };
    static uint32_t box[BOX_DEPTH][BOX_HEIGHT][BOX_WIDTH], texels[DEPTH][HEIGHT][WIDTH];
    const size_t *origin = AT(4 + _i, 3, 1), *region = AT(BOX_WIDTH, BOX_HEIGHT, BOX_DEPTH);
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D, WIDTH, HEIGHT, .image_depth = DEPTH};
    cl_mem first = gpu_image(0, rgba8, desc, NULL), second = gpu_image(0, rgba8, desc, NULL);
    cl_command_queue queue = gpu()->queue;

    fill_with_noise(box, sizeof(box));
    ck_assert_cl(clEnqueueCopyBufferToImage(queue, gpu_buffer(box, sizeof(box)), first, 0, AT(8, 1), region,
                                            NO_EVENTS));
    ck_assert_cl(clEnqueueFillImage(queue, second, (cl_uint[]){1, 2, 3, 4}, AT(0), AT(WIDTH, HEIGHT, DEPTH),
                                    NO_EVENTS));
    ck_assert_cl(clEnqueueCopyImage(queue, first, second, AT(8, 1), origin, region, NO_EVENTS));
    read_image(second, AT(0), AT(WIDTH, HEIGHT, DEPTH), texels);

    for (size_t i = 0; i < (size_t)DEPTH * HEIGHT * WIDTH; i++) {
        size_t x = i % WIDTH - origin[0], y = i / WIDTH % HEIGHT - origin[1],
               z = i / WIDTH / HEIGHT - origin[2];
        bool is_inside = x < BOX_WIDTH && y < BOX_HEIGHT && z < BOX_DEPTH;

        if (texels[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH] !=
            (is_inside ? box[z][y][x] : 0x04030201))
            ck_abort_msg("texel %zu", i);
    }
}

/* The host moves blocks of 16 by 4 texels, with margins, and streams them if they are many and aligned. */
LOOP_TEST(the_host_moves_large_boxes_in_and_out_of_tiles, 4)
{
    enum { SIDE = 1100 };
    static uint32_t box[SIDE * SIDE], back[SIDE * SIDE], texels[SIDE][SIDE];
    const size_t *origin = AT(_i & 1 ? 5 : 20, _i & 1 ? 3 : 8), *region = AT(_i & 2 ? 1037 : 1060, 1026, 1);
    cl_mem image = gpu_image(0, rgba8, flat(SIDE, SIDE), NULL), buffer = gpu_buffer(NULL, sizeof(texels));
    cl_command_queue queue = gpu()->queue;

    fill_with_noise(box, sizeof(box));
    ck_assert_cl(
        clEnqueueFillImage(queue, image, (cl_uint[]){1, 2, 3, 4}, AT(0), AT(SIDE, SIDE, 1), NO_EVENTS));
    ck_assert_cl(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, box, NO_EVENTS));
    read_image(image, origin, region, back);
    ck_assert(memcmp(back, box, region[0] * region[1] * sizeof(*box)) == 0);

    /* The GPU does this one. */
    ck_assert_cl(clEnqueueCopyImageToBuffer(queue, image, buffer, AT(0), AT(SIDE, SIDE, 1), 0, NO_EVENTS));
    gpu_read(buffer, texels, sizeof(texels));
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        size_t x = i % SIDE - origin[0], y = i / SIDE - origin[1];

        if (texels[i / SIDE][i % SIDE] !=
            (x < region[0] && y < region[1] ? box[y * region[0] + x] : 0x04030201))
            ck_abort_msg("texel %zu", i);
    }
}

/* Rows of whole cache lines, at each distance from the start of one. */
LOOP_TEST(a_large_box_is_read_to_any_address, 6)
{
    enum { WIDTH = 1040, HEIGHT = 1030, LEFT = 4, ROW_BYTES = 4096 };
    static _Alignas(64) uint8_t back[HEIGHT * ROW_BYTES + 128];
    static uint32_t texels[HEIGHT][WIDTH];
    const size_t lead = (size_t[]){0, 4, 16, 20, 32, 48}[_i], left = LEFT + _i % 2;

    fill_with_noise(texels, sizeof(texels));
    read_image(gpu_image(CL_MEM_COPY_HOST_PTR, rgba8, flat(WIDTH, HEIGHT), texels), AT(left),
               AT(ROW_BYTES / 4, HEIGHT, 1), back + lead);
    for (size_t y = 0; y < HEIGHT; y++)
        ck_assert(memcmp(back + lead + y * ROW_BYTES, &texels[y][left], ROW_BYTES) == 0);
    ck_assert(back[lead + (size_t)HEIGHT * ROW_BYTES] == 0 && (!lead || back[lead - 1] == 0));
}

TEST(the_gpu_brings_a_large_box_to_its_map_and_back)
{
    enum { SIDE = 700, EDGE = 20, INNER = SIDE - 2 * EDGE };
    static uint32_t texels[SIDE][SIDE], back[SIDE][SIDE];
    size_t pitch;

    fill_with_noise(texels, sizeof(texels));

    cl_mem image = gpu_image(CL_MEM_COPY_HOST_PTR, rgba8, flat(SIDE, SIDE), texels);
    uint32_t *box = clEnqueueMapImage(gpu()->queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      AT(EDGE, EDGE), AT(INNER, INNER, 1), &pitch, NULL, NO_EVENTS, NULL);
    for (size_t y = 0; y < INNER; y++) {
        for (size_t x = 0; x < INNER; x++) {
            box[y * pitch / sizeof(*box) + x] += x;
            texels[EDGE + y][EDGE + x] += x;
        }
    }
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, image, box, NO_EVENTS));
    read_image(image, AT(0), AT(SIDE, SIDE, 1), back);
    ck_assert(memcmp(back, texels, sizeof(texels)) == 0);
}

TEST(a_2d_image_may_lie_on_a_buffer_or_on_another_image)
{
    cl_kernel kernel = gpu_kernel(
        "kernel void f(global float *out, image2d_t image) { *out = read_imagef(image, (int2)1).x; }", NULL);
    cl_mem buffer = gpu_buffer((uint32_t[16]){[9] = 51}, 64);
    cl_image_desc desc = flat(2, 2);
    float red;

    desc.image_row_pitch = 32;
    desc.buffer = buffer;
    cl_mem plain = gpu_image(0, (cl_image_format){CL_RGBA, CL_UNORM_INT8}, desc, NULL);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(red), GPU_MEM(plain));
    ck_assert_float_eq_tol(red, 0.2, 1e-4);

    desc.mem_object = plain;
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(red),
            GPU_MEM(gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}, desc, NULL)));
    ck_assert_float_eq_tol(red, 0.0331, 1e-3);
}

/* The type and the coordinates of each of the shapes. */
static const char *const shape_options[] = {
    "-DT=image1d_t -DAT=id.x",     "-DT=image1d_array_t -DAT=id.xy", "-DT=image2d_t -DAT=id.xy",
    "-DT=image2d_array_t -DAT=id", "-DT=image3d_t -DAT=id",
};

LOOP_TEST(kernels_read_and_write_every_shape, ARRAY_SIZE(shapes))
{
    static struct model model;
    cl_kernel kernel =
        gpu_kernel("#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                   "kernel void f(read_only T from, write_only T to) {"
                   "    int4 id = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);"
                   "    write_imageui(to, AT, 255 - read_imageui(from, AT)); }",
                   shape_options[_i]);

    start_model(&model, &shapes[_i]);
    cl_mem from = model.image;
    model.image = gpu_image(0, rgba8, shapes[_i].desc, NULL);
    GPU_RUN(kernel, GPU_RANGE(model.size[0], model.size[1], model.size[2]), GPU_MEM(from),
            GPU_MEM(model.image));
    for (size_t i = 0; i < MAX_TEXELS; i++)
        model.texels[i] ^= UINT32_MAX;
    assert_matches(&model);
}

TEST(a_kernel_reads_back_what_it_wrote_to_an_image)
{
    gpu_require("__opencl_c_read_write_images");

    cl_kernel kernel = gpu_kernel("kernel void f(read_write image2d_t image) {"
                                  "    for (int i = 0; i < 3; i++) {"
                                  "        write_imageui(image, (int2)0, read_imageui(image, (int2)0) * 2);"
                                  "        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,"
                                  "                               memory_scope_work_item); } }",
                                  "-cl-std=CL3.0");
    uint32_t texel = 0x04030201;
    cl_mem image = gpu_image(0, rgba8, flat(1, 1), &texel);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_MEM(image));
    read_image(image, AT(0), AT(1, 1, 1), &texel);
    ck_assert_uint_eq(texel, 0x20181008);
}
