/* Calls that the specification has fail, and that programs written on Intel's driver make. */
#include <CL/cl_ext.h>
#include <stdio.h>

#include "utests/runtime/helpers.h"

static const cl_image_format rgba8 = {CL_RGBA, CL_UNSIGNED_INT8};

TEST(a_device_type_may_have_unknown_bits_beside_known_ones)
{
    const cl_device_type unknown = 1 << 17;
    cl_device_id device;

    ck_assert_cl(clGetDeviceIDs(gpu()->platform, CL_DEVICE_TYPE_GPU | unknown, 1, &device, NULL));
    ck_assert_ptr_eq(device, gpu()->device);
    ck_assert_cl(clGetDeviceIDs(gpu()->platform, UINT64_MAX, 1, &device, NULL));
    ck_assert_int_eq(clGetDeviceIDs(gpu()->platform, CL_DEVICE_TYPE_CPU | unknown, 1, &device, NULL),
                     CL_DEVICE_NOT_FOUND);
    ck_assert_int_eq(clGetDeviceIDs(gpu()->platform, unknown, 1, &device, NULL), CL_INVALID_DEVICE_TYPE);
}

TEST(hints_are_taken)
{
    const cl_context_properties properties[] = {CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL, 1,
                                                CL_CONTEXT_INTEROP_USER_SYNC, 2, 0};
    const cl_mem_flags unrestricted_size = 1 << 23;
    cl_context context = clCreateContext(properties, 1, &gpu()->device, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(gpu()->context,
                                   CL_MEM_COPY_HOST_PTR | CL_MEM_FORCE_HOST_MEMORY_INTEL | unrestricted_size,
                                   4, &(cl_uint){7}, NULL);

    ck_assert_cl(clReleaseContext(context));
    ck_assert_uint_eq(first_dword(buffer), 7);
    ck_assert_cl(clReleaseMemObject(buffer));
}

TEST(a_second_release_is_an_error_and_no_crash)
{
    cl_mem buffer = clCreateBuffer(gpu()->context, 0, 4, NULL, NULL);
    cl_kernel kernel = clCreateKernel(gpu_build("kernel void f(void) {}", NULL), "f", NULL);

    ck_assert_cl(clReleaseMemObject(buffer));
    ck_assert_cl(clReleaseKernel(kernel));
    gpu_buffer(NULL, 4);
    ck_assert_int_eq(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clReleaseKernel(kernel), CL_INVALID_KERNEL);
}

TEST(a_kernel_counts_as_a_reference_to_its_program)
{
    cl_program program = gpu_build("kernel void f(global int *out) {}", NULL);

    gpu_kernel_of(program, "f");
    ck_assert_uint_eq(INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT), 2);
}

TEST(a_map_with_mixed_flags_shows_the_contents_and_stores_them)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE1D, .image_width = 1, .num_mip_levels = 1, .num_samples = 1};
    cl_mem image = gpu_image(0, rgba8, desc, &(cl_uint){7});
    cl_uint *texel =
        clEnqueueMapImage(gpu()->queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, AT(0),
                          AT(1, 1, 1), NULL, NULL, NO_EVENTS, NULL);
    cl_uint result;

    ++*texel;
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, image, texel, NO_EVENTS));

    /* Neither pitch is used. */
    ck_assert_cl(
        clEnqueueReadImage(gpu()->queue, image, CL_TRUE, AT(0), AT(1, 1, 1), 1, 1, &result, NO_EVENTS));
    ck_assert_uint_eq(result, 8);
}

TEST(a_buffer_is_copied_within_itself_at_another_pitch)
{
    char text[] = "ab..cd......";
    cl_mem buffer = gpu_buffer(text, sizeof(text));

    ck_assert_cl(clEnqueueCopyBufferRect(gpu()->queue, buffer, buffer, AT(0), AT(8), AT(2, 2, 1), 4, 0, 2, 0,
                                         NO_EVENTS));
    gpu_read(buffer, text, sizeof(text));
    ck_assert_str_eq(text, "ab..cd..abcd");
}

TEST(any_true_value_normalises_a_sampler)
{
    cl_sampler sampler = clCreateSampler(gpu()->context, -1, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);

    ck_assert_uint_eq(INFO(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    ck_assert_cl(clReleaseSampler(sampler));
}

static cl_uint texel_at(cl_mem image, const char *type, const char *place)
{
    char source[256];
    cl_uint texel;

    snprintf(
        source, sizeof(source),
        "kernel void f(global uchar4 *out, %s image) { *out = convert_uchar4(read_imageui(image, %s)); }",
        type, place);
    GPU_RUN(gpu_kernel(source, NULL), GPU_RANGE(1), GPU_OUT(texel), GPU_MEM(image));
    return texel;
}

TEST(an_image_of_a_buffer_may_have_any_width)
{
    cl_mem buffer = gpu_buffer((cl_uint[]){0, 1, 2, 3, 4, 5}, 6 * sizeof(cl_uint));
    cl_mem image = gpu_image(0, rgba8, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, 2, .buffer = buffer}, NULL);

    ck_assert_uint_eq(texel_at(image, "image2d_t", "(int2)(1, 1)"), 4);
}

TEST(a_volume_may_be_as_wide_as_the_device_says)
{
    size_t width = INFO(size_t, clGetDeviceInfo, gpu()->device, CL_DEVICE_IMAGE3D_MAX_WIDTH);
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D, width, 2, 2, .image_slice_pitch = 1};
    cl_mem image = gpu_image(0, rgba8, desc, NULL);

    ck_assert_cl(clEnqueueWriteImage(gpu()->queue, image, CL_TRUE, AT(width - 1, 1, 1), AT(1, 1, 1), 0, 0,
                                     &(cl_uint){77}, NO_EVENTS));
    ck_assert_uint_eq(texel_at(image, "image3d_t", "get_image_dim(image) - 1"), 77);
    desc.image_width++;
    assert_not_created(clCreateImage(gpu()->context, 0, &rgba8, &desc, NULL, &status), CL_INVALID_IMAGE_SIZE);
}

TEST(a_kernel_writes_an_image_of_alpha)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 1};
    cl_mem image = gpu_image(CL_MEM_WRITE_ONLY, (cl_image_format){CL_A, CL_UNORM_INT8}, desc, NULL);
    cl_kernel kernel = gpu_kernel("kernel void f(write_only image2d_t image) { int x = get_global_id(0);"
                                  "write_imagef(image, (int2)(x, 0), (float4)(1, 1, 1, x * 0.2f)); }",
                                  NULL);
    uint8_t texels[3];

    GPU_RUN(kernel, GPU_RANGE(3), GPU_MEM(image));
    ck_assert_cl(
        clEnqueueReadImage(gpu()->queue, image, CL_TRUE, AT(0), AT(3, 1, 1), 0, 0, texels, NO_EVENTS));
    ck_assert_mem_eq(texels, ((uint8_t[]){0, 51, 102}), sizeof(texels));
}

TEST(a_value_may_differ_in_its_padding)
{
    cl_kernel kernel =
        gpu_kernel("typedef struct { int a, b, c; } triple;"
                   "kernel void f(global int *out, int3 v, triple t, int i) { *out = v.z + t.c; }",
                   NULL);
    const cl_int numbers[] = {1, 2, 30, 4};
    cl_int sum;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(sum), {GPU_ARG_PLAIN, numbers, 12}, {GPU_ARG_PLAIN, numbers, 16},
            GPU_VALUE(cl_int, 0));
    ck_assert_int_eq(sum, 60);
    ck_assert_int_eq(clSetKernelArg(kernel, 1, 8, numbers), CL_INVALID_ARG_SIZE);
    ck_assert_int_eq(clSetKernelArg(kernel, 3, 8, numbers), CL_INVALID_ARG_SIZE);
    if (gpu_has(GPU_SVM))
        ck_assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                         sizeof(cl_bool), numbers));
}

TEST(a_queue_takes_hints)
{
    const cl_queue_properties hints[] = {CL_QUEUE_PRIORITY_KHR,
                                         CL_QUEUE_PRIORITY_LOW_KHR,
                                         CL_QUEUE_THROTTLE_KHR,
                                         CL_QUEUE_THROTTLE_LOW_KHR,
                                         CL_QUEUE_SIZE,
                                         0,
                                         0};

    ck_assert_cl(clReleaseCommandQueue(
        clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, hints, NULL)));
}
