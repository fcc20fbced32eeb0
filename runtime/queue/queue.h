/* Queues, and how a call puts a command on one. */
#pragma once

#include <sys/queue.h>

#include "runtime/queue/context.h"

TAILQ_HEAD(event_list, _cl_event);

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_command_queue_properties flags;
    struct property_list properties;
    cl_mem records; /* Only a queue on the device has them. */

    /* Under the scheduler's lock. */
    struct event_list commands; /* Those that have not settled, oldest first. */
    cl_event barrier;           /* The newest of them that every later command must follow. */
    uint64_t command_count;
    uint64_t callback_ticket; /* The newest of any of its commands. */
};

extern const struct object_class queue_class;

cl_command_queue queue_new(cl_context context,
                           cl_command_queue_properties flags); /* NULL when memory ran out. */

static inline bool queue_is_on_host(cl_command_queue queue)
{
    return object_is(queue, &queue_class) && !queue->records;
}

static inline bool queue_is_on_device(cl_command_queue queue)
{
    return object_is(queue, &queue_class) && queue->records;
}

/* What a command does. Each kind of work starts with this. Without work, a command only waits. */
struct work {
    struct launch *launch;          /* May be NULL. */
    void (*run)(struct work *work); /* On the host, after the launch. May be NULL. */
    void **held;                    /* Objects that must outlive the work. */
    unsigned held_count;
};

/* Zeroed; NULL when memory ran out. */
void *work_new(size_t size, unsigned max_held);
void work_hold(struct work *work, void *object); /* It may be NULL. */
void work_free(struct work *work);

/* What all of the clEnqueue calls have in common. */
struct enqueue {
    cl_command_queue queue;
    cl_command_type type;
    bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
};

/* The parameters that end such a call, and the request that they make along with `command_queue`. */
#define EVENT_PARAMETERS cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define ENQUEUE(type, blocking) \
    (&(const struct enqueue){command_queue, type, blocking, num_events_in_wait_list, event_wait_list, event})

cl_int enqueue_check(const struct enqueue *request);

/* The request has been checked. Takes over `work`, which may be NULL. */
cl_int enqueue_submit(const struct enqueue *request, struct work *work);
