/* Runs each kernel of a program on the first GPU, so that the simulator records the forms of that driver.
 * Usage: witness FILE OPTIONS [--profile]. Nothing is checked but that the calls succeed. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "support/util.h"

enum {
    BUFFER_BYTES = 128 << 10,
    SIDE = 8,
    MAX_KERNELS = 64,
    MAX_FORMATS = 256,
    FORCE_LINEAR_STORAGE_INTEL = 1 << 19
};

static cl_context context;

static void check(cl_int status, const char *step)
{
    if (status) {
        fprintf(stderr, "witness: %s gives error %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static cl_mem new_buffer(void)
{
    static cl_int numbers[BUFFER_BYTES / sizeof(cl_int)];

    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        numbers[i] = (cl_int)(i % 11);
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers, NULL);
}

static const struct {
    const char *type;
    cl_image_desc shape;
} images[] = {
    {"image1d_t", {CL_MEM_OBJECT_IMAGE1D, .image_width = SIDE}},
    {"image1d_buffer_t", {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = SIDE}},
    {"image1d_array_t", {CL_MEM_OBJECT_IMAGE1D_ARRAY, SIDE, .image_array_size = SIDE}},
    {"image2d_t", {CL_MEM_OBJECT_IMAGE2D, SIDE, .image_height = SIDE}},
    {"image2d_array_t", {CL_MEM_OBJECT_IMAGE2D_ARRAY, SIDE, SIDE, .image_array_size = SIDE}},
    {"image3d_t", {CL_MEM_OBJECT_IMAGE3D, SIDE, SIDE, .image_depth = SIDE}},
};

/* A kernel with images runs once for each of these. */
static const struct variant {
    cl_image_format format;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_bool is_normalised;
} variants[] = {
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, true},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, true},
    {{CL_R, CL_UNORM_INT8}, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, false},
    {{CL_R, CL_UNORM_INT8}, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, false},
    {{CL_RG, CL_UNORM_INT8}, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, true},
    {{CL_RG, CL_UNORM_INT8}, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, true},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, false},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, false},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, true},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, true},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR, true},
    {{CL_RGBA, CL_UNORM_INT8}, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, true},
};

/* Intel's driver tiles images unless it is told not to, which the others do not understand. */
static cl_mem new_image(cl_image_desc shape, const struct variant *variant)
{
    cl_mem image = NULL;

    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = new_buffer();
    if (variant->filter == CL_FILTER_NEAREST)
        image = clCreateImage(context, FORCE_LINEAR_STORAGE_INTEL, &variant->format, &shape, NULL, NULL);
    return image ? image : clCreateImage(context, 0, &variant->format, &shape, NULL, NULL);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const char *type, const struct variant *variant)
{
    static const char *const integers[] = {"char", "short", "int", "long"};

    for (size_t i = 0; i < ARRAY_SIZE(integers); i++)
        if (strcmp(type + (*type == 'u'), integers[i]) == 0)
            return clSetKernelArg(kernel, index, (size_t)1 << i, &(cl_long){1});
    for (size_t i = 0; i < ARRAY_SIZE(images); i++) {
        if (strcmp(type, images[i].type) != 0)
            continue;

        cl_mem image = new_image(images[i].shape, variant);
        return image ? clSetKernelArg(kernel, index, sizeof(cl_mem), &image) : CL_INVALID_MEM_OBJECT;
    }
    if (strcmp(type, "sampler_t") != 0)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){new_buffer()});

    cl_sampler sampler =
        clCreateSampler(context, variant->is_normalised, variant->addressing, variant->filter, NULL);
    return clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler);
}

/* Groups along every axis, so that each of r0's dwords has a value in some thread. Returns whether it has
 * images. */
static bool run_kernel(cl_command_queue queue, cl_kernel kernel, const struct variant *variant)
{
    const size_t global_size[] = {128, 2, 2}, local_size[] = {64, 1, 1};
    bool has_images = false;
    char type[64];
    cl_event event;

    for (cl_uint i = 0; !clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof(type), type, NULL);
         i++) {
        cl_int status = set_argument(kernel, i, type, variant);

        if (status == CL_INVALID_MEM_OBJECT) /* The driver lacks this format. */
            return true;
        check(status, type);
        has_images |= strstr(type, "image") != NULL;
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global_size, local_size, 0, NULL, &event),
          "a launch");
    check(clFinish(queue), "a kernel");
    return has_images;
}

static void run_with_each_format(cl_command_queue queue, cl_kernel kernel)
{
    cl_image_format formats[MAX_FORMATS];
    cl_uint count;

    check(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, MAX_FORMATS, formats,
                                     &count),
          "the formats");
    for (const cl_image_format *format = formats; format < formats + count; format++)
        run_kernel(queue, kernel,
                   &(struct variant){*format, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, false});
}

static cl_program build(cl_device_id device, const char *path, const char *options)
{
    struct text text = {0};
    static char log[1 << 16];

    text_printf(&text, "#include \"%s\"", path);

    const char *source = text_string(&text);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    text_free(&text);
    text_printf(&text, "-w -cl-kernel-arg-info %s", options);

    cl_int status = clBuildProgram(program, 0, NULL, text_string(&text), NULL, NULL);
    if (status && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof(log), log, NULL))
        fputs(log, stderr);
    check(status, "the build");
    text_free(&text);
    return program;
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count;

    check(argc == 3 || argc == 4 ? CL_SUCCESS : CL_INVALID_VALUE,
          "the usage, witness FILE OPTIONS [--profile],");
    check(clGetPlatformIDs(1, &platform, NULL), "the platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), "the device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    cl_command_queue queue =
        clCreateCommandQueue(context, device, argc == 4 ? CL_QUEUE_PROFILING_ENABLE : 0, NULL);
    cl_program program = build(device, argv[1], argv[2]);
    check(clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count), "the kernels");
    for (cl_uint i = 0; i < count; i++)
        for (size_t variant = 0; variant < ARRAY_SIZE(variants); variant++)
            if (!run_kernel(queue, kernels[i], &variants[variant]))
                break;

    cl_kernel for_formats = clCreateKernel(program, "each_format", NULL);
    if (for_formats)
        run_with_each_format(queue, for_formats);
    return EXIT_SUCCESS;
}
