/* An OpenCL layer that notes each launch of an unchanged program, under any driver. In the current folder it
 * writes:
 *   launches.tsv             kernel, program, and where its walkers start and end in the log of codes
 *   PROGRAM.cl and .options  what the kernel was built from
 *
 * If the simulator keeps that log, each launch runs alone, so that the codes that appear meanwhile are its
 * own, and not those of a driver's copy and fill kernels. Otherwise the program's calls stay as they are. */
#include <CL/cl_layer.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "support/util.h"

#define EXPORT __attribute__((visibility("default")))

/* The value of a clGet*Info query that gives a string, to be freed. */
#define QUERY_STRING(function, ...)                                 \
    ({                                                              \
        size_t size_;                                               \
        check(driver->function(__VA_ARGS__, 0, NULL, &size_));      \
        char *string_ = allocate(size_ + 1);                        \
        check(driver->function(__VA_ARGS__, size_, string_, NULL)); \
        string_;                                                    \
    })

static const cl_icd_dispatch *driver;
static const char *codes_path; /* Or NULL. */
static pthread_mutex_t launch_lock = PTHREAD_MUTEX_INITIALIZER;

static void check(cl_int status)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "an OpenCL call of the benchmark's layer failed with error %d", status);
}

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        err(EXIT_FAILURE, "cannot allocate %zu bytes", size);
    return memory;
}

/* 0 if it does not exist yet. */
static intmax_t file_size(const char *path)
{
    struct stat status;

    return stat(path, &status) ? 0 : status.st_size;
}

static void write_file(const char *path, const char *mode, const void *data, size_t size)
{
    FILE *file = fopen(path, mode);

    if (!file || fwrite(data, 1, size, file) != size || fclose(file))
        err(EXIT_FAILURE, "cannot write '%s'", path);
}

static void save_text(uint64_t program, const char *extension, const char *text)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%016" PRIx64 ".%s", program, extension);
    if (!file_size(path))
        write_file(path, "w", text, strlen(text));
}

/* Returns the hash that names the files. */
static uint64_t save_program(cl_command_queue queue, cl_kernel kernel)
{
    cl_device_id device;
    cl_program program;

    check(driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    check(driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));

    char *source = QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    char *options = QUERY_STRING(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    uint64_t hash = XXH64(source, strlen(source), XXH64(options, strlen(options), 0));

    save_text(hash, "cl", source);
    save_text(hash, "options", options);
    free(source);
    free(options);
    return hash;
}

/* Returns the length of the log of codes once the queue is empty. */
static intmax_t await_codes(cl_command_queue queue)
{
    if (!codes_path)
        return 0;
    check(driver->clFinish(queue));
    return file_size(codes_path);
}

static void note_launch(cl_command_queue queue, cl_kernel kernel, intmax_t start, intmax_t end)
{
    char *name = QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    char *line;

    if (asprintf(&line, "%s\t%016" PRIx64 "\t%jd\t%jd\n", name, save_program(queue, kernel), start, end) < 0)
        err(EXIT_FAILURE, "cannot describe a launch of %s", name);
    write_file("launches.tsv", "a", line, strlen(line));
    free(line);
    free(name);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    pthread_mutex_lock(&launch_lock);

    intmax_t start = await_codes(queue);
    cl_int status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                   wait_count, waits, event);
    if (status == CL_SUCCESS)
        note_launch(queue, kernel, start, await_codes(queue));
    pthread_mutex_unlock(&launch_lock);
    return status;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof(version)))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof(version));
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(version);
    return CL_SUCCESS;
}

/* The loader passes the calls that are left NULL straight to the driver. */
EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch layer = {.clEnqueueNDRangeKernel = enqueue_kernel};

    driver = target_dispatch;
    codes_path = getenv("CRULLER_SIM_CODES");
    *num_entries_ret = MIN(num_entries, sizeof(layer) / sizeof(void *));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
