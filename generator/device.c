#include "generator/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "generator/program.h"

enum { MAX_PLATFORMS = 16, MAX_INFO = 8192 };

static unsigned query_features(cl_device_id id)
{
    char extensions[MAX_INFO] = "";
    cl_device_fp_config single = 0;
    cl_bool generic = false, uneven = false;
    cl_device_svm_capabilities shared = 0;

    clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, sizeof(extensions), extensions, NULL);
    clGetDeviceInfo(id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(single), &single, NULL);
    clGetDeviceInfo(id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(generic), &generic, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof(uneven), &uneven, NULL);
    clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof(shared), &shared, NULL);
    return (shared ? INNER_POINTERS : 0) | (strstr(extensions, "cl_khr_fp16") ? HALVES : 0) |
           (strstr(extensions, "cl_khr_fp64") ? DOUBLES : 0) |
           (strstr(extensions, "cl_khr_int64_extended_atomics") ? LONG_ATOMICS : 0) |
           (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? ROUNDED_QUOTIENTS : 0) |
           (single & CL_FP_DENORM ? FLOAT_DENORMALS : 0) | (generic && uneven ? VERSION_2 : 0);
}

static void CL_CALLBACK show_message(const char *message, const void *details, size_t size, void *data)
{
    (void)details, (void)size, (void)data;
    fprintf(stderr, "%s\n", message);
}

bool open_device(struct device *device, const char *platform, struct text *report)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int status;

    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < MIN(count, MAX_PLATFORMS) && !device->id; i++) {
        char name[MAX_INFO] = "";

        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof(name), name, NULL);
        if (strstr(name, platform))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device->id, NULL);
    }
    if (!device->id)
        return log_error(report, "no platform named '%s' has a device", platform);
    device->features = query_features(device->id);
    device->context = clCreateContext(NULL, 1, &device->id, show_message, NULL, &status);
    if (!status)
        device->queue = clCreateCommandQueueWithProperties(device->context, device->id, NULL, &status);
    return !status || log_error(report, "opening the device returned %d", status);
}

bool device_is_lost(const struct device *device)
{
    return device->queue && clEnqueueMarkerWithWaitList(device->queue, 0, NULL, NULL) == CL_OUT_OF_RESOURCES;
}

void append_build_log(const struct device *device, cl_program program, struct text *report)
{
    size_t size = 0;

    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    char *log = malloc(size);
    if (log && !clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        text_printf(report, "%s", log);
    free(log);
}
