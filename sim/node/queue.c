/* The render engine's queue. It runs beside the application, so a driver that does not wait is found out.
 *
 * A request carries a fence of all that it must follow: its context's last request, its objects' implicit
 * fences, and the explicit ones. The engine's thread takes the oldest request whose fence is signalled, runs
 * it without the lock, and retires it. Waits of the host all come through queue_wait, which records what the
 * host has thereby learned. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "sim/node/node.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    pthread_cond_t has_work, has_completed;
    struct request *first, **end;
    bool is_started;
} queue = {
    .has_work = PTHREAD_COND_INITIALIZER, .has_completed = PTHREAD_COND_INITIALIZER, .end = &queue.first};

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
    enum batch_outcome outcome = streamer_run(&request->engine->state, &request->batch);
    node_lock();

    if (outcome == BATCH_HUNG)
        context_reset(request->context, !request->is_innocent);
}

/* The link to the oldest request that can run, or that is running. NULL if there is none. */
static struct request **find_ready(void)
{
    for (struct request **link = &queue.first; *link; link = &(*link)->next)
        if (fence_is_signalled(&(*link)->awaited))
            return link;
    return NULL;
}

static void retire(struct request **link)
{
    struct request *request = *link;

    *link = request->next;
    if (!*link)
        queue.end = link;
    point_complete(request->point);
    if (request->polls_memory)
        fence_observe(&(struct fence){.points = &request->point, .count = 1});
    request_free(request);
    queue_advance();
    descriptors_signal();
    queue_wake();
}

static void *run_requests(__attribute__((unused)) void *argument)
{
    node_lock();
    for (;;) {
        struct request **link = find_ready();

        if (!link) {
            pthread_cond_wait(&queue.has_work, &lock);
            continue;
        }
        if ((*link)->polls_memory)
            fence_observe(&(*link)->awaited);
        if (!(*link)->context->is_banned)
            run_request(*link);
        retire(link);
    }
    return NULL;
}

static void wake_engine(void)
{
    if (!queue.is_started)
        pthread_detach(sim_start_thread(run_requests, NULL));
    queue.is_started = true;
    pthread_cond_signal(&queue.has_work);
}

void queue_advance(void)
{
    if (!partner_advance())
        return;
    descriptors_signal();
    queue_wake();
    if (queue.first)
        wake_engine();
}

void queue_demand(const struct fence *fence)
{
    fence_demand(fence);
    queue_advance();
}

void queue_submit(struct request *request)
{
    request->batch.submit_time = sim_counted_nanoseconds();
    *queue.end = request;
    queue.end = &request->next;
    queue_demand(&request->awaited);
    wake_engine();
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

/* The fence's owner may change or go during the wait. One who only asks is told how things stood. */
bool queue_wait(const struct fence *fence, int64_t timeout_ns)
{
    struct fence awaited = fence_copy(fence);
    bool is_signalled = fence_is_signalled(&awaited);

    if (!is_signalled)
        queue_demand(&awaited);
    if (!is_signalled && timeout_ns) {
        uint64_t deadline = sim_nanoseconds() + (timeout_ns < 0 ? INT64_MAX : timeout_ns);

        while (!fence_is_signalled(&awaited))
            if (!queue_sleep(deadline))
                break;
        is_signalled = fence_is_signalled(&awaited);
    }
    if (is_signalled)
        fence_observe(&awaited);
    fence_clear(&awaited);
    return is_signalled;
}

/* A child has none of its parent's threads, so it must inherit an idle engine. */
static void before_fork(void)
{
    node_lock();
    while (find_ready())
        pthread_cond_wait(&queue.has_completed, &lock);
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
