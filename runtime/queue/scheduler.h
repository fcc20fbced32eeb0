/* Runs the commands of a context in an order that their dependencies allow. */
#pragma once

#include "runtime/queue/event.h"

struct scheduler *scheduler_new(cl_context context); /* NULL when there is no memory or hardware context. */
void scheduler_destroy(struct scheduler *scheduler);

cl_int scheduler_enqueue(cl_event event, const struct enqueue *request);

/* Whether the host would have to wait for the GPU before it could run this command. */
bool scheduler_follows_launch(const struct enqueue *request);

void scheduler_flush(struct scheduler *scheduler, bool is_polled); /* The caller is looking for an end. */
void scheduler_wait(cl_event event);
cl_int scheduler_finish(cl_command_queue queue);

/* Why the context is lost. */
enum context_loss {
    LOSS_NONE,
    LOSS_REFUSED,   /* i915 did not take a batch. */
    LOSS_GUILTY,    /* i915 blames a reset on it, as it does on whatever ran when the whole GPU was reset. */
    LOSS_INNOCENT,  /* i915 blames a reset on another context. */
    LOSS_CANCELLED, /* A batch outlasted the request timeout. */
};

enum context_loss scheduler_loss(struct scheduler *scheduler);

/* For a command that only waits, while others do its work. */
void scheduler_note_running(cl_event event);

/* False if it had ended already. */
bool scheduler_end_user_event(cl_event event, cl_int status);

/* False if the callback is due already; the caller then still owns it. */
bool scheduler_defer_callback(cl_event event, struct event_callback *callback);

/* Takes over the callback, unless it fails. */
cl_int scheduler_add_status_callback(struct status_callback *callback);

/* Launches that print take turns at it, and leave its first dword zero. NULL when memory ran out. */
struct bo *scheduler_printf_buffer(struct scheduler *scheduler);
