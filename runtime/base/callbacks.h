/* Calls into the application. They run on threads of the driver, and never one inside another. */
#pragma once

#include <sys/queue.h>

#include "support/util.h"

/* Each kind of callback starts with this. */
struct callback {
    void (*call)(struct callback *callback);   /* Runs the application's code. */
    void (*finish)(struct callback *callback); /* Lets go of its objects, and frees it. */
    STAILQ_ENTRY(callback) link;
};

/* Returns a ticket, which is greater than all before it. The caller may hold locks. */
uint64_t callback_post(struct callback *callback);

/* Waits for the callbacks up to this ticket, unless they seem to be waiting for the caller. Zero is none. */
void callback_await(uint64_t ticket);

/* Both of those. */
void callback_call(struct callback *callback);

/* The same for `function` on a copy of its arguments, with a hold on `object` meanwhile. */
void callback_call_with(void (*function)(void *arguments), void *arguments, size_t size, void *object);

/* Until this is called with NULL, callback_call on this thread does not wait, but leaves its ticket there. */
void callbacks_defer(uint64_t *ticket);
