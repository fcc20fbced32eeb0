/* Runs the commands of a context in an order that their dependencies allow. docs/driver.md describes how. */
#pragma once

#include "runtime/queue/event.h"

struct scheduler *scheduler_new(cl_context context); /* NULL when there is no memory or hardware context. */
void scheduler_destroy(struct scheduler *scheduler);

cl_int scheduler_enqueue(cl_event event, const struct enqueue *request);
void scheduler_flush(struct scheduler *scheduler, bool is_polled); /* The caller is looking for an end. */
void scheduler_wait(cl_event event);
cl_int scheduler_finish(cl_command_queue queue);

bool scheduler_has_hung(struct scheduler *scheduler);

/* False if it had ended already. */
bool scheduler_end_user_event(cl_event event, cl_int status);

/* False if the callback is due already; the caller then still owns it. */
bool scheduler_defer_callback(cl_event event, struct event_callback *callback);

/* Launches that print take turns at it, and leave its first word zero. NULL when memory ran out. */
struct bo *scheduler_printf_buffer(struct scheduler *scheduler);
