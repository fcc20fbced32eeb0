#include "runtime/queue/event.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/base/query.h"
#include "runtime/queue/scheduler.h"

static void destroy_event(void *object)
{
    cl_event event = object;

    /* Only a user event that was never set still has callbacks. */
    for (struct status_callback *callback = event->status_callbacks, *next; callback; callback = next) {
        next = callback->next;
        free(callback);
    }
    if (event->dependencies != &event->only_dependency)
        free(event->dependencies);
    while (event->fence_count)
        event_drop_last_fence(event);
    free(event->fences);
    work_free(event->work);
    object_drop(event->queue);
    object_drop(event->context);
}

const struct object_class event_class = {CL_INVALID_EVENT, destroy_event};

cl_event event_new(cl_context context, cl_command_type type)
{
    cl_event event = object_new(&event_class, sizeof(*event));

    if (event) {
        event->context = object_hold(context);
        event->type = type;
        atomic_init(&event->status, type == CL_COMMAND_USER ? CL_SUBMITTED : CL_QUEUED);
        STAILQ_INIT(&event->waiters);
    }
    return event;
}

cl_int check_events(cl_context context, cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], &event_class))
            return failure(CL_INVALID_EVENT, "event %u of the list is not a live one", i);
        if (events[i]->context != context)
            return failure(CL_INVALID_CONTEXT, "event %u of the list is of another context", i);
    }
    return CL_SUCCESS;
}

cl_int event_copy_fences(cl_event event, const struct pollfd *fences, unsigned count)
{
    if (!count)
        return CL_SUCCESS;
    event->fences = calloc(count, sizeof(*fences));
    if (!event->fences)
        return CL_OUT_OF_HOST_MEMORY;
    for (unsigned i = 0; i < count; i++) {
        int copy = fcntl(fences[i].fd, F_DUPFD_CLOEXEC, 0);

        if (copy < 0)
            return failure(CL_OUT_OF_RESOURCES, "cannot keep a fence's descriptor: %m");
        event->fences[event->fence_count++] = (struct pollfd){.fd = copy, .events = fences[i].events};
    }
    return CL_SUCCESS;
}

void event_drop_last_fence(cl_event event)
{
    event->fence_count--;
    close(event->fences[event->fence_count].fd);
}

void event_run_callbacks(cl_event event, struct event_callback *callbacks)
{
    for (struct event_callback *callback = callbacks, *next; callback; callback = next) {
        cl_int status = event->status;

        next = callback->next;
        callback->function(event, status < 0 ? status : callback->trigger, callback->user_data);
        free(callback);
    }
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);

    cl_event event = event_new(context, CL_COMMAND_USER);
    return object_result(event, event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    if (!object_is(event, &event_class) || event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;
    if (execution_status > CL_COMPLETE)
        return failure(CL_INVALID_VALUE, "the status %d is neither CL_COMPLETE nor an error",
                       execution_status);
    if (!scheduler_end_user_event(event, execution_status))
        return failure(CL_INVALID_OPERATION, "the event has ended already, or is of a parent process");
    return CL_SUCCESS;
}

static void call_status_callback(struct callback *callback)
{
    const struct status_callback *due = (struct status_callback *)callback;

    due->function(due->event, due->status, due->user_data);
}

static void finish_status_callback(struct callback *callback)
{
    object_drop(((struct status_callback *)callback)->event);
    free(callback);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type, event_notify pfn_notify,
                          void *user_data)
{
    if (!object_is(event, &event_class))
        return CL_INVALID_EVENT;
    if (!pfn_notify)
        return failure(CL_INVALID_VALUE, "there is no callback");
    if (command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
        return failure(CL_INVALID_VALUE, "there is no callback for the status %d",
                       command_exec_callback_type);

    struct status_callback *callback = malloc(sizeof(*callback));
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct status_callback){
        .callback = {call_status_callback, finish_status_callback},
        .event = event,
        .status = command_exec_callback_type,
        .function = pfn_notify,
        .user_data = user_data,
    };

    cl_int status = scheduler_add_status_callback(callback);
    if (status)
        free(callback);
    return status;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return failure(CL_INVALID_VALUE, "the list of events is empty");
    if (!object_is(event_list[0], &event_class))
        return CL_INVALID_EVENT;

    cl_int status = check_events(event_list[0]->context, num_events, event_list);
    if (status)
        return status;

    /* A callback may release an event while we wait. */
    for (cl_uint i = 0; i < num_events; i++)
        object_hold(event_list[i]);
    for (cl_uint i = 0; i < num_events; i++) {
        scheduler_wait(event_list[i]);
        if (event_list[i]->status != CL_COMPLETE)
            status = failure(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event %u has the status %d", i,
                             event_list[i]->status);
        object_drop(event_list[i]);
    }
    return status;
}

cl_int clRetainEvent(cl_event event)
{
    return object_retain(event, &event_class);
}

cl_int clReleaseEvent(cl_event event)
{
    return object_release(event, &event_class);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(event, &event_class))
        return CL_INVALID_EVENT;

    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE:
        return answer_as(QUERY, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return answer_as(QUERY, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return answer_as(QUERY, cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, event->object.references);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        /* Many programs poll without having flushed. */
        if (!event_has_ended(event))
            scheduler_flush(event->context->scheduler, true);
        return answer_as(QUERY, cl_int, event->status);
    default:
        return unknown_query(param_name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(event, &event_class))
        return CL_INVALID_EVENT;
    if (!event_is_profiled(event) || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;

    switch (param_name) {
    case CL_PROFILING_COMMAND_QUEUED:
        return answer_as(QUERY, cl_ulong, event->times[TIME_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT:
        return answer_as(QUERY, cl_ulong, event->times[TIME_SUBMITTED]);
    case CL_PROFILING_COMMAND_START:
        return answer_as(QUERY, cl_ulong, event->times[TIME_STARTED]);
    case CL_PROFILING_COMMAND_END:
        return answer_as(QUERY, cl_ulong, event->times[TIME_ENDED]);
    case CL_PROFILING_COMMAND_COMPLETE:
        return answer_as(QUERY, cl_ulong, MAX(event->times[TIME_ENDED], event->children_end_time));
    default:
        return unknown_query(param_name);
    }
}
