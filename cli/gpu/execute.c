#include "cli/gpu/execute.h"

#include <libgen.h>

#include "cli/gpu/gpu.h"
#include "program/binary.h"

/* What the driver last said of an error's cause. */
static char explanation[512];

static void CL_CALLBACK note_cause(const char *message, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    snprintf(explanation, sizeof(explanation), "%.*s", (int)strcspn(message, "\n"), message);
}

static void check(cl_int status, const char *action, const char *subject)
{
    if (status && *explanation)
        fail("cannot %s %s: %s", action, subject, explanation);
    if (status)
        fail("cannot %s %s: OpenCL error %d", action, subject, status);
}

static cl_image_format image_format(const struct argument *argument)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    static const cl_channel_type exact[][5] = {
        [NUMBER_SIGNED] = {[1] = CL_SIGNED_INT8, [2] = CL_SIGNED_INT16, [4] = CL_SIGNED_INT32},
        [NUMBER_UNSIGNED] = {[1] = CL_UNSIGNED_INT8, [2] = CL_UNSIGNED_INT16, [4] = CL_UNSIGNED_INT32},
        [NUMBER_FLOAT] = {[2] = CL_HALF_FLOAT, [4] = CL_FLOAT},
    };
    static const cl_channel_type normalized[][5] = {
        [NUMBER_SIGNED] = {[1] = CL_SNORM_INT8, [2] = CL_SNORM_INT16},
        [NUMBER_UNSIGNED] = {[1] = CL_UNORM_INT8, [2] = CL_UNORM_INT16},
        [NUMBER_FLOAT] = {0},
    };
    const struct type *type = &argument->array.type;

    if (type->width >= ARRAY_SIZE(orders) || !orders[type->width] || type->scalar_bytes > sizeof(float))
        fail("%s: a texel has 1, 2 or 4 channels of at most 32 bits", argument->array.name);

    cl_channel_type fraction = argument->has_integer_texels ? 0 : normalized[type->kind][type->scalar_bytes];
    return (cl_image_format){orders[type->width],
                             fraction ? fraction : exact[type->kind][type->scalar_bytes]};
}

static cl_mem create_image(cl_context context, const struct argument *argument, cl_int *status)
{
    const size_t *size = argument->array.size;
    cl_mem_object_type type = argument->parameter->image_type;
    cl_image_format format = image_format(argument);
    cl_image_desc desc = {type, size[0], size[1], size[2],
                          .image_array_size = size[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2]};
    bool has_depth = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;

    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        fail("%s is an image of a buffer, which this command cannot make", argument->array.name);
    if ((!has_depth && size[2] > 1) || (type == CL_MEM_OBJECT_IMAGE1D && size[1] > 1))
        fail("%s has more dimensions than an %s", argument->array.name, argument->parameter->type_name);

    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, argument->array.data, status);
    if (*status == CL_INVALID_IMAGE_SIZE)
        fail("%s is larger than the device's images can be", argument->array.name);
    return image;
}

static cl_int set_argument(cl_context context, cl_kernel kernel, cl_uint index, struct argument *argument)
{
    const struct array *array = &argument->array;
    cl_int status = CL_SUCCESS;

    switch (argument->parameter->kind) {
    case CRULLER_ARG_VALUE:
    case CRULLER_ARG_LOCAL:
        return clSetKernelArg(kernel, index, array_bytes(array), array->data);
    case CRULLER_ARG_SAMPLER:
        argument->sampler =
            clCreateSampler(context, argument->normalized, argument->addressing, argument->filter, &status);
        return status ? status : clSetKernelArg(kernel, index, sizeof(cl_sampler), &argument->sampler);
    case CRULLER_ARG_IMAGE:
        argument->mem = create_image(context, argument, &status);
        break;
    default:
        if (!argument->is_null)
            argument->mem =
                clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, array_bytes(array), array->data, &status);
        break;
    }
    if (status == CL_INVALID_BUFFER_SIZE)
        fail("%s is larger than the device's buffers can be", array->name);
    return status ? status : clSetKernelArg(kernel, index, sizeof(cl_mem), &argument->mem);
}

static cl_int read_back(cl_command_queue queue, const struct argument *argument)
{
    const struct array *array = &argument->array;

    if (argument->parameter->kind == CRULLER_ARG_IMAGE)
        return clEnqueueReadImage(queue, argument->mem, CL_TRUE, (size_t[3]){0}, array->size, 0, 0,
                                  array->data, 0, NULL, NULL);
    return clEnqueueReadBuffer(queue, argument->mem, CL_TRUE, 0, array_bytes(array), array->data, 0, NULL,
                               NULL);
}

static uint64_t launch(cl_command_queue queue, cl_kernel kernel, const char *name, const struct range *range)
{
    cl_ulong start, end;
    cl_event event;

    check(clEnqueueNDRangeKernel(queue, kernel, range->dimensions, range->offset, range->global,
                                 range->local[0] ? range->local : NULL, 0, NULL, &event),
          "launch", name);
    check(clFinish(queue), "run", name);
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL), "time",
          name);
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_COMPLETE, sizeof(end), &end, NULL), "time",
          name);
    clReleaseEvent(event);
    return end - start;
}

static cl_program load_binary(cl_context context, cl_device_id device, struct bytes binary, const char *path)
{
    const unsigned char *bytes = binary.data;
    cl_int status;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &binary.size, &bytes, NULL, &status);

    if (status && named_driver())
        fail("the driver of '%s' cannot load '%s', which Cruller compiled: give it the source",
             named_driver(), path);
    check(status, "load", path);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "load", path);
    return program;
}

/* A driver is given no file name, so it must be told of the source's folder. */
static const char *option_line(const struct source *source)
{
    const char *folder = dirname(arena_strdup(&cli_arena, source->path));
    const char *line = arena_printf(&cli_arena, strchr(folder, ' ') ? "-I \"%s\"" : "-I %s", folder);

    vec_foreach (word, &source->options.list) {
        /* Other drivers take quotes only around a value. */
        size_t name_length = **word == '-' ? MIN(strlen(*word), 2) : 0;

        if (strchr(*word, ' '))
            line = arena_printf(&cli_arena, "%s %.*s \"%s\"", line, (int)name_length, *word,
                                *word + name_length);
        else
            line = arena_printf(&cli_arena, "%s %s", line, *word);
    }
    return line;
}

static void print_build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;

    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    char *log = arena_alloc(&cli_arena, size + 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fputs(log, stderr);
}

static cl_program build_source(cl_context context, cl_device_id device, const struct source *source)
{
    const char *text = source->contents.data;
    bool is_text = strlen(text) == source->contents.size;
    cl_int status;
    cl_program program = is_text ? clCreateProgramWithSource(context, 1, &text, NULL, &status)
                                 : clCreateProgramWithIL(context, text, source->contents.size, &status);

    check(status, "load", source->path);
    status = clBuildProgram(program, 0, NULL, option_line(source), NULL, NULL);
    if (status) {
        print_build_log(program, device);
        fail("the driver of '%s' cannot build '%s': OpenCL error %d", named_driver(), source->path, status);
    }
    return program;
}

static cl_kernel load_kernel(cl_context context, cl_device_id device, const struct source *source,
                             struct bytes binary, const char *name)
{
    bool builds = named_driver() && !program_is_binary(source->contents.data, source->contents.size);
    cl_program program =
        builds ? build_source(context, device, source) : load_binary(context, device, binary, source->path);
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);

    check(status, "load", name);
    clReleaseProgram(program);
    return kernel;
}

/* NULL if the device has no such queues. */
static cl_command_queue create_device_queue(cl_context context, cl_device_id device)
{
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_uint count = 0;
    cl_int status;

    clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(count), &count, NULL);
    if (!count)
        return NULL;

    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, on_device, &status);
    check(status, "open", "the GPU");
    return queue;
}

uint64_t execute(const struct source *source, struct bytes binary, const struct cruller_kernel *kernel,
                 struct argument *arguments, const struct range *range)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;

    open_driver(&platform, &device);
    cl_context context = clCreateContext(NULL, 1, &device, note_cause, NULL, &status);
    check(status, "open", "the GPU");
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "open", "the GPU");

    cl_command_queue device_queue = create_device_queue(context, device);
    cl_kernel loaded = load_kernel(context, device, source, binary, kernel->name);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        check(set_argument(context, loaded, i, &arguments[i]), "pass", kernel->args[i].name);

    uint64_t nanoseconds = launch(queue, loaded, kernel->name, range);
    for (struct argument *argument = arguments; argument < arguments + kernel->arg_count; argument++) {
        if (argument->output || argument->is_printed)
            check(read_back(queue, argument), "read", argument->array.name);
        if (argument->mem)
            clReleaseMemObject(argument->mem);
        if (argument->sampler)
            clReleaseSampler(argument->sampler);
    }
    clReleaseKernel(loaded);
    if (device_queue)
        clReleaseCommandQueue(device_queue);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return nanoseconds;
}
