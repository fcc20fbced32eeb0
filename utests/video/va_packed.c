/* Surfaces of packed YUV. */
#include "utests/video/va.h"

enum { WIDTH = 150, HEIGHT = 70 };

LOOP_TEST(packed_surfaces_give_v_y_and_u, 2)
{
    gpu_require("cl_intel_packed_yuv");

    static uint8_t picture[2 * WIDTH * HEIGHT];
    unsigned luma = _i, chroma = 1 - _i; /* The first byte of each. */

    va_open();

    VASurfaceID surface = va_new_surface(luma ? VA_FOURCC_UYVY : VA_FOURCC_YUY2, WIDTH, HEIGHT);
    cl_mem image = va_plane_image(surface, 0, CL_MEM_READ_WRITE);

    fill_with_noise(picture, sizeof(picture));
    va_write_plane(surface, 0, picture, 2 * WIDTH, HEIGHT);
    va_acquire(image);

    cl_ushort4 *texels = sample_image(va.queue, image, UINT8_MAX);
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *pair = &picture[i / 2 * 4];

        assert_texel(texels[i], pair[chroma + 2], picture[2 * i + luma], pair[chroma], UINT8_MAX);
    }
    free(texels);
}

TEST(kernels_write_a_packed_surface_through_an_rgba_image)
{
    gpu_require("cl_intel_packed_yuv");

    static uint8_t written[HEIGHT][WIDTH / 2][4];

    va_open();

    VASurfaceID surface = va_new_surface(VA_FOURCC_YUY2, WIDTH, HEIGHT);
    cl_mem image = va_plane_image(surface, 0, CL_MEM_READ_WRITE);
    cl_image_desc halved = {CL_MEM_OBJECT_IMAGE2D, WIDTH / 2, HEIGHT, .mem_object = image};
    cl_mem pairs =
        clCreateImage(va.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &halved, NULL, NULL);
    cl_kernel mark =
        build_kernel(va.queue, "kernel void mark(write_only image2d_t pairs) {"
                               "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                               "    write_imagef(pairs, at, (float4)(at.x, 100, at.y, 200) / 255);"
                               "}");

    va_acquire(image);
    GPU_SET_ARGS(mark, GPU_MEM(pairs));
    launch_over(va.queue, mark, pairs);
    va_release(image);
    va_read_plane(surface, 0, written, sizeof(*written), HEIGHT);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH / 2; x++)
            ck_assert_mem_eq(written[y][x], ((uint8_t[]){x, 100, y, 200}), 4);
}

TEST(media_blocks_write_a_packed_surface)
{
    gpu_require("cl_intel_packed_yuv");

    cl_uint written[8];

    va_open();

    VASurfaceID surface = va_new_surface(VA_FOURCC_YUY2, WIDTH, HEIGHT);
    cl_mem image = va_plane_image(surface, 0, CL_MEM_WRITE_ONLY);
    cl_kernel mark = build_kernel(
        va.queue, "__attribute__((intel_reqd_sub_group_size(8)))"
                  "kernel void mark(write_only image2d_t image)"
                  "{ intel_sub_group_block_write(image, (int2)0, 1000 + (uint)get_global_id(0)); }");

    va_acquire(image);
    GPU_SET_ARGS(mark, GPU_MEM(image));
    ck_assert_cl(clEnqueueNDRangeKernel(va.queue, mark, 1, NULL, AT(8), AT(8), NO_EVENTS));
    va_release(image);
    va_read_plane(surface, 0, written, sizeof(written), 1);
    for (cl_uint i = 0; i < ARRAY_SIZE(written); i++)
        ck_assert_uint_eq(written[i], 1000 + i);
}
