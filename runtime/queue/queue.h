/* Queues, and how a call puts a command on one. */
#pragma once

#include <poll.h>
#include <sys/queue.h>

#include "runtime/queue/context.h"

TAILQ_HEAD(event_list, _cl_event);

enum priority { PRIORITY_LOW, PRIORITY_NORMAL, PRIORITY_HIGH, PRIORITY_COUNT };

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_command_queue_properties flags;
    struct property_list properties;
    enum priority priority;
    cl_mem records; /* Only a queue on the device has them. */

    /* Under the scheduler's lock. */
    struct event_list commands; /* Those that have not been finalised, oldest first. */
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

    struct fusable *fusable; /* May be NULL. */
    struct plan *plan;       /* That carries out this launch and some that follow it. May be NULL. */
    struct launch *encoding; /* Whose box is being encoded: this launch, or one of the plan's. */
    bool is_left_out;        /* An earlier command's plan has done it, or nothing would see it. */

    /* Is told when the launch ran. May be NULL. */
    void (*note_times)(const struct launch *launch, uint64_t start, uint64_t end);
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

    /* Sync files or dma-bufs. Once its other dependencies are met, the command waits for each of them to poll
     * as ready, without holding up other commands. It keeps copies of the descriptors. */
    const struct pollfd *fences;
    unsigned fence_count;
};

/* The parameters that end such a call, and the request that they make along with `command_queue`. */
#define EVENT_PARAMETERS cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define ENQUEUE(command_type, is_blocking)                          \
    (&(const struct enqueue){.queue = command_queue,                \
                             .type = (command_type),                \
                             .blocking = (is_blocking),             \
                             .wait_count = num_events_in_wait_list, \
                             .wait_list = event_wait_list,          \
                             .event = event})

cl_int enqueue_check(const struct enqueue *request);

/* The request has been checked. Takes over `work`, which may be NULL. */
cl_int enqueue_submit(const struct enqueue *request, struct work *work);
