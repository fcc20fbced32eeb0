#include "runtime/platform/platform.h"

#include <pthread.h>
#include <stdio.h>

#include "runtime/base/query.h"
#include "runtime/builtin/selftest.h"
#include "runtime/platform/host_memory.h"

/* Kernels reach a buffer by a 32-bit offset, which they may treat as signed. */
#define MAX_ALLOCATION_BYTES (UINT64_C(2) << 30)

/* OpenCL 1.2 lets one allocation take a quarter of the memory. */
#define MAX_MEMORY_BYTES (4 * MAX_ALLOCATION_BYTES)

static const struct object_class platform_class = {.invalid = CL_INVALID_PLATFORM};
const struct object_class device_class = {.invalid = CL_INVALID_DEVICE};

struct _cl_platform_id the_platform = {.object = {.dispatch = &dispatch_table, .class = &platform_class}};

static struct _cl_device_id the_device = {.object.dispatch = &dispatch_table};
static bool is_offered;

/* An application would only find that there is no device, and these two causes are the user's to remove. */
static void explain_absence(const char *explanation)
{
    fprintf(stderr, "cruller: %s", explanation);
}

static void find_device(void)
{
    struct text passed_over = {0};

    if (i915_open(&the_device.node, &passed_over)) {
        /* The GPU's memory is the host's, and is pinned while in use: leave half to everything else. */
        uint64_t half = host_memory_bytes("") / 2;

        the_device.memory_bytes = MIN(half, MAX_MEMORY_BYTES);
        the_device.max_allocation_bytes = MIN(the_device.memory_bytes / 2, MAX_ALLOCATION_BYTES);
        the_device.object.class = &device_class;

        const char *objection = selftest_objection(&the_device);
        is_offered = !objection;
        if (objection)
            explain_absence(objection);
    } else if (the_device.node.was_denied) {
        explain_absence(text_string(&passed_over));
    }
    text_free(&passed_over);
}

cl_device_id platform_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_device);
    return is_offered ? &the_device : NULL;
}

const struct gen_device *platform_chip(void)
{
    return the_device.node.chip;
}

static bool is_platform_or_default(cl_platform_id platform)
{
    return !platform || platform == &the_platform;
}

static bool is_valid_request(cl_uint capacity, const void *items, const cl_uint *count)
{
    return items ? capacity > 0 : count != NULL;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (!is_valid_request(num_entries, platforms, num_platforms))
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &the_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

DRIVER_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, QUERY_PARAMETERS)
{
    if (!is_platform_or_default(platform))
        return CL_INVALID_PLATFORM;

    switch (param_name) {
    case CL_PLATFORM_PROFILE:
        return answer_string(QUERY, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_string(QUERY, DRIVER_OPENCL_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return answer_as(QUERY, cl_version, DRIVER_OPENCL_NUMERIC_VERSION);
    case CL_PLATFORM_NAME:
        return answer_string(QUERY, "Cruller");
    case CL_PLATFORM_VENDOR:
        return answer_string(QUERY, "The Cruller project");
    case CL_PLATFORM_EXTENSIONS:
        return answer_string(QUERY, "cl_khr_icd");
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_as(QUERY, cl_name_version, {CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"});
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return answer_as(QUERY, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_string(QUERY, "CRULLER");
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    const cl_device_type ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
    const cl_device_type known =
        ours | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;

    if (!is_platform_or_default(platform))
        return CL_INVALID_PLATFORM;

    /* Unknown bits may stand beside known ones: OpenCV keeps flags of its own there. */
    if (!(device_type & known))
        return CL_INVALID_DEVICE_TYPE;
    if (!is_valid_request(num_entries, devices, num_devices))
        return CL_INVALID_VALUE;

    cl_device_id device = device_type & ours ? platform_device() : NULL;
    if (num_devices)
        *num_devices = device ? 1 : 0;
    if (device && devices)
        *devices = device;
    return device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int check_device_list(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!object_is(devices[i], &device_class))
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

/* The compiler stays loaded: these are only hints. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
