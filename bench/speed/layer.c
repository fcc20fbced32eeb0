/* An OpenCL layer that ties each launch of an unchanged program to the simulator's counts, under any driver.
 *
 * It works in the current folder, where the simulator appends to counts.jsonl. A launch runs alone, so the
 * counts that appear meanwhile are its own, and not those of a driver's copy and fill kernels. It writes:
 *   launches.tsv             kernel, program, work-items, and where its counts start and end in counts.jsonl
 *   PROGRAM.cl and .options  what the kernel was built from
 *
 * SPEED_PROBE_BYTES is for programs that fill the largest buffer, repeat each launch and read no result. The
 * device then claims that size as its largest, a repeat is skipped, and the newest buffer is saved after
 * each launch as results/KERNEL.bin. */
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
static pthread_mutex_t launch_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_ulong probe_bytes;
static cl_mem newest_buffer;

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

static void save_newest_buffer(cl_command_queue queue, const char *path)
{
    size_t size;

    check(driver->clGetMemObjectInfo(newest_buffer, CL_MEM_SIZE, sizeof(size), &size, NULL));

    void *data = allocate(size);
    check(driver->clEnqueueReadBuffer(queue, newest_buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    write_file(path, "w", data, size);
    free(data);
}

struct launch {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

static size_t count_work_items(const struct launch *launch)
{
    size_t items = 1;

    for (cl_uint i = 0; i < launch->dimensions; i++)
        items *= launch->global[i];
    return items;
}

static cl_int measure(const struct launch *launch, const char *name)
{
    check(driver->clFinish(launch->queue));

    intmax_t start = file_size("counts.jsonl");
    cl_int status = driver->clEnqueueNDRangeKernel(launch->queue, launch->kernel, launch->dimensions,
                                                   launch->offset, launch->global, launch->local,
                                                   launch->wait_count, launch->waits, launch->event);
    if (status != CL_SUCCESS)
        return status;
    check(driver->clFinish(launch->queue));

    char *line;
    if (asprintf(&line, "%s\t%016" PRIx64 "\t%zu\t%jd\t%jd\n", name,
                 save_program(launch->queue, launch->kernel), count_work_items(launch), start,
                 file_size("counts.jsonl")) < 0)
        err(EXIT_FAILURE, "cannot describe a launch of %s", name);
    write_file("launches.tsv", "a", line, strlen(line));
    free(line);
    return CL_SUCCESS;
}

static cl_int measure_once(const struct launch *launch, const char *name)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "results/%s.bin", name);
    if (file_size(path))
        return driver->clEnqueueMarkerWithWaitList(launch->queue, launch->wait_count, launch->waits,
                                                   launch->event);

    cl_int status = measure(launch, name);
    if (status == CL_SUCCESS)
        save_newest_buffer(launch->queue, path);
    return status;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    const struct launch launch = {queue, kernel, dimensions, offset, global, local, wait_count, waits, event};
    char *name = QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);

    pthread_mutex_lock(&launch_lock);
    cl_int status = probe_bytes ? measure_once(&launch, name) : measure(&launch, name);
    pthread_mutex_unlock(&launch_lock);
    free(name);
    return status;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    newest_buffer = driver->clCreateBuffer(context, flags, size, host, status);
    return newest_buffer;
}

static cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *size_out)
{
    if (value && size < data_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, data_size);
    if (size_out)
        *size_out = data_size;
    return CL_SUCCESS;
}

/* Intel's driver adds the PCI id to the name, for which CLBlast would choose other, untuned kernels. */
static cl_int name_device(cl_device_id device, size_t size, void *value, size_t *size_out)
{
    char *name = QUERY_STRING(clGetDeviceInfo, device, CL_DEVICE_NAME);
    char *pci_id = strstr(name, " [0x");

    if (pci_id)
        *pci_id = '\0';

    cl_int status = answer(name, strlen(name) + 1, size, value, size_out);
    free(name);
    return status;
}

static cl_int describe_device(cl_device_id device, cl_device_info query, size_t size, void *value,
                              size_t *size_out)
{
    if (query == CL_DEVICE_NAME)
        return name_device(device, size, value, size_out);
    if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE && probe_bytes)
        return answer(&probe_bytes, sizeof(probe_bytes), size, value, size_out);
    return driver->clGetDeviceInfo(device, query, size, value, size_out);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&version, sizeof(version), param_value_size, param_value, param_value_size_ret);
}

/* The loader passes the calls that are left NULL straight to the driver. */
EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch layer = {.clEnqueueNDRangeKernel = enqueue_kernel,
                                    .clGetDeviceInfo = describe_device};
    const char *probe = getenv("SPEED_PROBE_BYTES");

    if (probe) {
        probe_bytes = strtoull(probe, NULL, 10);
        layer.clCreateBuffer = create_buffer;
    }
    driver = target_dispatch;
    *num_entries_ret = MIN(num_entries, sizeof(layer) / sizeof(void *));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
