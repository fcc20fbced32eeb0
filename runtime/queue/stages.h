/* The inside of the scheduler: the stages that a command goes through. All of these need its lock held. */
#pragma once

#include <pthread.h>

#include "runtime/batch/cost.h"
#include "runtime/plan/overlap.h"
#include "runtime/plan/plan.h"
#include "runtime/queue/scheduler.h"

enum { MAX_SAMPLES = 16, MAX_HELD_LAUNCHES = 4 * MAX_PLANNED_LAUNCHES };

/* A batch that is not yet retired, and the commands that are attached to it: they end when it does. */
struct inflight_batch {
    TAILQ_ENTRY(inflight_batch) link;
    struct batch *batch;
    struct event_list events;
    cl_event first_launch; /* It may go on in later batches. */
    enum priority priority;
    unsigned sample_count;
    struct cost_sample samples[MAX_SAMPLES];
};

struct scheduler {
    cl_context context;
    unsigned generation; /* Of the process that made it. */
    pthread_mutex_t lock;
    pthread_cond_t progress; /* An event has been finalised, or there is a step to take. */

    struct event_list ready_launches[PRIORITY_COUNT], ready_others, fenced, ended;
    TAILQ_HEAD(batch_list, inflight_batch) batches; /* Oldest first. */
    struct inflight_batch *open_batch;              /* The last of them, unless that has been submitted. */
    struct overlap overlap;                         /* In that batch. */
    unsigned batch_count;
    bool is_retiring; /* A thread sleeps on the oldest batch. */

    cl_event held; /* A ready launch, in none of the lists. See planning.c. */
    uint64_t held_until;

    /* Once the GPU has lost work, no later result can be trusted: every command ends with this. */
    cl_int failure;
    enum context_loss loss;

    struct stream stream;
    enum priority priority; /* What i915 was last asked for. */
    struct cost_history costs;
    struct bo *printf_buffer;
    cl_event printing; /* The launch that has the printf buffer. */

    pthread_t worker;
    pthread_cond_t worker_call;
    bool has_worker, is_lingering, is_stopping, worker_must_free;
    uint64_t worker_alarm; /* Until then it sleeps for the end of a hold. Zero if it does not. */

    pthread_t fence_poller;
    int poller_call; /* An eventfd. */
    bool has_fence_poller;
};

static inline struct launch *launch_of(const struct _cl_event *event)
{
    return event->work ? event->work->launch : NULL;
}

/* scheduler.c */

/* Lets go of the lock, and leaves what remains to be done to the worker, and to any thread that waits. Unless
 * it is urgent, batches can wait while the worker lingers. */
void hand_over(struct scheduler *scheduler, bool is_urgent);

/* stages.c */

/* Makes `waiter` follow `awaited`, through `edge` if it has to wait. */
void add_dependency(cl_event waiter, cl_event awaited, struct dependency *edge, bool passes_failure);
void release_waiters(struct scheduler *scheduler, cl_event event);
void make_ready(struct scheduler *scheduler, cl_event event);
struct event_list *most_urgent_launches(struct scheduler *scheduler); /* NULL if none is ready. */

/* These three may let go of the lock for a while. */
void start_command(struct scheduler *scheduler, cl_event event); /* Its dependencies are met. */
bool take_step(struct scheduler *scheduler, bool may_sleep);     /* False if there is none to take. */
void finalise(struct scheduler *scheduler, cl_event event);      /* It is among the ended. */

bool try_starting_launch(struct scheduler *scheduler);
void note_submitted(cl_event event);
void end_event(struct scheduler *scheduler, cl_event event, cl_int status);
void set_status(cl_event event, cl_int status);
void post_due_callbacks(cl_event event);
void record_time(cl_event event, enum event_time which);

/* inflight.c */

bool may_encode(const struct scheduler *scheduler);
void encode_launch(struct scheduler *scheduler, cl_event event);
void pass_through(struct scheduler *scheduler, cl_event event);
void submit_open_batch(struct scheduler *scheduler);
void retire_oldest_batch(struct scheduler *scheduler); /* Lets go of the lock for a while. */

/* planning.c */

bool try_holding(struct scheduler *scheduler, cl_event event); /* It is ready. */
void prolong_hold(struct scheduler *scheduler);
void end_hold(struct scheduler *scheduler);
void end_hold_unless_joined(struct scheduler *scheduler, cl_event newcomer); /* It is not in its queue yet. */
void make_plan(struct scheduler *scheduler, cl_event first);                 /* If one gains. */

/* The first command has the times of the whole plan. */
void share_time_of_plan(cl_event first);

/* fences.c */

/* False if the command has to wait. It is made ready again once it need not. */
bool pass_fences(struct scheduler *scheduler, cl_event event);
void stop_fence_poller(struct scheduler *scheduler); /* After `is_stopping` is set, and without the lock. */
