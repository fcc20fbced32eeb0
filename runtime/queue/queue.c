#include "runtime/queue/queue.h"

#include <stdlib.h>

#include "runtime/base/query.h"
#include "runtime/device_enqueue/device_queue.h"
#include "runtime/queue/scheduler.h"

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;

    free(queue->properties.items);
    object_drop(queue->records);
    object_drop(queue->context);
}

const struct object_class queue_class = {CL_INVALID_COMMAND_QUEUE, destroy_queue};

static cl_int check_flags(cl_command_queue_properties flags)
{
    const cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

    if (flags & ~(DEVICE_QUEUE_PROPERTIES | on_device))
        return CL_INVALID_VALUE;
    if (!(flags & on_device))
        return CL_SUCCESS;
    return flags & CL_QUEUE_ON_DEVICE && flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? CL_SUCCESS
                                                                                        : CL_INVALID_VALUE;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties flags, const cl_queue_properties *properties,
                                     cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);

    cl_int status = device == context->device ? check_flags(flags) : CL_INVALID_DEVICE;
    cl_queue_properties size = 0;
    for (const cl_queue_properties *pair = properties; !status && pair && pair[0]; pair += 2) {
        bool is_size = pair[0] == CL_QUEUE_SIZE && (flags & CL_QUEUE_ON_DEVICE || !pair[1]);

        /* Programs give Intel's devices these without asking for the extensions. They have no effect. */
        bool is_hint = pair[0] == CL_QUEUE_PRIORITY_KHR || pair[0] == CL_QUEUE_THROTTLE_KHR;

        if ((pair[0] != CL_QUEUE_PROPERTIES && !is_size && !is_hint) ||
            property_is_repeated(properties, pair))
            status = CL_INVALID_VALUE;
        size = is_size ? pair[1] : size;
    }
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_command_queue queue = object_new(&queue_class, sizeof(*queue));
    if (!queue)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    queue->context = object_hold(context);
    queue->flags = flags;
    TAILQ_INIT(&queue->commands);
    status = property_list_copy(&queue->properties, properties);
    if (!status && flags & CL_QUEUE_ON_DEVICE)
        return device_queue_result(queue, size, errcode_ret);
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
    cl_command_queue_properties flags = 0;

    for (const cl_queue_properties *pair = properties; pair && pair[0]; pair += 2)
        if (pair[0] == CL_QUEUE_PROPERTIES)
            flags = pair[1];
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
    case CL_QUEUE_SIZE: /* Only a queue on the device has one. */
        return command_queue->records ? answer_as(QUERY, cl_uint, device_queue_size(command_queue))
                                      : CL_INVALID_COMMAND_QUEUE;
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clFlush(cl_command_queue command_queue)
{
    if (!queue_is_on_host(command_queue))
        return CL_INVALID_COMMAND_QUEUE;
    scheduler_flush(command_queue->context->scheduler, false);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue command_queue)
{
    if (!queue_is_on_host(command_queue))
        return CL_INVALID_COMMAND_QUEUE;

    /* A callback may release the queue while we wait. */
    cl_int status = scheduler_finish(object_hold(command_queue));
    object_drop(command_queue);
    return status;
}
