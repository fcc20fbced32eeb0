/* The render engine's queue. It runs beside the application, so a driver that does not wait is found out. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "sim/node/node.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    pthread_cond_t has_work, has_completed;
    struct request *first, *last;
    uint64_t submitted, completed;
    bool is_started;
} queue = {.has_work = PTHREAD_COND_INITIALIZER, .has_completed = PTHREAD_COND_INITIALIZER};

static pid_t process;

pid_t node_process(void)
{
    return process;
}

void node_lock(void)
{
    pthread_mutex_lock(&lock);
}

void node_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void run_request(const struct request *request)
{
    node_unlock();
    enum batch_outcome outcome = streamer_run(&request->context->state, &request->batch);
    node_lock();

    if (outcome == BATCH_HUNG)
        context_reset(request->context, !request->is_innocent);
}

static void *run_requests(__attribute__((unused)) void *argument)
{
    node_lock();
    for (;;) {
        while (!queue.first)
            pthread_cond_wait(&queue.has_work, &lock);

        struct request *request = queue.first;
        if (!request->context->is_banned)
            run_request(request);
        queue.first = request->next;
        queue.completed++;
        request_free(request);
        queue_wake();
    }
    return NULL;
}

uint64_t queue_submit(struct request *request)
{
    if (!queue.is_started)
        pthread_detach(sim_start_thread(run_requests, NULL));
    queue.is_started = true;

    request->batch.submit_time = sim_counted_nanoseconds();
    *(queue.first ? &queue.last->next : &queue.first) = request;
    queue.last = request;
    pthread_cond_signal(&queue.has_work);
    return ++queue.submitted;
}

bool queue_sleep(uint64_t deadline_ns)
{
    struct timespec deadline = {deadline_ns / NANOSECONDS_PER_SECOND, deadline_ns % NANOSECONDS_PER_SECOND};

    return pthread_cond_clockwait(&queue.has_completed, &lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

void queue_wake(void)
{
    pthread_cond_broadcast(&queue.has_completed);
}

bool queue_wait(uint64_t number, int64_t timeout_ns)
{
    uint64_t deadline = sim_nanoseconds() + (timeout_ns < 0 ? INT64_MAX : timeout_ns);

    while (queue.completed < number && timeout_ns)
        if (!queue_sleep(deadline))
            break;
    return queue.completed >= number;
}

/* A child has none of its parent's threads, so it must inherit an idle engine. */
static void before_fork(void)
{
    node_lock();
    while (queue.first)
        queue_wait(queue.submitted, -1);
}

static void after_fork_in_child(void)
{
    process = getpid();
    queue.is_started = false;
    pthread_cond_init(&queue.has_work, NULL);
    pthread_cond_init(&queue.has_completed, NULL);
    node_unlock();
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    process = getpid();
    pthread_atfork(before_fork, node_unlock, after_fork_in_child);
}
