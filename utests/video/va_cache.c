/* What a context keeps of the surfaces that it has seen. */
#include <glob.h>
#include <unistd.h>

#include "sim/node/partner.h"
#include "utests/video/va.h"

enum { WIDTH = 16, HEIGHT = 16 };

/* The VA-API driver has one while the surface lives. */
static unsigned count_handles(int dma_buf)
{
    uint32_t count;

    ck_assert_int_eq(ioctl(dma_buf, PARTNER_COUNT_HANDLES, &count), 0);
    return count;
}

static void use(VASurfaceID surface)
{
    clReleaseMemObject(va_plane_image(surface, 0, CL_MEM_READ_ONLY));
}

static void destroy(VASurfaceID surface)
{
    ck_assert_va(vaDestroySurfaces(va.display, &surface, 1));
}

/* Returns the dma-buf of a surface that OpenCL has used, and that is gone. */
static int leave_dead_surface(void)
{
    VASurfaceID surface = va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT);
    int dma_buf = va_export(surface);

    use(surface);
    destroy(surface);
    return dma_buf;
}

TEST(an_import_outlives_its_images_but_not_its_context)
{
    va_open();

    int dma_buf = leave_dead_surface();
    ck_assert_uint_eq(count_handles(dma_buf), 1);
    va_close_context();
    ck_assert_uint_eq(count_handles(dma_buf), 0);
}

LOOP_TEST(an_id_that_is_used_again_gives_the_new_surface, 2)
{
    uint8_t picture[2 * HEIGHT][2 * WIDTH];

    va_open();

    VASurfaceID first = va_new_surface(VA_FOURCC_NV12, _i ? 2 * WIDTH : WIDTH, 2 * HEIGHT);
    cl_mem stale = va_plane_image(first, 0, CL_MEM_READ_ONLY);
    int dma_buf = va_export(first);

    destroy(first);
    ck_assert_uint_eq(va_new_surface(VA_FOURCC_NV12, 2 * WIDTH, 2 * HEIGHT), first);
    fill_with_noise(picture, sizeof(picture));
    va_write_plane(first, 0, picture, 2 * WIDTH, 2 * HEIGHT);

    cl_mem image = va_plane_image(first, 0, CL_MEM_READ_ONLY);
    va_acquire(image);

    uint8_t *bytes = read_whole_image(va.queue, image);
    ck_assert_mem_eq(bytes, picture, sizeof(picture));
    free(bytes);
    clReleaseMemObject(stale);
    ck_assert_uint_eq(count_handles(dma_buf), 0);
}

TEST(an_import_that_is_not_used_is_let_go)
{
    va_open();

    VASurfaceID busy = va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT);
    int dead = leave_dead_surface();
    for (unsigned i = 0; i < 512; i++)
        use(busy);
    ck_assert_uint_eq(count_handles(dead), 0);
    ck_assert_uint_eq(count_handles(va_export(busy)), 2);
}

/* Nothing touches the pages, so they cost no memory. */
TEST(dead_surfaces_hold_a_gibibyte_at_most)
{
    enum { SIDE = 4096, COUNT = 30 };
    VASurfaceID surfaces[COUNT];
    int dma_bufs[COUNT];
    uint64_t held_bytes = 0;

    va_open();
    for (size_t i = 0; i < COUNT; i++) {
        surfaces[i] = va_new_surface(VA_FOURCC_P010, SIDE, SIDE);
        dma_bufs[i] = va_export(surfaces[i]);
        use(surfaces[i]);
    }
    ck_assert_va(vaDestroySurfaces(va.display, surfaces, COUNT));
    for (size_t i = 0; i < COUNT; i++)
        held_bytes += count_handles(dma_bufs[i]) * lseek(dma_bufs[i], 0, SEEK_END);
    ck_assert_uint_gt(held_bytes, 0);
    ck_assert_uint_le(held_bytes, 1 << 30);
}

static size_t count_descriptors(void)
{
    glob_t descriptors;

    ck_assert_int_eq(glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &descriptors), 0);

    size_t count = descriptors.gl_pathc;
    globfree(&descriptors);
    return count;
}

/* As ffmpeg does it. */
static void filter_frame(cl_kernel kernel, VASurfaceID from, VASurfaceID to)
{
    cl_mem images[] = {va_plane_image(from, 0, CL_MEM_READ_ONLY), va_plane_image(from, 1, CL_MEM_READ_ONLY),
                       va_plane_image(to, 0, CL_MEM_WRITE_ONLY), va_plane_image(to, 1, CL_MEM_WRITE_ONLY)};
    cl_event events[2];
    cl_int status = va.acquire(va.queue, ARRAY_SIZE(images), images, 0, NULL, &events[0]);

    for (cl_uint i = 0; i < ARRAY_SIZE(images); i++)
        status |= clSetKernelArg(kernel, i, sizeof(cl_mem), &images[i]);
    status |= clEnqueueNDRangeKernel(va.queue, kernel, 1, NULL, AT(1), NULL, NO_EVENTS);
    status |= va.release(va.queue, ARRAY_SIZE(images), images, 0, NULL, &events[1]);
    for (size_t i = 0; i < ARRAY_SIZE(events); i++)
        status |= clReleaseEvent(events[i]);
    for (size_t i = 0; i < ARRAY_SIZE(images); i++)
        status |= clReleaseMemObject(images[i]);
    ck_assert_cl(status);
}

TEST(ten_thousand_frames_leak_no_descriptor_or_handle)
{
    enum { FRAMES = 10000, FRAMES_PER_SURFACE = 100, SIMULATOR_DESCRIPTORS = 4 };
    const uint8_t chroma[] = {33, 44};
    uint8_t copied[sizeof(chroma)];

    va_open();

    VASurfaceID from = va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT);
    cl_kernel kernel = build_kernel(
        va.queue,
        "kernel void copy(read_only image2d_t y, read_only image2d_t uv, write_only image2d_t to_y, "
        "                 write_only image2d_t to_uv) {"
        "    write_imagef(to_y, (int2)0, read_imagef(y, (int2)0));"
        "    write_imagef(to_uv, (int2)0, read_imagef(uv, (int2)0));"
        "}");
    int source = va_export(from), earlier = leave_dead_surface();
    size_t descriptors = count_descriptors();

    va_write_plane(from, 1, chroma, sizeof(chroma), 1);
    for (unsigned frame = 0; frame < FRAMES; frame += FRAMES_PER_SURFACE) {
        VASurfaceID to = va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT);

        for (unsigned i = 0; i < FRAMES_PER_SURFACE; i++)
            filter_frame(kernel, from, to);
        va_read_plane(to, 1, copied, sizeof(copied), 1);
        ck_assert_mem_eq(copied, chroma, sizeof(chroma));
        ck_assert_uint_eq(count_handles(earlier), 0);
        close(earlier);
        earlier = va_export(to);
        destroy(to);
    }
    ck_assert_uint_le(count_descriptors(), descriptors + SIMULATOR_DESCRIPTORS);
    clReleaseKernel(kernel);
    va_close_context();
    ck_assert_uint_eq(count_handles(source), 1);
    ck_assert_uint_eq(count_handles(earlier), 0);
}
