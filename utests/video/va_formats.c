/* Each plane of each format of surface, between the VA-API driver's own mapping and kernels. */
#include "utests/video/va.h"

/* Neither is a multiple of a tile, and the planes span several. */
enum { WIDTH = 150, HEIGHT = 70, MAX_BYTES = WIDTH * HEIGHT * 4 };

static const struct plane {
    uint32_t fourcc;
    cl_uint index;
    cl_image_format format;
    unsigned channels;
    size_t width, height;
} planes[] = {
    {VA_FOURCC_NV12, 0, {CL_R, CL_UNORM_INT8}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_NV12, 1, {CL_RG, CL_UNORM_INT8}, 2, WIDTH / 2, HEIGHT / 2},
    {VA_FOURCC_P010, 0, {CL_R, CL_UNORM_INT16}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_P010, 1, {CL_RG, CL_UNORM_INT16}, 2, WIDTH / 2, HEIGHT / 2},
    {VA_FOURCC_P012, 0, {CL_R, CL_UNORM_INT16}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_P012, 1, {CL_RG, CL_UNORM_INT16}, 2, WIDTH / 2, HEIGHT / 2},
    {VA_FOURCC_P016, 0, {CL_R, CL_UNORM_INT16}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_P016, 1, {CL_RG, CL_UNORM_INT16}, 2, WIDTH / 2, HEIGHT / 2},
    {VA_FOURCC_Y210, 0, {CL_RGBA, CL_UNORM_INT16}, 4, WIDTH / 2, HEIGHT},
    {VA_FOURCC_Y216, 0, {CL_RGBA, CL_UNORM_INT16}, 4, WIDTH / 2, HEIGHT},
    {VA_FOURCC_AYUV, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_ARGB, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_XRGB, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_ABGR, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_XBGR, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_RGBA, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_RGBX, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_BGRA, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_BGRX, 0, {CL_RGBA, CL_UNORM_INT8}, 4, WIDTH, HEIGHT},
    {VA_FOURCC_RGBP, 0, {CL_R, CL_UNORM_INT8}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_RGBP, 1, {CL_R, CL_UNORM_INT8}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_RGBP, 2, {CL_R, CL_UNORM_INT8}, 1, WIDTH, HEIGHT},
    {VA_FOURCC_BGRP, 2, {CL_R, CL_UNORM_INT8}, 1, WIDTH, HEIGHT},
};

static union {
    uint8_t bytes[MAX_BYTES];
    uint16_t words[MAX_BYTES / 2];
} picture;

static void assert_kernel_sees_picture(cl_mem image, const struct plane *plane, bool is_deep)
{
    cl_ushort4 *texels = sample_image(va.queue, image, is_deep ? UINT16_MAX : UINT8_MAX);

    for (size_t i = 0; i < plane->width * plane->height * plane->channels; i++) {
        unsigned seen = texels[i / plane->channels].s[i % plane->channels];

        if (seen != (is_deep ? picture.words[i] : picture.bytes[i]))
            ck_abort_msg("%.4s: channel %zu is %u", (const char *)&plane->fourcc, i, seen);
    }
    free(texels);
}

LOOP_TEST(kernels_and_the_host_read_and_write_a_plane, ARRAY_SIZE(planes))
{
    const struct plane *plane = &planes[_i];
    bool is_deep = plane->format.image_channel_data_type == CL_UNORM_INT16;
    size_t row_bytes = plane->width * plane->channels * (is_deep ? 2 : 1);
    static uint8_t written[MAX_BYTES];

    va_open();

    VASurfaceID from = va_new_surface(plane->fourcc, WIDTH, HEIGHT);
    VASurfaceID to = va_new_surface(plane->fourcc, WIDTH, HEIGHT);
    cl_mem images[] = {va_plane_image(from, plane->index, CL_MEM_READ_ONLY),
                       va_plane_image(to, plane->index, CL_MEM_WRITE_ONLY)};
    cl_image_format format = INFO(cl_image_format, clGetImageInfo, images[0], CL_IMAGE_FORMAT);
    cl_kernel invert =
        build_kernel(va.queue, "kernel void invert(read_only image2d_t from, write_only image2d_t to) {"
                               "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                               "    write_imagef(to, at, 1 - read_imagef(from, at));"
                               "}");

    ck_assert_mem_eq(&format, &plane->format, sizeof(format));
    ck_assert_uint_eq(width_of(images[0]), plane->width);
    ck_assert_uint_eq(height_of(images[0]), plane->height);
    fill_with_noise(&picture, sizeof(picture));
    va_write_plane(from, plane->index, &picture, row_bytes, plane->height);
    ck_assert_cl(va.acquire(va.queue, 2, images, NO_EVENTS));
    assert_kernel_sees_picture(images[0], plane, is_deep);

    uint8_t *read = read_whole_image(va.queue, images[0]);
    ck_assert_int_eq(memcmp(read, &picture, row_bytes * plane->height), 0);
    free(read);

    GPU_SET_ARGS(invert, GPU_MEM(images[0]), GPU_MEM(images[1]));
    launch_over(va.queue, invert, images[1]);
    ck_assert_cl(va.release(va.queue, 2, images, NO_EVENTS));
    va_read_plane(to, plane->index, written, row_bytes, plane->height);
    for (size_t i = 0; i < row_bytes * plane->height; i++)
        if (written[i] != UINT8_MAX - picture.bytes[i])
            ck_abort_msg("%.4s: byte %zu is %u", (const char *)&plane->fourcc, i, written[i]);
}

TEST(an_odd_size_keeps_its_last_chroma)
{
    enum { ROWS = HEIGHT / 2, ROW_BYTES = WIDTH };

    va_open();

    VASurfaceID surface = va_new_surface(VA_FOURCC_NV12, WIDTH - 1, HEIGHT - 1);
    cl_mem chroma = va_plane_image(surface, 1, CL_MEM_READ_ONLY);

    fill_with_noise(&picture, sizeof(picture));
    va_write_plane(surface, 1, &picture, ROW_BYTES, ROWS);
    va_acquire(chroma);
    ck_assert_uint_eq(width_of(chroma), WIDTH / 2);
    ck_assert_uint_eq(height_of(chroma), ROWS);
    assert_kernel_sees_picture(chroma, &planes[1], false);
}
