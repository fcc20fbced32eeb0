/* The inside of the scheduler: the stages that a command goes through. All of these need its lock held. */
#pragma once

#include <pthread.h>

#include "runtime/batch/cost.h"
#include "runtime/queue/scheduler.h"

enum { MAX_SAMPLES = 16 };

/* A batch, and the commands that end with it. */
struct flight {
    TAILQ_ENTRY(flight) link;
    struct batch *batch;
    struct event_list events;
    cl_event first_launch; /* It may go on in later batches. */
    unsigned sample_count;
    struct cost_sample samples[MAX_SAMPLES];
};

struct scheduler {
    cl_context context;
    unsigned generation; /* Of the process that made it. */
    pthread_mutex_t lock;
    pthread_cond_t progress; /* An event has settled, or there is a step to take. */

    struct event_list ready_launches, ready_others, ended;
    TAILQ_HEAD(flight_list, flight) flights; /* Oldest first. */
    struct flight *open_flight;              /* The last of them, unless that has been submitted. */
    unsigned flight_count;
    bool is_watched; /* A thread sleeps on the oldest flight. */

    /* Once the GPU has lost work, no later result can be trusted: every command ends with this. */
    cl_int failure;
    enum context_loss loss;

    struct stream stream;
    struct cost_history costs;
    struct bo *printf_buffer;
    cl_event printing; /* The launch that has the printf buffer. */

    pthread_t worker;
    pthread_cond_t worker_call;
    bool has_worker, is_napping, is_stopping, worker_must_free;
};

/* Makes `waiter` follow `awaited`, through `edge` if it has to wait. */
void add_dependency(cl_event waiter, cl_event awaited, struct dependency *edge, bool passes_failure);

/* These may let go of the lock for a while. */
void start_command(struct scheduler *scheduler, cl_event event); /* Its dependencies are met. */
bool take_step(struct scheduler *scheduler, bool may_sleep);     /* False if there is none to take. */
void settle(struct scheduler *scheduler, cl_event event);        /* It is among the ended. */

void end_event(struct scheduler *scheduler, cl_event event, cl_int status);
void set_status(cl_event event, cl_int status);
void post_due_callbacks(cl_event event);
void submit_open_flight(struct scheduler *scheduler);
void record_time(cl_event event, enum event_time which);
