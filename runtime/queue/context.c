#include "runtime/queue/context.h"

#include <stdlib.h>

#include "runtime/base/query.h"
#include "runtime/i915/bo.h"
#include "runtime/queue/scheduler.h"

static void destroy_context(void *object)
{
    cl_context context = object;

    if (context->scheduler)
        scheduler_destroy(context->scheduler);
    object_drop(context->transfers);
    free(context->properties.items);
    bo_drop_spares();
}

const struct object_class context_class = {CL_INVALID_CONTEXT, destroy_context};

struct report {
    cl_context context;
    struct text message;
};

static void deliver_report(void *arguments)
{
    struct report *report = arguments;

    report->context->notify(text_string(&report->message), NULL, 0, report->context->notify_data);
    text_free(&report->message);
}

cl_int context_report(cl_context context, cl_int status, const char *format, ...)
{
    struct report report = {.context = context};
    va_list args;

    if (!context->notify)
        return status;
    va_start(args, format);
    text_vprintf(&report.message, format, args);
    va_end(args);
    callback_call_with(deliver_report, &report, sizeof(report), context);
    return status;
}

static cl_int check_properties(const cl_context_properties *properties)
{
    for (const cl_context_properties *pair = properties; pair && pair[0]; pair += 2) {
        if (property_is_repeated(properties, pair))
            return CL_INVALID_PROPERTY;
        if (pair[0] == CL_CONTEXT_PLATFORM) {
            if ((cl_platform_id)pair[1] != &the_platform)
                return CL_INVALID_PLATFORM;
        } else if (pair[0] != CL_CONTEXT_INTEROP_USER_SYNC && pair[0] != CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL) {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, context_notify pfn_notify, void *user_data,
                           cl_int *errcode_ret)
{
    cl_int status = check_properties(properties);

    if (!status)
        status = !devices || (user_data && !pfn_notify) ? CL_INVALID_VALUE
                                                        : check_device_list(num_devices, devices);
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_context context = object_new(&context_class, sizeof(*context));
    if (!context)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    pthread_mutex_init(&context->lock, NULL);
    context->device = devices[0];
    context->notify = pfn_notify;
    context->notify_data = user_data;
    context->scheduler = scheduler_new(context);
    status = context->scheduler ? property_list_copy(&context->properties, properties) : CL_OUT_OF_RESOURCES;
    return object_result(context, status, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   context_notify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_device_id device;
    cl_int status = check_properties(properties);

    if (!status)
        status = clGetDeviceIDs(&the_platform, device_type, 1, &device, NULL);
    if (status)
        return object_result(NULL, status, errcode_ret);
    return clCreateContext(properties, 1, &device, pfn_notify, user_data, errcode_ret);
}

cl_int clRetainContext(cl_context context)
{
    return object_retain(context, &context_class);
}

cl_int clReleaseContext(cl_context context)
{
    return object_release(context, &context_class);
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data)
{
    return object_add_destructor(context, &context_class, (destructor_function)pfn_notify, user_data);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;

    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return answer_as(QUERY, cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        return answer_as(QUERY, cl_device_id, context->device);
    case CL_CONTEXT_PROPERTIES:
        return answer(QUERY, context->properties.items, context->properties.bytes);
    default:
        return CL_INVALID_VALUE;
    }
}
