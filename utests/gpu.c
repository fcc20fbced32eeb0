#include "utests/gpu.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16 };

static struct gpu state;

static struct owned {
    struct owned *next;
    void *object;
    cl_int (*release)(void *object);
} *owned;

#define OWN(object, status, release) own(object, &(status), (cl_int(*)(void *))release)

static void *own(void *object, const cl_int *status, cl_int (*release)(void *))
{
    ck_assert_cl(*status);

    struct owned *entry = malloc(sizeof(*entry));
    *entry = (struct owned){owned, object, release};
    owned = entry;
    return object;
}

static void release_all(void)
{
    for (struct owned *next; owned; owned = next) {
        next = owned->next;
        owned->release(owned->object);
        free(owned);
    }
}

const struct gpu *gpu(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;

    if (state.device)
        return &state;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < MIN(count, MAX_PLATFORMS) && !state.platform; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &state.device, NULL) == CL_SUCCESS)
            state.platform = platforms[i];
    ck_assert_msg(state.platform, "there is no GPU: run the test under 'cruller sim'");

    gpu_new_context(NULL);
    atexit(release_all);
    return &state;
}

static cl_ulong device_number(cl_device_info name)
{
    cl_ulong number = 0;

    ck_assert_cl(clGetDeviceInfo(gpu()->device, name, sizeof(number), &number, NULL));
    return number;
}

static bool is_listed(cl_device_info list, const char *name)
{
    cl_name_version items[256];
    size_t size = 0;

    clGetDeviceInfo(gpu()->device, list, sizeof(items), items, &size);
    for (size_t i = 0; i < size / sizeof(*items); i++)
        if (strcmp(items[i].name, name) == 0)
            return true;
    return false;
}

bool gpu_has(const char *feature)
{
    if (strcmp(feature, GPU_SVM) == 0)
        return device_number(CL_DEVICE_SVM_CAPABILITIES);
    if (strcmp(feature, GPU_DENORMALS) == 0)
        return device_number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM;
    if (strcmp(feature, GPU_SIMD32) == 0)
        return device_number(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE) >= 32;
    return is_listed(CL_DEVICE_EXTENSIONS_WITH_VERSION, feature) ||
           is_listed(CL_DEVICE_OPENCL_C_FEATURES, feature);
}

void gpu_require(const char *feature)
{
    if (!gpu_has(feature))
        skip_test("the device lacks %s", feature);
}

void gpu_new_context(const cl_context_properties *properties)
{
    cl_device_id device = gpu()->device;
    cl_int status;

    state.context =
        OWN(clCreateContext(properties, 1, &device, NULL, NULL, &status), status, clReleaseContext);
    state.queue = gpu_queue(0);
}

cl_command_queue gpu_queue(cl_command_queue_properties properties)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    cl_context context = gpu()->context;
    cl_int status;

    return OWN(clCreateCommandQueueWithProperties(context, state.device, list, &status), status,
               clReleaseCommandQueue);
}

cl_event gpu_user_event(void)
{
    cl_int status;

    return OWN(clCreateUserEvent(gpu()->context, &status), status, clReleaseEvent);
}

char *gpu_build_log(cl_program program)
{
    size_t size;

    ck_assert_cl(clGetProgramBuildInfo(program, gpu()->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = malloc(size);
    ck_assert_cl(clGetProgramBuildInfo(program, gpu()->device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program gpu_build(const char *source, const char *options)
{
    cl_int status;
    cl_program program =
        OWN(clCreateProgramWithSource(gpu()->context, 1, &source, NULL, &status), status, clReleaseProgram);

    status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status)
        ck_abort_msg("the build failed with %d:\n%.3000s", status, gpu_build_log(program));
    return program;
}

cl_kernel gpu_kernel_of(cl_program program, const char *name)
{
    cl_int status;

    return OWN(clCreateKernel(program, name, &status), status, clReleaseKernel);
}

cl_kernel gpu_kernel_of_binary(const void *binary, size_t size, const char *name)
{
    const unsigned char *bytes = binary;
    cl_program loaded =
        clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &size, &bytes, NULL, NULL);

    ck_assert_cl(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));

    cl_kernel kernel = gpu_kernel_of(loaded, name);
    ck_assert_cl(clReleaseProgram(loaded));
    return kernel;
}

cl_kernel gpu_kernel(const char *source, const char *options)
{
    cl_kernel kernel = NULL;
    cl_int status = clCreateKernelsInProgram(gpu_build(source, options), 1, &kernel, NULL);

    ck_assert_msg(kernel, "the source must have exactly one kernel");
    return OWN(kernel, status, clReleaseKernel);
}

static cl_mem new_buffer(const void *data, size_t size)
{
    void *poison = data ? NULL : memset(malloc(size), GPU_POISON, size);
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(gpu()->context, CL_MEM_COPY_HOST_PTR, size, data ? (void *)data : poison, &status);

    free(poison);
    ck_assert_cl(status);
    return buffer;
}

cl_mem gpu_buffer(const void *data, size_t size)
{
    const cl_int status = CL_SUCCESS;

    return OWN(new_buffer(data, size), status, clReleaseMemObject);
}

cl_mem gpu_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, const void *data)
{
    cl_int status;

    if (data && !(flags & CL_MEM_USE_HOST_PTR))
        flags |= CL_MEM_COPY_HOST_PTR;
    return OWN(clCreateImage(gpu()->context, flags, &format, &desc, (void *)data, &status), status,
               clReleaseMemObject);
}

cl_sampler gpu_sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter)
{
    const cl_sampler_properties list[] = {
        CL_SAMPLER_NORMALIZED_COORDS,
        normalized,
        CL_SAMPLER_ADDRESSING_MODE,
        addressing,
        CL_SAMPLER_FILTER_MODE,
        filter,
        0,
    };
    cl_int status;

    return OWN(clCreateSamplerWithProperties(gpu()->context, list, &status), status, clReleaseSampler);
}

void gpu_read(cl_mem buffer, void *data, size_t size)
{
    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

static void set_arg(cl_kernel kernel, size_t index, size_t size, const void *value)
{
    cl_int status = clSetKernelArg(kernel, index, size, value);

    ck_assert_msg(status == CL_SUCCESS, "setting argument %zu failed with %d", index, status);
}

void gpu_set_args(cl_kernel kernel, const struct gpu_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args[i].kind == GPU_ARG_PLAIN)
            set_arg(kernel, i, args[i].size, args[i].data);
}

void gpu_launch(cl_kernel kernel, struct gpu_range range)
{
    cl_uint dimensions = range.global[2] ? 3 : range.global[1] ? 2 : 1;

    ck_assert_cl(clEnqueueNDRangeKernel(gpu()->queue, kernel, dimensions, range.offset, range.global,
                                        range.local[0] ? range.local : NULL, 0, NULL, NULL));
}

void gpu_run(cl_kernel kernel, struct gpu_range range, const struct gpu_arg *args, size_t count)
{
    cl_mem *buffers = calloc(count, sizeof(*buffers));

    gpu_set_args(kernel, args, count);
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == GPU_ARG_PLAIN)
            continue;
        buffers[i] = new_buffer(args[i].kind == GPU_ARG_OUT ? NULL : args[i].data, args[i].size);
        set_arg(kernel, i, sizeof(buffers[i]), &buffers[i]);
    }
    gpu_launch(kernel, range);
    ck_assert_cl(clFinish(gpu()->queue));
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == GPU_ARG_OUT || args[i].kind == GPU_ARG_IN_OUT)
            gpu_read(buffers[i], (void *)args[i].data, args[i].size);
        if (buffers[i])
            ck_assert_cl(clReleaseMemObject(buffers[i]));
    }
    free(buffers);
}
