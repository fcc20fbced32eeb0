/* The driver's own threads, and timed sleep. */
#pragma once

#include <pthread.h>

#include "support/util.h"

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)
#define MILLISECOND_NS UINT64_C(1000000)

/* The thread takes no signals, which are the application's. */
bool start_driver_thread(pthread_t *thread, void *(*function)(void *), void *argument);

uint64_t monotonic_ns(void);

/* False if monotonic_ns reached the deadline first. */
bool wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline);
