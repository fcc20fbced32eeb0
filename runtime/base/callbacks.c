/* Callbacks of the whole process wait in one queue, and normally run one at a time on one thread.
 *
 * A callback may block, perhaps on a later one. So while one runs and more are queued, a second thread stands
 * by, and takes over the queue if the first has not returned after TAKEOVER_NS. Idle threads end.
 *
 * Programs count on two things that OpenCL does not promise, and that exclude each other: that a command's
 * callbacks have run when a wait for it returns, and that the waiter may hold a mutex which they take. So a
 * waiter does wait for them, but gives up on one that runs for longer than `patience`. Each time shortens the
 * patience, so that a program of the second kind loses little more than a second in all. */
#include "runtime/base/callbacks.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/object.h"
#include "runtime/base/threads.h"

#define TAKEOVER_NS (50 * MILLISECOND_NS)
#define IDLE_NS (1000 * MILLISECOND_NS)
#define FIRST_PATIENCE_NS (1000 * MILLISECOND_NS)
enum { PATIENCE_DIVISOR = 8 };

struct running_callback {
    TAILQ_ENTRY(running_callback) link;
    uint64_t ticket, start_time;
    bool is_awaited;
};

static struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_returned;
    STAILQ_HEAD(, callback) queue;
    TAILQ_HEAD(, running_callback) awaited; /* Oldest first, without those that a waiter has given up on. */
    uint64_t last_posted, last_started;     /* Tickets. */
    uint64_t first_wanted;                  /* The least ticket that a waiter sleeps for; zero for any. */
    uint64_t takeover_time;                 /* Zero once the newest callback has returned. */
    uint64_t patience;
    unsigned threads, idle_threads, standing_by;
} pool;

static _Thread_local struct {
    enum { ROLE_CALLER, ROLE_IN_CALLBACK, ROLE_FINISHING } role;
    uint64_t *deferred_ticket;
} this_thread;

/* A forked child has none of the threads, and the callbacks are its parent's. */
static void reset_pool(void)
{
    pool = (struct pool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_work = PTHREAD_COND_INITIALIZER,
        .has_returned = PTHREAD_COND_INITIALIZER,
        .queue = STAILQ_HEAD_INITIALIZER(pool.queue),
        .awaited = TAILQ_HEAD_INITIALIZER(pool.awaited),
        .patience = FIRST_PATIENCE_NS,
    };
}

__attribute__((constructor)) static void set_up_pool(void)
{
    reset_pool();
    pthread_atfork(NULL, NULL, reset_pool);
}

static void run(struct callback *callback)
{
    this_thread.role = ROLE_IN_CALLBACK;
    callback->call(callback);
    this_thread.role = ROLE_FINISHING;
    callback->finish(callback);
}

static void *serve_queue(void *unused);

/* Sees to it that a thread looks at the queue, now or at the takeover time. */
static void summon_thread(void)
{
    pthread_t thread;

    if (pool.idle_threads) {
        if (!pool.takeover_time || !pool.standing_by)
            pthread_cond_signal(&pool.has_work);
    } else if (start_driver_thread(&thread, serve_queue, NULL)) {
        pthread_detach(thread);
        pool.threads++;
        pool.idle_threads++;
    }
}

static void run_first(uint64_t now)
{
    struct callback *callback = STAILQ_FIRST(&pool.queue);
    struct running_callback running = {.ticket = ++pool.last_started, .start_time = now, .is_awaited = true};

    STAILQ_REMOVE_HEAD(&pool.queue, link);
    TAILQ_INSERT_TAIL(&pool.awaited, &running, link);
    pool.takeover_time = now + TAKEOVER_NS;
    pool.idle_threads--;
    if (!STAILQ_EMPTY(&pool.queue))
        summon_thread();

    pthread_mutex_unlock(&pool.lock);
    run(callback);
    pthread_mutex_lock(&pool.lock);

    pool.idle_threads++;
    if (running.is_awaited)
        TAILQ_REMOVE(&pool.awaited, &running, link);
    if (running.ticket == pool.last_started)
        pool.takeover_time = 0;
    if (pool.last_started >= pool.first_wanted) {
        pool.first_wanted = UINT64_MAX;
        pthread_cond_broadcast(&pool.has_returned);
    }
}

static void *serve_queue(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (bool is_needed = true; is_needed;) {
        uint64_t now = monotonic_ns();

        if (now < pool.takeover_time) {
            pool.standing_by++;
            wait_until(&pool.has_work, &pool.lock, pool.takeover_time);
            pool.standing_by--;
        } else if (!STAILQ_EMPTY(&pool.queue)) {
            run_first(now);
        } else {
            is_needed = wait_until(&pool.has_work, &pool.lock, now + IDLE_NS) || !STAILQ_EMPTY(&pool.queue);
        }
    }
    pool.threads--;
    pool.idle_threads--;
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

uint64_t callback_post(struct callback *callback)
{
    pthread_mutex_lock(&pool.lock);
    STAILQ_INSERT_TAIL(&pool.queue, callback, link);
    uint64_t ticket = ++pool.last_posted;
    summon_thread();
    pthread_mutex_unlock(&pool.lock);
    return ticket;
}

static void give_up_on(struct running_callback *running)
{
    TAILQ_REMOVE(&pool.awaited, running, link);
    running->is_awaited = false;
    pool.patience /= PATIENCE_DIVISOR;
    pthread_cond_broadcast(&pool.has_returned);
}

void callback_await(uint64_t ticket)
{
    if (!ticket || this_thread.role != ROLE_CALLER)
        return;

    pthread_mutex_lock(&pool.lock);
    while (pool.patience >= MILLISECOND_NS && pool.threads) {
        struct running_callback *oldest = TAILQ_FIRST(&pool.awaited);
        uint64_t now = monotonic_ns();
        uint64_t deadline = (oldest ? oldest->start_time : now) + pool.patience;
        uint64_t first_unfinished = oldest ? oldest->ticket : pool.last_started + 1;

        if (first_unfinished > ticket)
            break;
        pool.first_wanted = MIN(pool.first_wanted, ticket);
        if (now < deadline)
            wait_until(&pool.has_returned, &pool.lock, deadline);
        else
            give_up_on(oldest);
    }
    pthread_mutex_unlock(&pool.lock);
}

void callback_call(struct callback *callback)
{
    if (this_thread.deferred_ticket)
        *this_thread.deferred_ticket = callback_post(callback);
    else if (this_thread.role == ROLE_FINISHING)
        run(callback); /* An object takes its parent along, and one wait should cover both. */
    else
        callback_await(callback_post(callback));
}

struct closure {
    struct callback callback;
    void (*function)(void *arguments);
    void *object;
    max_align_t arguments[];
};

static void call_closure(struct callback *callback)
{
    struct closure *closure = (struct closure *)callback;

    closure->function(closure->arguments);
}

static void finish_closure(struct callback *callback)
{
    object_drop(((struct closure *)callback)->object);
    free(callback);
}

void callback_call_with(void (*function)(void *arguments), void *arguments, size_t size, void *object)
{
    struct closure *closure = malloc(sizeof(*closure) + size);

    /* A call on this thread is better than none. */
    if (!closure) {
        function(arguments);
        return;
    }
    *closure = (struct closure){
        .callback = {.call = call_closure, .finish = finish_closure},
        .function = function,
        .object = object_hold(object),
    };
    memcpy(closure->arguments, arguments, size);
    callback_call(&closure->callback);
}

void callbacks_defer(uint64_t *ticket)
{
    this_thread.deferred_ticket = ticket;
}
