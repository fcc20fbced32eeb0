/* This program's ioctl and pthread_create hide those of the simulator and the C library, from any driver. */
#include "bench/times/host/clock.h"

#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <i915_drm.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/queue.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

static __typeof__(ioctl) *next_ioctl;
static __typeof__(pthread_create) *next_pthread_create;

static _Thread_local bool is_in_simulator;
static _Atomic int64_t past_time; /* Of ioctls, and of threads of the simulator that have ended. */
static int64_t reading_time;      /* What one reading of a thread's clock adds to it. */

struct simulator_thread {
    LIST_ENTRY(simulator_thread) link;
    void *(*function)(void *);
    void *argument;
    clockid_t clock;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, simulator_thread) simulator_threads;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;

    if (clock_gettime(clock, &now))
        err(EXIT_FAILURE, "cannot read a clock");
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

__attribute__((constructor)) static void start_clocks(void)
{
    enum { ROUNDS = 20, READINGS = 50 };

    next_ioctl = (__typeof__(ioctl) *)dlsym(RTLD_NEXT, "ioctl");
    next_pthread_create = (__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create");
    reading_time = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID), end = start;

        for (int i = 0; i < READINGS; i++)
            end = read_clock(CLOCK_THREAD_CPUTIME_ID);
        if ((end - start) / READINGS < reading_time)
            reading_time = (end - start) / READINGS;
    }
}

/* A batch has ended when its ioctl returns, so that a driver which spins is not charged for a slow GPU. */
EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list args;

    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);

    int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    is_in_simulator = true;
    int result = next_ioctl(fd, request, argument), cause = errno;
    if (!result && request == DRM_IOCTL_I915_GEM_EXECBUFFER2) {
        const struct drm_i915_gem_execbuffer2 *submission = argument;
        const struct drm_i915_gem_exec_object2 *objects = (void *)submission->buffers_ptr;

        next_ioctl(fd, DRM_IOCTL_I915_GEM_WAIT,
                   &(struct drm_i915_gem_wait){.bo_handle = objects->handle, .timeout_ns = -1});
    }
    is_in_simulator = false;
    past_time += read_clock(CLOCK_THREAD_CPUTIME_ID) - start + reading_time;
    errno = cause;
    return result;
}

static void *run_simulator_thread(void *argument)
{
    struct simulator_thread *thread = argument;

    is_in_simulator = true;
    pthread_getcpuclockid(pthread_self(), &thread->clock);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&simulator_threads, thread, link);
    pthread_mutex_unlock(&lock);

    void *result = thread->function(thread->argument);

    pthread_mutex_lock(&lock);
    LIST_REMOVE(thread, link);
    past_time += read_clock(thread->clock);
    pthread_mutex_unlock(&lock);
    free(thread);
    return result;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument)
{
    if (!is_in_simulator)
        return next_pthread_create(thread, attributes, function, argument);

    struct simulator_thread *start = malloc(sizeof(*start));
    if (!start)
        return EAGAIN;
    *start = (struct simulator_thread){.function = function, .argument = argument};
    return next_pthread_create(thread, attributes, run_simulator_thread, start);
}

int64_t wall_time(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t driver_time(void)
{
    const struct simulator_thread *thread;

    pthread_mutex_lock(&lock);
    int64_t left_out = past_time;
    LIST_FOREACH(thread, &simulator_threads, link)
    left_out += read_clock(thread->clock);
    pthread_mutex_unlock(&lock);
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) - left_out;
}
