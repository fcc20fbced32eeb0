#include "runtime/queue/queue.h"

#include <stdlib.h>

#include "runtime/queue/scheduler.h"

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;

    free(queue->properties.items);
    object_drop(queue->records);
    object_drop(queue->context);
}

const struct object_class queue_class = {CL_INVALID_COMMAND_QUEUE, destroy_queue};

cl_command_queue queue_new(cl_context context, cl_command_queue_properties flags)
{
    cl_command_queue queue = object_new(&queue_class, sizeof(*queue));

    if (queue) {
        queue->context = object_hold(context);
        queue->flags = flags;
        queue->priority = PRIORITY_NORMAL;
        TAILQ_INIT(&queue->commands);
    }
    return queue;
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
