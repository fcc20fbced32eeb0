/* The rates of loads that hit the caches, and the cost of a launch. It prints rows as micro.c does. */
#include <stdio.h>
#include <stdlib.h>

#include "selftest/rates/rates.h"
#include "support/embed.h"

EMBED_TEXT(source, CALIBRATION_FOLDER "/loads.cl");

enum { WIDTH = 16, GROUP = 256, GROUPS_PER_SUBSLICE = 6, ITERATIONS = 64, TEXELS = 1024, BYTES = 64 << 10 };

/* PerfTest's milliseconds, on Gen9 and on Gen11. The last row is the unit: four texels a clock. */
static const struct load {
    const char *name, *options;
    double milliseconds[2];
} loads[] = {
    {"one dword", "-DLOAD=RAW -DT=uint", {49.962, 254.749}},
    {"one dword, scattered", "-DLOAD=RAW -DT=uint -DSCATTERED", {51.418, 378.516}},
    {"two dwords", "-DLOAD=RAW -DT=uint2", {93.546, 456.746}},
    {"two dwords, scattered", "-DLOAD=RAW -DT=uint2 -DSCATTERED", {140.016, 762.950}},
    {"four dwords", "-DLOAD=RAW -DT=uint4", {175.224, 868.385}},
    {"four dwords, scattered", "-DLOAD=RAW -DT=uint4 -DSCATTERED", {340.677, 1796.999}},
    {"typed buffer", "-DLOAD=TYPED -DT=uint", {241.286, 570.898}},
    {"typed buffer, scattered", "-DLOAD=TYPED -DT=uint -DSCATTERED", {286.946, 676.160}},
    {"2D image of dwords", "-DLOAD=IMAGE -DT=uint", {97.829, 229.711}},
};

static cl_command_queue queue;

static double nanoseconds_of(cl_kernel kernel, size_t items)
{
    size_t group = GROUP;
    cl_ulong start, end;
    cl_event event;

    CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, &group, 0, NULL, &event);
    CALL(clWaitForEvents, 1, &event);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
    CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL);
    CALL(clReleaseEvent, event);
    return (double)(end - start);
}

static cl_kernel kernel_on(const char *name, const char *options, const cl_mem *memory, unsigned count)
{
    cl_kernel kernel = CREATE(clCreateKernel, build_program(source, options), name);

    for (unsigned i = 0; i < count; i++)
        CALL(clSetKernelArg, kernel, i, sizeof(cl_mem), &memory[i]);
    return kernel;
}

static double run_loads(cl_kernel kernel, const struct gen_device *chip, cl_uint iterations)
{
    CALL(clSetKernelArg, kernel, 3, sizeof(iterations), &iterations);
    CALL(clSetKernelArg, kernel, 4, sizeof(cl_uint), &(cl_uint){0});
    return nanoseconds_of(kernel, (size_t)GROUP * GROUPS_PER_SUBSLICE * chip->subslices_per_slice);
}

/* The first run warms the caches, and the difference of the next two leaves out the start. */
static void print_loads(const struct gen_device *chip, unsigned column, const cl_mem memory[3])
{
    double unit = loads[ARRAY_SIZE(loads) - 1].milliseconds[column] / (WIDTH / 4.0);

    for (const struct load *load = loads; load < loads + ARRAY_SIZE(loads); load++) {
        cl_kernel kernel = kernel_on("load", load->options, memory, 3);

        run_loads(kernel, chip, 2 * ITERATIONS);

        double once = run_loads(kernel, chip, ITERATIONS), twice = run_loads(kernel, chip, 2 * ITERATIONS);
        double messages = (double)ITERATIONS * GROUPS_PER_SUBSLICE * GROUP / WIDTH;
        double measured = load->milliseconds[column] / unit;

        printf("%s: %s\tclocks\t%.1f\t%.1f\t%g\tPerfTest\n", chip->name, load->name, measured, measured,
               (twice - once) * chip->max_clock_mhz / 1000 / messages);
    }
}

/* Eight dependent copies of 4,096 dwords took 72 microseconds at 1100 MHz, and one took 36. */
static void print_launch(const struct gen_device *chip, const cl_mem buffers[2])
{
    cl_kernel kernel = kernel_on("copy", loads[0].options, buffers, 2);
    double measured = (72 - 36) / 7.0;

    nanoseconds_of(kernel, 4096);
    printf("a further dependent launch\tµs\t%.1f\t%.1f\t%g\tG9B 7\n", measured, measured,
           nanoseconds_of(kernel, 4096) * chip->max_clock_mhz / 1100 / 1000);
}

int main(void)
{
    static const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    const struct gen_device *chip = gen_device_by_name(getenv("CRULLER_SIM_DEVICE"));
    bool is_gen11 = chip->evidence == GEN_EVIDENCE_GEN11;

    open_gpu("");
    queue = CREATE(clCreateCommandQueueWithProperties, gpu.context, gpu.id,
                   (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});

    cl_mem data = CREATE(clCreateBuffer, gpu.context, 0, BYTES, NULL);
    cl_mem other = CREATE(clCreateBuffer, gpu.context, 0, BYTES, NULL);
    cl_image_desc row = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = TEXELS, .buffer = other};
    cl_image_desc image = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = TEXELS, .image_height = WIDTH};
    cl_mem memory[] = {data, CREATE(clCreateImage, gpu.context, 0, &format, &row, NULL),
                       CREATE(clCreateImage, gpu.context, 0, &format, &image, NULL)};

    print_loads(chip, is_gen11 ? 1 : 0, memory);
    if (!is_gen11)
        print_launch(chip, (cl_mem[]){data, other});
    return EXIT_SUCCESS;
}
