/* Usage: host-cost [OPERATION]. Lists the operations, or times one and writes its nanoseconds and the peak
 * resident KiB to standard error, since kernels print to standard output. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/times/host/clock.h"
#include "bench/times/host/host.h"

enum { SAMPLE_NANOSECONDS = 150000000, MIN_RUNS = 3 };

size_t size;
cl_device_id device;
cl_context context;
cl_command_queue queue;

void check(cl_int status)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "an OpenCL call failed with error %d", status);
}

void *created(void *object)
{
    if (!object)
        errx(EXIT_FAILURE, "an object could not be created");
    return object;
}

void open_context(void)
{
    cl_platform_id platform;

    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    context = created(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
}

void open_queue(void)
{
    open_context();
    queue = created(clCreateCommandQueue(context, device, 0, NULL));
}

static long peak_kib(void)
{
    FILE *status = created(fopen("/proc/self/status", "re"));
    char line[256];
    long kib = 0;

    while (fgets(line, sizeof(line), status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kib = strtol(line + strlen("VmHWM:"), NULL, 10);
    fclose(status);
    return kib;
}

static void finish(void)
{
    if (queue)
        check(clFinish(queue));
}

static double time_once(const struct operation *operation)
{
    int64_t start = wall_time();

    operation->run();
    return wall_time() - start;
}

/* Under the timing model, it leaves the counts of just one run. */
static double time_repeatedly(const struct operation *operation)
{
    const char *counts = getenv("CRULLER_SIM_COUNTS");
    int64_t runs = 0;

    operation->run();
    finish();
    if (counts) {
        if (truncate(counts, 0))
            err(EXIT_FAILURE, "%s", counts);
        operation->run();
        finish();
        return 0;
    }

    int64_t start = driver_time(), end = wall_time() + SAMPLE_NANOSECONDS;
    for (int64_t count = MIN_RUNS; !runs || wall_time() < end; runs += count, count = runs / 2)
        for (int64_t i = 0; i < count; i++)
            operation->run();
    finish();
    return (double)(driver_time() - start) / runs;
}

static void measure(const struct operation *operation)
{
    size = operation->size;
    if (operation->set_up)
        operation->set_up();

    bool is_single = operation->method == ONCE || operation->method == FROM_DISK;
    double nanoseconds = is_single ? time_once(operation) : time_repeatedly(operation);
    fprintf(stderr, "%.0f %ld\n", nanoseconds, peak_kib());
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {[REPEATED] = "repeated",
                                          [WITH_GPU] = "with-gpu",
                                          [GROWING] = "growing",
                                          [ONCE] = "once",
                                          [FROM_DISK] = "from-disk"};
    const struct operation *const lists[] = {program_operations, command_operations, memory_operations,
                                             video_operations, crowd_operations};

    for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
        for (const struct operation *operation = lists[i]; operation->name; operation++) {
            if (argc < 2) {
                printf("%s %s %s\n", operation->name, methods[operation->method], operation->description);
            } else if (strcmp(operation->name, argv[1]) == 0) {
                measure(operation);
                return EXIT_SUCCESS;
            }
        }
    }
    if (argc >= 2)
        errx(EXIT_FAILURE, "there is no operation '%s'", argv[1]);
    return EXIT_SUCCESS;
}
