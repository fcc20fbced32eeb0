#include "utests/video/texels.h"

static cl_context context_of(cl_command_queue queue)
{
    return INFO(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}

cl_kernel build_kernel(cl_command_queue queue, const char *source)
{
    cl_program program = clCreateProgramWithSource(context_of(queue), 1, &source, NULL, NULL);
    cl_kernel kernel;

    ck_assert_cl(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    ck_assert_cl(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    clReleaseProgram(program);
    return kernel;
}

void launch_over(cl_command_queue queue, cl_kernel kernel, cl_mem image)
{
    ck_assert_cl(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, AT(width_of(image), height_of(image)), NULL,
                                        NO_EVENTS));
}

cl_ushort4 *sample_image(cl_command_queue queue, cl_mem image, unsigned largest)
{
    size_t bytes = width_of(image) * height_of(image) * sizeof(cl_ushort4);
    cl_ushort4 *codes = malloc(bytes);
    cl_mem buffer = clCreateBuffer(context_of(queue), 0, bytes, NULL, NULL);
    cl_kernel kernel = build_kernel(
        queue, "kernel void sample(global ushort4 *codes, read_only image2d_t image, float largest) {"
               "    const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
               "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
               "    codes[at.y * get_image_width(image) + at.x] ="
               "        convert_ushort4_rte(read_imagef(image, nearest, at) * largest);"
               "}");

    GPU_SET_ARGS(kernel, GPU_MEM(buffer), GPU_MEM(image), GPU_VALUE(float, largest));
    launch_over(queue, kernel, image);
    ck_assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, codes, NO_EVENTS));
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    return codes;
}

uint8_t *read_whole_image(cl_command_queue queue, cl_mem image)
{
    size_t width = width_of(image), height = height_of(image);
    uint8_t *bytes = malloc(width * height * INFO(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));

    ck_assert_cl(
        clEnqueueReadImage(queue, image, CL_TRUE, AT(0), AT(width, height, 1), 0, 0, bytes, NO_EVENTS));
    return bytes;
}
