#include "selftest/rates/rates.h"

#include <math.h>
#include <stdio.h>

#include "support/embed.h"
#include "support/map.h"

EMBED_TEXT(arithmetic_source, RATES_FOLDER "/arithmetic.cl");
EMBED_TEXT(chase_source, RATES_FOLDER "/chase.cl");
EMBED_TEXT(gemm_source, RATES_FOLDER "/gemm.cl");
EMBED_TEXT(local_source, RATES_FOLDER "/local.cl");
EMBED_TEXT(stream_source, RATES_FOLDER "/stream.cl");

enum {
    BUFFER_BYTES = 16 << 20,
    IMAGE_SIDE = 64,
    FULL = 168 * 32 * 4,
    STREAM_ITEMS = 1024 * 8,
    LARGEST_GROUP = 256,
    MANY_ITERATIONS = 1 << 20,
};

/* A GPU's clock takes some milliseconds of work to rise. */
enum { STEADY_NANOSECONDS = 20000000, NOISY_RUNS = 3 };

#define RATE(type, step, operations) \
    arithmetic_source, "-DCHAINS=8 -DT=" #type " -DSTEP=" step, FULL, 4, MANY_ITERATIONS, 128 * (operations)
#define LATENCY(type, step) \
    arithmetic_source, "-DCHAINS=1 -DT=" #type " -DSTEP=" step, 32, 256, MANY_ITERATIONS, 16
#define CHASE(kib, iterations) chase_source, "-DKIB=" #kib, 8, iterations, MANY_ITERATIONS, 1
#define STREAM(kib, blocks, texels, iterations)                                                       \
    stream_source, "-DKIB=" #kib " -DBLOCKS=" #blocks " -DTEXELS=" #texels, STREAM_ITEMS, iterations, \
        MANY_ITERATIONS, 16 * ((blocks) + (texels))
#define LOCAL(stride) local_source, "-DSTRIDE=" #stride, 12 * LARGEST_GROUP, 32, MANY_ITERATIONS, 128

const struct benchmark benchmarks[] = {
    {"float fma", "GFLOPS", 410, 410, 1.1, "G9B 1", RATE(float, "fma(x,a,b)", 2)},
    {"half fma", "GFLOPS", 803, 803, 1.1, "G9B 1", RATE(half, "fma(x,a,b)", 2)},
    {"double fma", "GFLOPS", 90, 94, 1.1, "G9B 1", RATE(double, "fma(x,u,v)", 2)},
    {"half mul by a vector", "Gop/s", 400, 400, 1.1, "G9B 1", RATE(half, "x*v", 1)},
    {"half mul by a scalar", "Gop/s", 205, 205, 1.1, "G9B 1", RATE(half, "x*a", 1)},
    {"short mul by a vector", "Gop/s", 352, 352, 1.1, "G9B 1", RATE(short, "x*FACTOR(v)", 1)},
    {"int add and xor", "Gop/s", 200, 200, 1.1, "G9B 1", RATE(int, "(x+b)^a", 2)},
    {"int mul", "Gop/s", 100, 100, 1.1, "G9B 1", RATE(int, "x*FACTOR(a)", 1)},
    {"long add and xor", "Gop/s", 50, 50, 1.1, "G9B 1", RATE(long, "(x+b)^a", 2)},
    {"long mul", "Gop/s", 12, 15, 1.1, "G9B 1", RATE(long, "x*v", 1)},
    {"native_exp and mul", "Gop/s", 44, 44, 1.0, "G9B 5", RATE(float, "native_exp(x*-a)", 1)},
    {"exp and mul", "Gop/s", 13.3, 13.3, 1.0, "G9B 5", RATE(float, "exp(x*-a)", 1)},
    {"dependent float fma", "clocks", 13.4, 13.4, 1.1, "G9B 1", LATENCY(float, "fma(x,a,b)")},
    {"dependent half fma", "clocks", 10.9, 10.9, 1.1, "G9B 1", LATENCY(half, "fma(x,a,b)")},
    {"dependent double fma", "clocks", 43.1, 43.1, 1.1, "G9B 1", LATENCY(double, "fma(x,a,b)")},
    {"dependent int mul", "clocks", 23.2, 23.2, 1.1, "G9B 1", LATENCY(int, "x*FACTOR(a)")},
    {"dependent short mul", "clocks", 12.7, 12.7, 1.1, "G9B 1", LATENCY(short, "x*FACTOR(a)")},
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
    {"matrix product, 16 by 16 tiles", "GFLOPS", 342, 351, 1.1, "G9B 6", gemm_source, "", FULL / 2, 32, 512,
     256},
};

const unsigned benchmark_count = ARRAY_SIZE(benchmarks);

struct rig {
    const struct benchmark *benchmark;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer, image;
};

static char zeros[BUFFER_BYTES];

bool is_latency(const struct benchmark *benchmark)
{
    return benchmark->items < LARGEST_GROUP;
}

static struct rig set_up(const struct benchmark *benchmark, const char *more_options)
{
    static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    static const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, IMAGE_SIDE, .image_height = IMAGE_SIDE};
    char options[256];

    snprintf(options, sizeof(options), "%s %s", benchmark->options, more_options);

    cl_program program = build_program(benchmark->kernel, options);
    struct rig rig = {benchmark, .kernel = CREATE(clCreateKernel, program, "measure")};
    cl_uint arguments;

    rig.queue = CREATE(clCreateCommandQueue, gpu.context, gpu.id, CL_QUEUE_PROFILING_ENABLE);
    rig.image = CREATE(clCreateImage, gpu.context, CL_MEM_COPY_HOST_PTR, &format, &shape, zeros);
    rig.buffer = CREATE(clCreateBuffer, gpu.context, 0, BUFFER_BYTES, NULL);
    CALL(clReleaseProgram, program);
    CALL(clGetKernelInfo, rig.kernel, CL_KERNEL_NUM_ARGS, sizeof(arguments), &arguments, NULL);
    CALL(clSetKernelArg, rig.kernel, 0, sizeof(cl_mem), &rig.buffer);
    if (arguments > 2)
        CALL(clSetKernelArg, rig.kernel, 2, sizeof(cl_mem), &rig.image);
    return rig;
}

static void tear_down(const struct rig *rig)
{
    CALL(clReleaseKernel, rig->kernel);
    CALL(clReleaseMemObject, rig->buffer);
    CALL(clReleaseMemObject, rig->image);
    CALL(clReleaseCommandQueue, rig->queue);
}

static double nanoseconds_of(const struct rig *rig, int iterations)
{
    size_t items = rig->benchmark->items, group = MIN(items, LARGEST_GROUP);
    cl_ulong start, end;
    cl_event event;

    CALL(clEnqueueWriteBuffer, rig->queue, rig->buffer, CL_TRUE, 0, sizeof(zeros), zeros, 0, NULL, NULL);
    CALL(clSetKernelArg, rig->kernel, 1, sizeof(iterations), &iterations);
    CALL(clEnqueueNDRangeKernel, rig->queue, rig->kernel, 1, NULL, &items, &group, 0, NULL, &event);
    CALL(clWaitForEvents, 1, &event);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL);
    CALL(clReleaseEvent, event);
    return (double)(end - start);
}

static uint64_t checksum_of(const struct rig *rig)
{
    uint64_t *qwords = CREATE(clEnqueueMapBuffer, rig->queue, rig->buffer, CL_TRUE, CL_MAP_READ, 0,
                              BUFFER_BYTES, 0, NULL, NULL);
    uint64_t checksum = 0;

    for (size_t i = 0; i < BUFFER_BYTES / sizeof(*qwords); i++)
        checksum = hash_mix(checksum, qwords[i]);
    CALL(clEnqueueUnmapMemObject, rig->queue, rig->buffer, qwords, 0, NULL, NULL);
    return checksum;
}

/* The difference of a run and one twice as long leaves out the start. */
struct measurement measure(const struct benchmark *benchmark, const char *more_options, bool is_noisy)
{
    struct rig rig = set_up(benchmark, more_options);
    int iterations = benchmark->iterations;
    double once = nanoseconds_of(&rig, iterations);
    uint64_t checksum = checksum_of(&rig);

    while (is_noisy && once < STEADY_NANOSECONDS && 2 * iterations <= benchmark->most_iterations) {
        iterations *= 2;
        once = nanoseconds_of(&rig, iterations);
    }

    double twice = nanoseconds_of(&rig, 2 * iterations);
    for (int run = 1; is_noisy && run < NOISY_RUNS && once < 2 * STEADY_NANOSECONDS; run++) {
        once = fmin(once, nanoseconds_of(&rig, iterations));
        twice = fmin(twice, nanoseconds_of(&rig, 2 * iterations));
    }
    tear_down(&rig);

    double per_unit = (twice - once) / (benchmark->work * iterations);
    return (struct measurement){is_latency(benchmark) ? per_unit : (double)benchmark->items / per_unit,
                                checksum};
}
