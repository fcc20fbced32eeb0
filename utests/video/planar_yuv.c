/* cl_intel_planar_yuv. */
#include <CL/cl_ext.h>

#include "utests/video/texels.h"

enum { WIDTH = 140, HEIGHT = 44, HOST_PITCH = WIDTH + 12 };

#define UNRESTRICTED (CL_MEM_HOST_NO_ACCESS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL)

static const cl_image_format nv12 = {CL_NV12_INTEL, CL_UNORM_INT8};
static const cl_image_format plane_formats[] = {{CL_R, CL_UNORM_INT8}, {CL_RG, CL_UNORM_INT8}};
static const cl_image_desc flat = {CL_MEM_OBJECT_IMAGE2D, WIDTH, .image_height = HEIGHT};
static uint8_t frame[HEIGHT + HEIGHT / 2][HOST_PITCH];

static cl_image_desc plane_of(cl_mem image, size_t plane)
{
    return (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_depth = plane, .mem_object = image};
}

static cl_mem new_plane(cl_mem image, size_t plane)
{
    return gpu_image(CL_MEM_READ_WRITE, plane_formats[plane], plane_of(image, plane), NULL);
}

static cl_mem image_of_frame(cl_mem_flags flags)
{
    cl_image_desc desc = flat;
    cl_int status;

    desc.image_row_pitch = HOST_PITCH;
    fill_with_noise(frame, sizeof(frame));

    cl_mem image =
        clCreateImage(gpu()->context, CL_MEM_READ_ONLY | UNRESTRICTED | flags, &nv12, &desc, frame, &status);
    ck_assert_cl(status);
    return image;
}

static void assert_kernel_sees_frame(cl_mem image)
{
    cl_ushort4 *texels = sample_image(gpu()->queue, image, UINT8_MAX);

    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const uint8_t *chroma = &frame[HEIGHT + y / 2][x / 2 * 2];

            assert_texel(texels[y * WIDTH + x], chroma[1], frame[y][x], chroma[0], UINT8_MAX);
        }
    }
    free(texels);
}

static const cl_mem_flags host_pointer_flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};

LOOP_TEST(kernels_read_the_whole_image_and_its_planes, ARRAY_SIZE(host_pointer_flags))
{
    cl_mem image = image_of_frame(host_pointer_flags[_i]), chroma = new_plane(image, 1);
    cl_ushort4 *ys = sample_image(gpu()->queue, new_plane(image, 0), UINT8_MAX);
    cl_ushort4 *uvs = sample_image(gpu()->queue, chroma, UINT8_MAX);

    assert_kernel_sees_frame(image);
    ck_assert_uint_eq(width_of(chroma), WIDTH / 2);
    ck_assert_uint_eq(height_of(chroma), HEIGHT / 2);
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const uint8_t *pair = &frame[HEIGHT + y / 2][x / 2 * 2];

            assert_texel(ys[y * WIDTH + x], frame[y][x], 0, 0, UINT8_MAX);
            assert_texel(uvs[y / 2 * (WIDTH / 2) + x / 2], pair[0], pair[1], 0, UINT8_MAX);
        }
    }
    free(ys);
    free(uvs);
    clReleaseMemObject(image);
}

/* As OpenVINO's users fill their input. */
TEST(the_host_writes_planes)
{
    cl_mem image = gpu_image(CL_MEM_READ_WRITE | UNRESTRICTED, nv12, flat, NULL);

    fill_with_noise(frame, sizeof(frame));
    ck_assert_cl(clEnqueueWriteImage(gpu()->queue, new_plane(image, 0), CL_TRUE, AT(0), AT(WIDTH, HEIGHT, 1),
                                     HOST_PITCH, 0, frame, NO_EVENTS));
    ck_assert_cl(clEnqueueWriteImage(gpu()->queue, new_plane(image, 1), CL_TRUE, AT(0),
                                     AT(WIDTH / 2, HEIGHT / 2, 1), HOST_PITCH, 0, frame[HEIGHT], NO_EVENTS));
    assert_kernel_sees_frame(image);
}

TEST(kernels_write_planes)
{
    cl_mem image = gpu_image(CL_MEM_READ_ONLY | UNRESTRICTED, nv12, flat, NULL);
    cl_kernel kernel = gpu_kernel("kernel void mark(write_only image2d_t plane) {"
                                  "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                                  "    write_imagef(plane, at, (float4)(at.x + at.y, at.y, 0, 0) / 255);"
                                  "}",
                                  NULL);

    for (size_t plane = 0; plane < 2; plane++) {
        cl_mem view = new_plane(image, plane);

        GPU_SET_ARGS(kernel, GPU_MEM(view));
        launch_over(gpu()->queue, kernel, view);
    }
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            frame[y][x] = x + y;
            frame[HEIGHT + y / 2][x] = x % 2 ? y / 2 : x / 2 + y / 2;
        }
    }
    assert_kernel_sees_frame(image);
}

TEST(planes_may_hold_integers)
{
    cl_mem image = image_of_frame(CL_MEM_COPY_HOST_PTR);
    cl_mem chroma =
        gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_RG, CL_UNSIGNED_INT8}, plane_of(image, 1), NULL);
    cl_kernel kernel = gpu_kernel("kernel void pick(global uint4 *out, read_only image2d_t plane)"
                                  "{ *out = read_imageui(plane, (int2)(3, 2)); }",
                                  NULL);
    cl_uint4 texel;

    clReleaseMemObject(image);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(texel), GPU_MEM(chroma));
    ck_assert_uint_eq(texel.s[0], frame[HEIGHT + 2][6]);
    ck_assert_uint_eq(texel.s[1], frame[HEIGHT + 2][7]);
}

TEST(a_plane_maps_into_the_host_memory_of_its_image)
{
    cl_mem image = image_of_frame(CL_MEM_USE_HOST_PTR), chroma = new_plane(image, 1);
    size_t pitch;
    uint8_t *mapped = clEnqueueMapImage(gpu()->queue, chroma, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, AT(1, 2),
                                        AT(2, 2, 1), &pitch, NULL, NO_EVENTS, NULL);

    ck_assert_ptr_eq(mapped, &frame[HEIGHT + 2][2]);
    ck_assert_uint_eq(pitch, HOST_PITCH);
    mapped[pitch] += 1;
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, chroma, mapped, NO_EVENTS));
    assert_kernel_sees_frame(image);
    clReleaseMemObject(image);
}

static bool is_listed(cl_mem_flags flags, cl_mem_object_type type)
{
    cl_image_format formats[256];
    cl_uint count;

    ck_assert_cl(
        clGetSupportedImageFormats(gpu()->context, flags, type, ARRAY_SIZE(formats), formats, &count));
    for (cl_uint i = 0; i < count; i++)
        if (memcmp(&formats[i], &nv12, sizeof(nv12)) == 0)
            return true;
    return false;
}

TEST(the_format_is_listed_where_kernels_do_not_write)
{
    ck_assert(is_listed(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D));
    ck_assert(is_listed(CL_MEM_NO_ACCESS_INTEL, CL_MEM_OBJECT_IMAGE2D));
    ck_assert(!is_listed(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D));
    ck_assert(!is_listed(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D));
}

TEST(the_tallest_image_works)
{
    size_t height = INFO(size_t, clGetDeviceInfo, gpu()->device, CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL);
    cl_image_desc tall = {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = height};
    uint8_t(*rows)[4] = malloc(4 * height * 3 / 2);

    fill_with_noise(rows, 4 * height * 3 / 2);

    cl_mem image = gpu_image(CL_MEM_READ_ONLY | UNRESTRICTED, nv12, tall, rows);
    cl_ushort4 *texels = sample_image(gpu()->queue, image, UINT8_MAX);
    const uint8_t *last_chroma = rows[height * 3 / 2 - 1];
    assert_texel(texels[4 * height - 1], last_chroma[3], rows[height - 1][3], last_chroma[2], UINT8_MAX);
    free(texels);
    free(rows);

    tall.image_height += 4;
    assert_not_created(
        clCreateImage(gpu()->context, CL_MEM_READ_ONLY | UNRESTRICTED, &nv12, &tall, NULL, &status),
        CL_INVALID_IMAGE_SIZE);
}

TEST(wrong_images_are_refused)
{
    cl_context context = gpu()->context;
    cl_image_desc narrow = flat, low = flat;

    narrow.image_width -= 2;
    low.image_height -= 2;
    assert_not_created(clCreateImage(context, CL_MEM_READ_ONLY, &nv12, &flat, NULL, &status),
                       CL_INVALID_VALUE);
    assert_not_created(clCreateImage(context, UNRESTRICTED, &nv12, &narrow, NULL, &status),
                       CL_INVALID_IMAGE_DESCRIPTOR);
    assert_not_created(clCreateImage(context, UNRESTRICTED, &nv12, &low, NULL, &status),
                       CL_INVALID_IMAGE_DESCRIPTOR);
    assert_not_created(clCreateImage(context, UNRESTRICTED | CL_MEM_NO_ACCESS_INTEL | CL_MEM_READ_ONLY, &nv12,
                                     &flat, NULL, &status),
                       CL_INVALID_VALUE);
}

TEST(wrong_planes_are_refused)
{
    cl_context context = gpu()->context;
    cl_mem image = gpu_image(UNRESTRICTED, nv12, flat, NULL);
    cl_mem restricted = gpu_image(CL_MEM_NO_ACCESS_INTEL | CL_MEM_HOST_NO_ACCESS, nv12, flat, NULL);
    cl_image_desc third = plane_of(image, 2), luma = plane_of(image, 0), closed = plane_of(restricted, 0);

    assert_not_created(clCreateImage(context, 0, &plane_formats[1], &third, NULL, &status),
                       CL_INVALID_IMAGE_DESCRIPTOR);
    assert_not_created(clCreateImage(context, 0, &plane_formats[1], &luma, NULL, &status),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_not_created(clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &luma, NULL, &status),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_not_created(clCreateImage(context, CL_MEM_READ_ONLY, &plane_formats[0], &closed, NULL, &status),
                       CL_INVALID_VALUE);
}

/* The data port cannot write the format. */
TEST(kernels_cannot_write_the_whole_image)
{
    cl_mem image = gpu_image(CL_MEM_READ_WRITE | UNRESTRICTED, nv12, flat, NULL);
    cl_kernel kernel = gpu_kernel(
        "kernel void clear(write_only image2d_t image) { write_imagef(image, (int2)0, 0); }", NULL);

    ck_assert_int_eq(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image), CL_INVALID_ARG_VALUE);
}
