/* The common part of the clEnqueue calls, and the commands that only wait. */
#include <stdlib.h>

#include "runtime/plan/statement.h"
#include "runtime/queue/fusable.h"
#include "runtime/queue/scheduler.h"

void *work_new(size_t size, unsigned max_held)
{
    size = align_up(size, sizeof(void *));

    struct work *work = calloc(1, size + max_held * sizeof(void *));
    if (work)
        work->held = (void **)((char *)work + size);
    return work;
}

void work_hold(struct work *work, void *object)
{
    if (object)
        work->held[work->held_count++] = object_hold(object);
}

void work_free(struct work *work)
{
    if (!work)
        return;
    for (unsigned i = 0; i < work->held_count; i++)
        object_drop(work->held[i]);
    if (work->launch) {
        free_statements(work->launch);
        free(work->launch->outline);
    }
    if (work->fusable)
        work_free(work->fusable->fused);
    free(work->fusable);
    free(work->plan);
    free(work);
}

cl_int enqueue_check(const struct enqueue *request)
{
    if (!queue_is_on_host(request->queue))
        return CL_INVALID_COMMAND_QUEUE;
    if (!request->wait_count != !request->wait_list)
        return failure(CL_INVALID_EVENT_WAIT_LIST, "the wait list disagrees with its length, %u",
                       request->wait_count);

    cl_int status = check_events(request->queue->context, request->wait_count, request->wait_list);
    return status == CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST : status;
}

cl_int enqueue_submit(const struct enqueue *request, struct work *work)
{
    cl_event event = event_new(request->queue->context, request->type);

    if (!event) {
        work_free(work);
        return CL_OUT_OF_HOST_MEMORY;
    }
    event->queue = object_hold(request->queue);
    event->work = work;

    cl_int status = event_copy_fences(event, request->fences, request->fence_count);
    if (!status)
        status = scheduler_enqueue(event, request);
    if (status == CL_SUCCESS && request->event)
        *request->event = event;
    else
        object_release(event, &event_class);
    return status;
}

static cl_int enqueue_wait(const struct enqueue *request)
{
    cl_int status = enqueue_check(request);

    return status ? status : enqueue_submit(request, NULL);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, EVENT_PARAMETERS)
{
    return enqueue_wait(ENQUEUE(CL_COMMAND_MARKER, false));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, EVENT_PARAMETERS)
{
    return enqueue_wait(ENQUEUE(CL_COMMAND_BARRIER, false));
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    if (!event && object_is(command_queue, &queue_class))
        return failure(CL_INVALID_VALUE, "there is no place for the event");
    return clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    return clEnqueueBarrierWithWaitList(command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events, const cl_event *event_list)
{
    if ((!num_events || !event_list) && object_is(command_queue, &queue_class))
        return failure(CL_INVALID_VALUE, "the list of events is empty");

    cl_int status = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
