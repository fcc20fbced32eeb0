/* Events. Each command is one, whether or not the application asks for it. */
#pragma once

#include "runtime/base/callbacks.h"
#include "runtime/queue/queue.h"

typedef void(CL_CALLBACK *event_notify)(cl_event event, cl_int status, void *user_data);

/* The driver's own. It runs when the event is finalised, on the thread that takes that step. */
struct event_callback {
    struct event_callback *next;
    cl_int trigger;
    event_notify function;
    void *user_data;
};

/* The application's. */
struct status_callback {
    struct callback callback;
    struct status_callback *next;
    cl_event event; /* Held once this is posted. */
    cl_int status;  /* The one that it waits for, until the event fails. */
    event_notify function;
    void *user_data;
};

/* An edge of the graph of commands. The waiter owns it, and it is linked into a list of the awaited event. */
struct dependency {
    STAILQ_ENTRY(dependency) link;
    cl_event waiter;
    bool passes_failure; /* It comes from a wait list, not from the order of the queue. */
};

STAILQ_HEAD(dependency_list, dependency);

enum event_time { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COUNT };

struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event. */
    cl_command_type type;
    _Atomic cl_int status;
    uint64_t times[TIME_COUNT]; /* Read only once it is complete. */
    uint64_t children_end_time; /* The same; zero unless it could launch any. */

    /* The rest is under the scheduler's lock. */
    struct work *work;
    struct pollfd *fences; /* Those that it has not yet seen signalled. */
    unsigned fence_count;
    struct event_callback *callbacks;
    struct status_callback *status_callbacks; /* Those that are not due yet. */
    uint64_t callback_ticket;                 /* What a wait for it must also wait for. */
    struct dependency *dependencies, only_dependency;
    struct dependency_list waiters;
    unsigned unmet_dependencies;
    cl_int failure;        /* The status that it will end with, if not CL_COMPLETE. */
    uint64_t batch_serial; /* The batch that it is in; before that, the last one that it follows. */
    uint64_t number;       /* Its place in the queue. */
    bool is_in_batch;
    bool follows_all;  /* It waits for every earlier command of the queue. */
    bool is_finalised; /* It has ended, and holds no objects. */
    TAILQ_ENTRY(_cl_event) queue_link, stage_link;
};

extern const struct object_class event_class;

cl_event event_new(cl_context context, cl_command_type type);
cl_int check_events(cl_context context, cl_uint count, const cl_event *events);

cl_int event_copy_fences(cl_event event, const struct pollfd *fences, unsigned count);
void event_drop_last_fence(cl_event event);

/* Runs the list, and frees it. */
void event_run_callbacks(cl_event event, struct event_callback *callbacks);

static inline bool event_has_ended(const struct _cl_event *event)
{
    return event->status <= CL_COMPLETE;
}

static inline bool event_is_profiled(const struct _cl_event *event)
{
    return event->queue && event->queue->flags & CL_QUEUE_PROFILING_ENABLE;
}
