/* The calls that serve both kinds of queue: those on the host, and those on the device. */
#include "runtime/device_enqueue/device_queue.h"

static cl_int check_flags(cl_command_queue_properties flags)
{
    const cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    const cl_command_queue_properties needed = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    if (flags & ~(DEVICE_QUEUE_PROPERTIES | on_device))
        return failure(CL_INVALID_VALUE, "the flags %#x have unknown bits", (unsigned)flags);
    if (flags & on_device && (flags & needed) != needed)
        return failure(CL_INVALID_VALUE,
                       "a queue on the device needs CL_QUEUE_ON_DEVICE, and must be out of order");
    if (flags & on_device && !device_has("__opencl_c_device_enqueue"))
        return failure(CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own");
    return CL_SUCCESS;
}

static cl_int check_properties(const cl_queue_properties *properties, cl_command_queue_properties flags)
{
    for (const cl_properties *property = properties; property && *property;
         property = property_next(property)) {
        cl_properties name = *property;
        bool is_core = name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE;

        /* Programs give Intel's devices these without asking for the extensions. */
        bool is_hint = name == CL_QUEUE_PRIORITY_KHR || name == CL_QUEUE_THROTTLE_KHR;

        if (property_is_repeated(properties, property))
            return failure(CL_INVALID_VALUE, "the property %#x is repeated", (unsigned)name);
        if (!is_core && !is_hint && !extensions_know_property(SUBJECT_QUEUE, name))
            return failure(CL_INVALID_VALUE, "the property %#x is unknown", (unsigned)name);
        if (name == CL_QUEUE_SIZE && property[1] && !(flags & CL_QUEUE_ON_DEVICE))
            return failure(CL_INVALID_VALUE, "only a queue on the device has a size");
    }
    return CL_SUCCESS;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties flags, const cl_queue_properties *properties,
                                     cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);

    cl_int status = device == context->device ? check_flags(flags) : CL_INVALID_DEVICE;
    if (!status)
        status = check_properties(properties, flags);
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_command_queue queue = queue_new(context, flags);
    if (!queue)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    status = property_list_copy(&queue->properties, properties);
    if (!status)
        status = extensions_set_up(SUBJECT_QUEUE, queue, &queue->properties);
    if (!status && flags & CL_QUEUE_ON_DEVICE)
        return device_queue_result(queue, property_value(properties, CL_QUEUE_SIZE, 0), errcode_ret);
    return object_result(queue, status, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    return create_queue(context, device, properties, NULL, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    cl_command_queue_properties flags = property_value(properties, CL_QUEUE_PROPERTIES, 0);

    return create_queue(context, device, flags, properties, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue)
{
    return object_retain(command_queue, &queue_class);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    if (queue_is_on_device(command_queue))
        return device_queue_release(command_queue);
    clFlush(command_queue);
    return object_release(command_queue, &queue_class);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             QUERY_PARAMETERS)
{
    if (!object_is(command_queue, &queue_class))
        return CL_INVALID_COMMAND_QUEUE;

    switch (param_name) {
    case CL_QUEUE_CONTEXT:
        return answer_as(QUERY, cl_context, command_queue->context);
    case CL_QUEUE_DEVICE:
        return answer_as(QUERY, cl_device_id, command_queue->context->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, command_queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return answer_as(QUERY, cl_command_queue_properties, command_queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer(QUERY, command_queue->properties.items, command_queue->properties.bytes);
    case CL_QUEUE_DEVICE_DEFAULT:
        return answer_as(QUERY, cl_command_queue, default_queue_of(command_queue->context));
    case CL_QUEUE_SIZE:
        return command_queue->records
                   ? answer_as(QUERY, cl_uint, device_queue_size(command_queue))
                   : failure(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        return extensions_get_info(SUBJECT_QUEUE, command_queue, param_name, QUERY);
    }
}
