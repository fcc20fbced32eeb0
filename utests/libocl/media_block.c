/* cl_intel_media_block_io: a block's rows, each padded to a power of two, are dealt out to the lanes in turn.
 */
#include <stdio.h>

#include "utests/gpu.h"

enum { ROW_BYTES = 64, ROWS = 32, FROM_X = 8, FROM_Y = 3, TO_X = 12, TO_Y = 5, MAX_BLOCK_BYTES = 512 };

static const char source[] =
    "#define CAT(a, b) a##b\n"
    "#define NAME(a, b) CAT(a, b)\n"
    "__attribute__((intel_reqd_sub_group_size(LANES)))\n"
    "kernel void f(global T *out, read_only image2d_t from, write_only image2d_t to) {\n"
    "    V block = NAME(intel_sub_group_media_block_read_, SUFFIX)((int2)(8, 3), WIDTH, HEIGHT, from);\n"
    "    for (int i = 0; i < sizeof(V) / sizeof(T); i++)\n"
    "        out[i * LANES + get_sub_group_local_id()] = ((T *)&block)[i];\n"
    "    NAME(intel_sub_group_media_block_write_, SUFFIX)((int2)(12, 5), WIDTH, HEIGHT, block, to);\n"
    "}";

static const struct shape {
    const char *type, *suffix, *count;
    int element_bytes, lanes, width, height;
} shapes[] = {
    {"uchar", "uc", "", 1, 16, 4, 4},    {"uchar", "uc", "16", 1, 16, 16, 16},
    {"uchar", "uc", "8", 1, 8, 12, 3},   {"uchar", "uc", "4", 1, 32, 20, 3},
    {"ushort", "us", "2", 2, 16, 2, 15}, {"ushort", "us", "16", 2, 8, 10, 7},
    {"uint", "ui", "", 4, 16, 1, 9},     {"uint", "ui", "4", 4, 16, 8, 8},
    {"uint", "ui", "8", 4, 8, 3, 16},    {"uint", "ui", "2", 4, 32, 5, 6},
};

static cl_mem image_of(const void *texels)
{
    return gpu_image(CL_MEM_READ_WRITE, (cl_image_format){CL_R, CL_UNSIGNED_INT8},
                     (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = ROW_BYTES, .image_height = ROWS},
                     texels);
}

LOOP_TEST(a_media_block_moves_exactly_its_shape, ARRAY_SIZE(shapes))
{
    const struct shape *shape = &shapes[_i];
    int width = shape->width * shape->element_bytes, pitch = 1 << log2_ceil(width);
    uint8_t from[ROWS][ROW_BYTES], to[ROWS][ROW_BYTES] = {0}, expected[ROWS][ROW_BYTES] = {0},
                                   out[MAX_BLOCK_BYTES];
    char options[200];

    if (shape->lanes == 32)
        gpu_require(GPU_SIMD32);
    for (int i = 0; i < ROWS * ROW_BYTES; i++)
        from[i / ROW_BYTES][i % ROW_BYTES] = 1 + i % 251;
    snprintf(options, sizeof(options), "-DT=%s -DV=%s%s -DSUFFIX=%s%s -DLANES=%d -DWIDTH=%d -DHEIGHT=%d",
             shape->type, shape->type, shape->count, shape->suffix, shape->count, shape->lanes, shape->width,
             shape->height);

    cl_mem target = image_of(to);
    GPU_RUN(gpu_kernel(source, options), GPU_GROUPS(shape->lanes, shape->lanes), GPU_OUT(out),
            GPU_MEM(image_of(from)), GPU_MEM(target));
    ck_assert_cl(clEnqueueReadImage(gpu()->queue, target, CL_TRUE, (size_t[3]){0},
                                    (size_t[]){ROW_BYTES, ROWS, 1}, 0, 0, to, 0, NULL, NULL));
    for (int y = 0; y < shape->height; y++) {
        for (int x = 0; x < width; x++) {
            ck_assert_uint_eq(out[y * pitch + x], from[FROM_Y + y][FROM_X + x]);
            expected[TO_Y + y][TO_X + x] = from[FROM_Y + y][FROM_X + x];
        }
    }
    ck_assert_mem_eq(to, expected, sizeof(to));
}

TEST(a_read_past_the_right_edge_repeats_the_last_texel)
{
    cl_kernel kernel = gpu_kernel(
        "__attribute__((intel_reqd_sub_group_size(8)))"
        "kernel void f(global uchar *out, read_only image2d_t from) {"
        "    out[get_local_id(0)] = intel_sub_group_media_block_read_uc((int2)(60, 0), 8, 1, from);"
        "}",
        NULL);
    uint8_t from[ROWS][ROW_BYTES] = {{[ROW_BYTES - 4] = 1, 2, 3, 4}}, out[8];

    GPU_RUN(kernel, GPU_GROUPS(8, 8), GPU_OUT(out), GPU_MEM(image_of(from)));
    ck_assert_mem_eq(out, ((uint8_t[]){1, 2, 3, 4, 4, 4, 4, 4}), sizeof(out));
}
