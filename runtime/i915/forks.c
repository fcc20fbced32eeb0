#include "runtime/i915/forks.h"

#include <pthread.h>

unsigned fork_generation;

/* Threads that keep building must not starve a fork. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

void forks_hold_off(void)
{
    pthread_rwlock_rdlock(&gate);
}

void forks_allow(void)
{
    pthread_rwlock_unlock(&gate);
}

static void close_gate(void)
{
    pthread_rwlock_wrlock(&gate);
}

static void start_generation(void)
{
    gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    fork_generation++;
}

/* The handlers that were registered last prepare first. */
__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(close_gate, forks_allow, start_generation);
}
