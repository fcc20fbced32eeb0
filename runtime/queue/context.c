#include "runtime/queue/context.h"

#include <stdlib.h>

#include "runtime/i915/bo.h"
#include "runtime/queue/scheduler.h"

static void destroy_context(void *object)
{
    cl_context context = object;

    extensions_tear_down(SUBJECT_CONTEXT, context);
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

__attribute__((format(printf, 2, 0))) static void notify(cl_context context, const char *format, va_list args)
{
    struct report report = {.context = context};

    if (!context->notify)
        return;
    text_vprintf(&report.message, format, args);
    callback_call_with(deliver_report, &report, sizeof(report), context);
}

cl_int context_report(cl_context context, cl_int status, const char *format, ...)
{
    va_list args, copy;

    va_start(args, format);
    va_copy(copy, args);
    note_cause(format, copy);
    notify(context, format, args);
    va_end(copy);
    va_end(args);
    return status;
}

cl_int context_announce(cl_context context, const char *format, ...)
{
    va_list args, copy;

    va_start(args, format);
    va_copy(copy, args);
    log_vprintf(format, copy);
    notify(context, format, args);
    va_end(copy);
    va_end(args);
    return CL_OUT_OF_RESOURCES;
}

/* Those of the extensions before it, or of all for NULL. */
static size_t extension_state_bytes(const struct extension *extension)
{
    size_t bytes = 0;

    for (size_t i = 0; extension_at(i) && extension_at(i)->extension != extension; i++)
        bytes += align_up(extension_at(i)->extension->context_state_bytes, sizeof(max_align_t));
    return bytes;
}

void *context_extension_state(cl_context context, const struct extension *extension)
{
    return (char *)context->extension_states + extension_state_bytes(extension);
}

cl_int context_check_properties(const void *properties)
{
    for (const cl_properties *property = properties; property && *property;
         property = property_next(property)) {
        cl_properties name = *property;
        bool is_core = name == CL_CONTEXT_PLATFORM || name == CL_CONTEXT_INTEROP_USER_SYNC;
        bool is_hint = name == CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL;

        if (property_is_repeated(properties, property))
            return failure(CL_INVALID_PROPERTY, "the property %#x is repeated", (unsigned)name);
        if (!is_core && !is_hint && !extensions_know_property(SUBJECT_CONTEXT, name))
            return failure(CL_INVALID_PROPERTY, "the property %#x is unknown", (unsigned)name);
        if (name == CL_CONTEXT_PLATFORM && (cl_platform_id)property[1] != &the_platform)
            return CL_INVALID_PLATFORM;
    }
    return CL_SUCCESS;
}

static cl_int set_up_context(cl_context context, const cl_context_properties *properties)
{
    context->planning = read_planning_setting();
    context->scheduler = scheduler_new(context);
    if (!context->scheduler)
        return failure(CL_OUT_OF_RESOURCES, "i915 gives no hardware context: %m");

    cl_int status = property_list_copy(&context->properties, properties);
    return status ? status : extensions_set_up(SUBJECT_CONTEXT, context, &context->properties);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, context_notify pfn_notify, void *user_data,
                           cl_int *errcode_ret)
{
    cl_int status = context_check_properties(properties);

    if (!status && !devices)
        status = failure(CL_INVALID_VALUE, "there is no list of devices");
    if (!status && user_data && !pfn_notify)
        status = failure(CL_INVALID_VALUE, "there is user data, but no callback");
    if (!status)
        status = check_device_list(num_devices, devices);
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_context context = object_new(&context_class, sizeof(*context) + extension_state_bytes(NULL));
    if (!context)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    pthread_mutex_init(&context->lock, NULL);
    context->device = devices[0];
    context->notify = pfn_notify;
    context->notify_data = user_data;
    return object_result(context, set_up_context(context, properties), errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   context_notify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_device_id device;
    cl_int found = clGetDeviceIDs(&the_platform, device_type, 1, &device, NULL);
    cl_int status = context_check_properties(properties); /* Which exist depends on the device. */

    if (!status)
        status = found;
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
        return extensions_get_info(SUBJECT_CONTEXT, context, param_name, QUERY);
    }
}
