/* Threads that optimise and compile kernels while the caller translates the next. */
#pragma once

#include <cruller/compiler.h>
#include <pthread.h>

#include "compiler/kernel.h"

enum { MAX_WORKERS = 15 };

/* Zero-initialise, and set the target. */
struct workers {
    struct kernel_target target;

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
