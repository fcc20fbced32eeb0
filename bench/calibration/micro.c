/* Runs the microbenchmarks, and prints for each: name, unit, lowest and highest measurement, modelled figure,
 * source. Its argument is the folder with the kernels. */
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hw/device.h"

enum {
    BUFFER_BYTES = 16 << 20,
    IMAGE_SIDE = 64,
    FULL = 168 * 32 * 4,
    STREAM_ITEMS = 1024 * 8,
    LARGEST_GROUP = 256
};

struct benchmark {
    const char *name, *unit;
    double lowest, highest; /* As measured on hardware, */
    double gigahertz;       /* at this clock. */
    const char *source;

    const char *file, *options;
    size_t items;
    int rounds;
    double work; /* Of one item in one round. With the unit "clocks", the steps in a round. */
};

#define RATE(type, step, operations) \
    "arithmetic.cl", "-DCHAINS=8 -DT=" #type " -DSTEP=" step, FULL, 4, 128 * (operations)
#define LATENCY(type, step) "arithmetic.cl", "-DCHAINS=1 -DT=" #type " -DSTEP=" step, 32, 256, 16
#define CHASE(kib, rounds) "chase.cl", "-DKIB=" #kib, 8, rounds, 1
#define STREAM(kib, blocks, texels, rounds)                                                     \
    "stream.cl", "-DKIB=" #kib " -DBLOCKS=" #blocks " -DTEXELS=" #texels, STREAM_ITEMS, rounds, \
        16 * ((blocks) + (texels))
#define LOCAL(stride) "local.cl", "-DSTRIDE=" #stride, 12 * LARGEST_GROUP, 32, 128

static const struct benchmark benchmarks[] = {
    {"float fma", "GFLOPS", 410, 410, 1.1, "G9B 1", RATE(float, "fma(x,a,b)", 2)},
    {"half fma", "GFLOPS", 803, 803, 1.1, "G9B 1", RATE(half, "fma(x,a,b)", 2)},
    {"double fma", "GFLOPS", 90, 94, 1.1, "G9B 1", RATE(double, "fma(x,u,v)", 2)},
    {"half mul by a vector", "Gop/s", 400, 400, 1.1, "G9B 1", RATE(half, "x*v", 1)},
    {"half mul by a scalar", "Gop/s", 205, 205, 1.1, "G9B 1", RATE(half, "x*a", 1)},
    {"short mul by a vector", "Gop/s", 352, 352, 1.1, "G9B 1", RATE(short, "x*v", 1)},
    {"int add and xor", "Gop/s", 200, 200, 1.1, "G9B 1", RATE(int, "(x+b)^a", 2)},
    {"int mul", "Gop/s", 100, 100, 1.1, "G9B 1", RATE(int, "x*a", 1)},
    {"long add and xor", "Gop/s", 50, 50, 1.1, "G9B 1", RATE(long, "(x+b)^a", 2)},
    {"long mul", "Gop/s", 12, 15, 1.1, "G9B 1", RATE(long, "x*v", 1)},
    {"native_exp and mul", "Gop/s", 44, 44, 1.0, "G9B 5", RATE(float, "native_exp(x*-a)", 1)},
    {"exp and mul", "Gop/s", 13.3, 13.3, 1.0, "G9B 5", RATE(float, "exp(x*-a)", 1)},
    {"dependent float fma", "clocks", 13.4, 13.4, 1.1, "G9B 1", LATENCY(float, "fma(x,a,b)")},
    {"dependent half fma", "clocks", 10.9, 10.9, 1.1, "G9B 1", LATENCY(half, "fma(x,a,b)")},
    {"dependent double fma", "clocks", 43.1, 43.1, 1.1, "G9B 1", LATENCY(double, "fma(x,a,b)")},
    {"dependent int mul", "clocks", 23.2, 23.2, 1.1, "G9B 1", LATENCY(int, "x*a")},
    {"dependent short mul", "clocks", 12.7, 12.7, 1.1, "G9B 1", LATENCY(short, "x*a")},
    {"dependent read from L3", "clocks", 147, 147, 1.1, "G9B 3", CHASE(64, 1024)},
    {"dependent read from the LLC", "clocks", 220, 293, 1.1, "G9B 3", CHASE(2048, 16384)},
    {"dependent read from DRAM", "clocks", 440, 440, 1.1, "G9B 3", CHASE(16384, 1024)},
    {"data port", "GB/s", 200, 200, 1.1, "G9B 4", STREAM(64, 4, 0, 16)},
    {"data port, one read in flight", "GB/s", 117, 117, 1.1, "G9B 3", STREAM(64, 1, 0, 32)},
    {"sampler", "GB/s", 102, 102, 1.1, "G9B 4", STREAM(64, 0, 4, 16)},
    {"data port and sampler", "GB/s", 241, 241, 1.1, "G9B 4", STREAM(64, 4, 2, 16)},
    {"DRAM", "GB/s", 19, 27, 1.1, "G9B 3", STREAM(16384, 2, 0, 16)},
    {"local memory, consecutive", "GB/s", 177, 177, 1.0, "G9B 5", LOCAL(1)},
    {"local memory, broadcast", "GB/s", 177, 177, 1.0, "G9B 5", LOCAL(0)},
    {"local memory, stride 2", "GB/s", 96, 96, 1.0, "G9B 5", LOCAL(2)},
    {"matrix product, 16 by 16 tiles", "GFLOPS", 342, 351, 1.1, "G9B 6", "gemm.cl", "", FULL / 2, 32, 256},
};

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer, image;
} gpu;

static void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "%s failed with error %d", call, status);
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)
#define CREATE(function, ...)                                \
    ({                                                       \
        cl_int status;                                       \
        __auto_type object = function(__VA_ARGS__, &status); \
        check(status, #function);                            \
        object;                                              \
    })

static void open_gpu(void)
{
    static const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    static const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = IMAGE_SIDE, .image_height = IMAGE_SIDE};
    static char zeros[BUFFER_BYTES];
    cl_platform_id platform;

    CALL(clGetPlatformIDs, 1, &platform, NULL);
    CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_GPU, 1, &gpu.device, NULL);
    gpu.context = CREATE(clCreateContext, NULL, 1, &gpu.device, NULL, NULL);
    gpu.queue = CREATE(clCreateCommandQueueWithProperties, gpu.context, gpu.device, profiling);
    gpu.image = CREATE(clCreateImage, gpu.context, CL_MEM_COPY_HOST_PTR, &format, &shape, zeros);
    gpu.buffer = CREATE(clCreateBuffer, gpu.context, 0, BUFFER_BYTES, NULL);
}

static cl_kernel build(const struct benchmark *benchmark)
{
    const char *source[] = {"#include \"", benchmark->file, "\"\n"};
    cl_program program = CREATE(clCreateProgramWithSource, gpu.context, ARRAY_SIZE(source), source, NULL);
    char options[256];
    cl_uint arguments;

    snprintf(options, sizeof(options), "-I. %s", benchmark->options);
    CALL(clBuildProgram, program, 0, NULL, options, NULL, NULL);

    cl_kernel kernel = CREATE(clCreateKernel, program, "measure");
    CALL(clReleaseProgram, program);
    CALL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof(arguments), &arguments, NULL);
    CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &gpu.buffer);
    if (arguments > 2)
        CALL(clSetKernelArg, kernel, 2, sizeof(cl_mem), &gpu.image);
    return kernel;
}

static double clocks_of(cl_kernel kernel, size_t items, int rounds)
{
    static const char zeros[BUFFER_BYTES];
    size_t group = MIN(items, LARGEST_GROUP);
    cl_ulong start, end;
    cl_event event;

    CALL(clEnqueueWriteBuffer, gpu.queue, gpu.buffer, CL_TRUE, 0, sizeof(zeros), zeros, 0, NULL, NULL);
    CALL(clSetKernelArg, kernel, 1, sizeof(rounds), &rounds);
    CALL(clEnqueueNDRangeKernel, gpu.queue, kernel, 1, NULL, &items, &group, 0, NULL, &event);
    CALL(clWaitForEvents, 1, &event);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL);
    CALL(clReleaseEvent, event);
    return (double)(end - start) * gen_device_by_name(NULL)->max_clock_mhz / 1000;
}

/* The hardware's figures come from long runs. The difference of two short ones leaves out the start too. */
static double measure(const struct benchmark *b)
{
    cl_kernel kernel = build(b);
    double clocks = clocks_of(kernel, b->items, 2 * b->rounds) - clocks_of(kernel, b->items, b->rounds);
    double work = b->work * b->rounds;

    CALL(clReleaseKernel, kernel);
    return b->items < LARGEST_GROUP ? clocks / work : work * b->items / clocks * b->gigahertz;
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0)
        errx(EXIT_FAILURE, "give the folder that holds the kernels");
    open_gpu();
    for (const struct benchmark *b = benchmarks; b < benchmarks + ARRAY_SIZE(benchmarks); b++)
        printf("%s\t%s\t%g\t%g\t%g\t%s\n", b->name, b->unit, b->lowest, b->highest, measure(b), b->source);
    return EXIT_SUCCESS;
}
