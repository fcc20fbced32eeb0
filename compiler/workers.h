/* Threads that optimise and compile kernels while the caller translates the next. */
#pragma once

#include <cruller/compiler.h>
#include <pthread.h>

#include "backend/kernel.h"
#include "support/trace.h"

enum { MAX_WORKERS = 15, WORKER_STACK_BYTES = 64 << 20 };

struct kernel_job {
    struct arena arena;   /* For the unit. */
    struct arena scratch; /* Likewise. */
    struct arena results; /* For what its description points to, so that the other can go at once. */
    struct ir_unit *unit;
    struct trace *trace;    /* May be NULL. */
    uint32_t peak_position; /* The unit's. */
    struct text log;
    enum cruller_status status;
};

/* Zero-initialise, and set the first three. */
struct workers {
    const struct gen_device *device;
    struct debug_options debug;
    bool stop_at_ir;

    struct kernel_job *jobs;
    uint32_t count, submitted, taken;
    bool closed;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t threads[MAX_WORKERS];
    unsigned thread_count;
};

void workers_start(struct workers *workers, struct arena *arena, uint32_t job_count);
void workers_submit(struct workers *workers); /* The next job is ready. */
void workers_help(struct workers *workers);   /* No more will come: does those that no thread has taken. */
void workers_finish(struct workers *workers); /* Waits for the threads. */
void workers_free(struct workers *workers);
