/* cl_intel_packed_yuv. */
#include <CL/cl_ext.h>

#include "utests/video/texels.h"

enum { WIDTH = 70, HEIGHT = 37, PAIRS = WIDTH / 2 * HEIGHT };

/* Where in a pair's four bytes each component is. */
static const struct packing {
    cl_channel_order order;
    unsigned y[2], u, v;
} packings[] = {
    {CL_YUYV_INTEL, {0, 2}, 1, 3},
    {CL_UYVY_INTEL, {1, 3}, 0, 2},
    {CL_YVYU_INTEL, {0, 2}, 3, 1},
    {CL_VYUY_INTEL, {1, 3}, 2, 0},
};

static const cl_image_format yuyv = {CL_YUYV_INTEL, CL_UNORM_INT8};
static const cl_image_desc flat = {CL_MEM_OBJECT_IMAGE2D, WIDTH, .image_height = HEIGHT};
static uint8_t pairs[PAIRS][4];

static cl_mem noisy_image(cl_channel_order order, cl_mem_flags flags)
{
    fill_with_noise(pairs, sizeof(pairs));
    return gpu_image(CL_MEM_READ_ONLY | flags, (cl_image_format){order, CL_UNORM_INT8}, flat, pairs);
}

LOOP_TEST(kernels_read_v_y_and_u, ARRAY_SIZE(packings))
{
    const struct packing *packing = &packings[_i];
    cl_ushort4 *texels = sample_image(gpu()->queue, noisy_image(packing->order, 0), UINT8_MAX);

    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *pair = pairs[i / 2];

        assert_texel(texels[i], pair[packing->v], pair[packing->y[i % 2]], pair[packing->u], UINT8_MAX);
    }
    free(texels);
}

TEST(the_host_moves_whole_pairs)
{
    cl_mem image = noisy_image(CL_YUYV_INTEL, 0);
    const uint8_t pair[] = {1, 2, 3, 4};
    uint8_t unused[8];

    ck_assert_uint_eq(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), 2);
    ck_assert_cl(
        clEnqueueWriteImage(gpu()->queue, image, CL_TRUE, AT(2, 1), AT(2, 1, 1), 0, 0, pair, NO_EVENTS));
    memcpy(pairs[WIDTH / 2 + 1], pair, sizeof(pair));

    uint8_t *bytes = read_whole_image(gpu()->queue, image);
    ck_assert_mem_eq(bytes, pairs, sizeof(pairs));
    free(bytes);
    ck_assert_int_eq(
        clEnqueueReadImage(gpu()->queue, image, CL_TRUE, AT(1), AT(2, 1, 1), 0, 0, unused, NO_EVENTS),
        CL_INVALID_VALUE);
    ck_assert_int_eq(
        clEnqueueReadImage(gpu()->queue, image, CL_TRUE, AT(0), AT(3, 1, 1), 0, 0, unused, NO_EVENTS),
        CL_INVALID_VALUE);
}

TEST(kernels_write_pairs_through_an_rgba_image)
{
    cl_mem image = noisy_image(CL_YUYV_INTEL, CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL);
    cl_image_desc halved = {CL_MEM_OBJECT_IMAGE2D, WIDTH / 2, HEIGHT, .mem_object = image};
    cl_mem view = gpu_image(CL_MEM_WRITE_ONLY, (cl_image_format){CL_RGBA, CL_UNORM_INT8}, halved, NULL);
    cl_kernel kernel = gpu_kernel("kernel void mark(write_only image2d_t pairs) {"
                                  "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                                  "    write_imagef(pairs, at, (float4)(at.x, 100, at.y, 200) / 255);"
                                  "}",
                                  NULL);

    GPU_SET_ARGS(kernel, GPU_MEM(view));
    launch_over(gpu()->queue, kernel, view);

    cl_ushort4 *texels = sample_image(gpu()->queue, image, UINT8_MAX);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            assert_texel(texels[y * WIDTH + x], 200, x % 2 ? y : x / 2, 100, UINT8_MAX);
    free(texels);
}

TEST(only_flat_read_only_images_of_even_width_are_made)
{
    cl_context context = gpu()->context;
    cl_image_desc odd = flat, deep = flat;

    odd.image_width = WIDTH + 1;
    deep.image_type = CL_MEM_OBJECT_IMAGE3D;
    deep.image_depth = 2;
    assert_not_created(clCreateImage(context, CL_MEM_READ_ONLY, &yuyv, &odd, NULL, &status),
                       CL_INVALID_IMAGE_DESCRIPTOR);
    ck_assert_ptr_null(clCreateImage(context, CL_MEM_READ_ONLY, &yuyv, &deep, NULL, NULL));
    ck_assert_ptr_null(clCreateImage(context, CL_MEM_READ_WRITE, &yuyv, &flat, NULL, NULL));
    ck_assert_ptr_null(clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_YUYV_INTEL, CL_FLOAT},
                                     &flat, NULL, NULL));
}

LOOP_TEST(a_fill_takes_v_y_and_u, ARRAY_SIZE(packings))
{
    const struct packing *packing = &packings[_i];
    const float colour[] = {10 / 255.F, 20 / 255.F, 30 / 255.F, 1};
    cl_mem image = noisy_image(packing->order, 0);
    uint8_t *pair = pairs[WIDTH / 2 + 1];

    ck_assert_cl(clEnqueueFillImage(gpu()->queue, image, colour, AT(2, 1), AT(2, 1, 1), NO_EVENTS));
    pair[packing->v] = 10;
    pair[packing->y[0]] = pair[packing->y[1]] = 20;
    pair[packing->u] = 30;

    uint8_t *bytes = read_whole_image(gpu()->queue, image);
    ck_assert_mem_eq(bytes, pairs, sizeof(pairs));
    free(bytes);
}
