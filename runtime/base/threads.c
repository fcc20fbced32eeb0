#include "runtime/base/threads.h"

#include <signal.h>
#include <time.h>

bool start_driver_thread(pthread_t *thread, void *(*function)(void *), void *argument)
{
    sigset_t all, previous;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int error = pthread_create(thread, NULL, function, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return !error;
}

uint64_t monotonic_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

bool wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline)
{
    struct timespec end = {deadline / NANOSECONDS_PER_SECOND, deadline % NANOSECONDS_PER_SECOND};

    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &end) == 0;
}
