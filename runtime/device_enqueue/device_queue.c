#include "runtime/device_enqueue/device_queue.h"

#include "program/queue_format.h"

cl_int device_memory_new(cl_context context, cl_mem_object_type type, size_t bytes, cl_mem *mem)
{
    *mem = mem_new(context, type, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, NULL);
    if (!*mem)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = mem_allocate(*mem, bytes, BO_ZONE_DATA);
    (*mem)->size = bytes;
    (*mem)->is_stale = false;
    return status;
}

static uint32_t capacity_of(cl_mem records)
{
    return records->size - sizeof(struct queue_header);
}

uint32_t device_queue_size(cl_command_queue queue)
{
    return capacity_of(queue->records);
}

void device_queue_empty(cl_mem records)
{
    *(struct queue_header *)mem_host_pointer(records) =
        (struct queue_header){.end = capacity_of(records), .capacity = capacity_of(records)};
}

cl_command_queue device_queue_result(cl_command_queue queue, cl_queue_properties size, cl_int *errcode_ret)
{
    cl_context context = queue->context;
    cl_command_queue existing = NULL;

    if (size > DEVICE_QUEUE_MAX_BYTES)
        return object_result(
            queue, failure(CL_INVALID_VALUE, "a queue has at most %d bytes", DEVICE_QUEUE_MAX_BYTES),
            errcode_ret);
    size = size ? size : DEVICE_QUEUE_PREFERRED_BYTES;

    cl_int status =
        device_memory_new(context, CL_MEM_OBJECT_BUFFER, sizeof(struct queue_header) + size, &queue->records);
    if (status)
        return object_result(queue, status == CL_OUT_OF_HOST_MEMORY ? status : CL_OUT_OF_RESOURCES,
                             errcode_ret);
    device_queue_empty(queue->records);

    pthread_mutex_lock(&context->lock);
    if (queue->flags & CL_QUEUE_ON_DEVICE_DEFAULT) {
        existing = context->default_queue;
        if (existing)
            object_retain(existing, &queue_class);
        else
            context->default_queue = queue;
    }
    pthread_mutex_unlock(&context->lock);
    if (existing)
        object_drop(queue);
    return object_result(existing ? existing : queue, CL_SUCCESS, errcode_ret);
}

/* The context does not keep its default queue alive, since the queue does that for the context. */
cl_int device_queue_release(cl_command_queue queue)
{
    cl_context context = queue->context;

    object_hold(queue);
    pthread_mutex_lock(&context->lock);
    cl_int status = object_release(queue, &queue_class);
    if (!queue->object.references && context->default_queue == queue)
        context->default_queue = NULL;
    pthread_mutex_unlock(&context->lock);
    object_drop(queue);
    return status;
}

cl_command_queue default_queue_of(cl_context context)
{
    pthread_mutex_lock(&context->lock);
    cl_command_queue queue = context->default_queue;
    pthread_mutex_unlock(&context->lock);
    return queue;
}

cl_mem hold_default_records(cl_context context)
{
    pthread_mutex_lock(&context->lock);
    cl_mem records = context->default_queue ? object_hold(context->default_queue->records) : NULL;
    pthread_mutex_unlock(&context->lock);
    return records;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue command_queue)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (device != context->device)
        return CL_INVALID_DEVICE;
    if (!queue_is_on_device(command_queue) || command_queue->context != context)
        return CL_INVALID_COMMAND_QUEUE;
    pthread_mutex_lock(&context->lock);
    context->default_queue = command_queue;
    pthread_mutex_unlock(&context->lock);
    return CL_SUCCESS;
}
