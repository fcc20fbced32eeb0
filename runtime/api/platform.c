/* The platform's calls, and the search for its device. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "program/driver_calls.h"
#include "runtime/api/dispatch.h"
#include "runtime/api/extensions.h"
#include "runtime/builtin/selftest.h"

static cl_device_id offered_device;
static struct text absence; /* Why there is none. */

/* An application would only find that there is no device, and these causes are the user's to remove. */
static void explain_absence(void)
{
    fprintf(stderr, "cruller: %s", text_string(&absence));
}

static void log_passed_over(const char *lines)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");

        log_printf("passed over %.*s", length, lines);
        lines += length + strspn(lines + length, "\n");
    }
}

static void find_device(void)
{
    bool was_denied = false;
    cl_device_id device = device_open(&absence, &was_denied);

    log_passed_over(text_string(&absence));
    if (!device) {
        if (was_denied)
            explain_absence();
        return;
    }
    text_free(&absence);
    log_printf("%s has the %s", device->node.path, device->node.chip->marketing_name);
    extensions_offer(device, extension_table, extension_table_size);
    if (!platform_has_svm())
        dispatch_refuse_svm();

    const char *objection = selftest_objection(device);
    if (objection) {
        text_printf(&absence, "%s", objection);
        log_printf("passed over %s: %s", device->node.path, objection);
        explain_absence();
    } else {
        offered_device = device;
    }
}

/* The first call looks for the GPU. NULL when there is none. */
static cl_device_id platform_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_device);
    return offered_device;
}

cl_bool clFindGpuCRULLER(struct found_gpu *gpu, text_receiver *passed_over)
{
    struct i915_node node = {0};
    struct text lines = {0};
    bool is_found = i915_open(&node, &lines);

    passed_over(text_string(&lines));
    text_free(&lines);
    if (is_found) {
        snprintf(gpu->path, sizeof(gpu->path), "%s", node.path);
        gpu->chip = *node.chip;
        gpu->eu_count = node.eu_count;
        i915_close(&node);
    }
    return is_found;
}

/* Some programs take only a platform of Intel's. */
static const char *platform_vendor(void)
{
    const char *vendor = secure_getenv("CRULLER_PLATFORM_VENDOR");

    return vendor && *vendor ? vendor : "The Cruller project";
}

static bool is_platform_or_default(cl_platform_id platform)
{
    return !platform || platform == &the_platform;
}

static bool is_valid_request(cl_uint capacity, const void *items, const cl_uint *count)
{
    return items ? capacity > 0 : count != NULL;
}

static cl_int refuse_request(void)
{
    return failure(CL_INVALID_VALUE, "the list has no room, or there is neither a list nor a count to fill");
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (!is_valid_request(num_entries, platforms, num_platforms))
        return refuse_request();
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
        return answer_string(QUERY, platform_vendor());
    case CL_PLATFORM_EXTENSIONS:
        return answer_extension_names(platform_device(), QUERY);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_extension_versions(platform_device(), QUERY);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return answer_as(QUERY, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_string(QUERY, "CRULLER");
    default:
        if (!platform_device())
            return unknown_query(param_name);
        return extensions_get_info(SUBJECT_PLATFORM, &the_platform, param_name, QUERY);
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
        return refuse_request();

    cl_device_id device = device_type & ours ? platform_device() : NULL;
    if (num_devices)
        *num_devices = device ? 1 : 0;
    if (device && devices)
        *devices = device;
    if (device)
        return CL_SUCCESS;
    if (!(device_type & ours))
        return failure(CL_DEVICE_NOT_FOUND, "the type %#x leaves out GPUs", (unsigned)device_type);
    return failure(CL_DEVICE_NOT_FOUND, "%s",
                   absence.length ? text_string(&absence) : "there is no render node in /dev/dri");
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
