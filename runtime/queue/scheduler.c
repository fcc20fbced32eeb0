/* Which thread takes the scheduler's steps: whichever waits for a result, and otherwise a worker. */
#include <stdlib.h>
#include <string.h>

#include "program/printf_format.h"
#include "runtime/base/threads.h"
#include "runtime/i915/forks.h"
#include "runtime/queue/stages.h"

struct scheduler *scheduler_new(cl_context context)
{
    struct scheduler *scheduler = malloc(sizeof(*scheduler));

    if (!scheduler)
        return NULL;
    *scheduler = (struct scheduler){
        .context = context,
        .generation = fork_generation,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .progress = PTHREAD_COND_INITIALIZER,
        .worker_call = PTHREAD_COND_INITIALIZER,
        .ready_launches = TAILQ_HEAD_INITIALIZER(scheduler->ready_launches),
        .ready_others = TAILQ_HEAD_INITIALIZER(scheduler->ready_others),
        .ended = TAILQ_HEAD_INITIALIZER(scheduler->ended),
        .flights = TAILQ_HEAD_INITIALIZER(scheduler->flights),
    };
    if (i915_claim(&context->device->node) && stream_init(&scheduler->stream, &context->device->node))
        return scheduler;
    free(scheduler);
    return NULL;
}

static void free_scheduler(struct scheduler *scheduler)
{
    stream_destroy(&scheduler->stream);
    bo_drop(scheduler->printf_buffer);
    free(scheduler);
}

/* False in a forked child, which has neither the hardware context nor the threads that may hold the lock. */
static bool enter(struct scheduler *scheduler)
{
    if (scheduler->generation != fork_generation)
        return false;
    pthread_mutex_lock(&scheduler->lock);
    return true;
}

static cl_int refuse_child(cl_context context)
{
    return context_report(context, CL_OUT_OF_RESOURCES,
                          "a forked child cannot use its parent's context; it must create one of its own");
}

/* Every command holds the context, so none is left. The last of them may have settled on the worker. */
void scheduler_destroy(struct scheduler *scheduler)
{
    if (!enter(scheduler))
        return free(scheduler);

    bool has_worker = scheduler->has_worker;
    bool is_worker = has_worker && pthread_equal(scheduler->worker, pthread_self());
    scheduler->is_stopping = true;
    scheduler->worker_must_free = is_worker;
    pthread_cond_signal(&scheduler->worker_call);
    pthread_mutex_unlock(&scheduler->lock);

    if (is_worker) {
        pthread_detach(scheduler->worker);
        return;
    }
    if (has_worker)
        pthread_join(scheduler->worker, NULL);
    free_scheduler(scheduler);
}

/* More launches often follow, and waking the worker for each would cost more than the launch. */
static void nap(struct scheduler *scheduler)
{
    enum { NAP_NANOSECONDS = 250000 };

    scheduler->is_napping = true;
    wait_until(&scheduler->worker_call, &scheduler->lock, monotonic_ns() + NAP_NANOSECONDS);
    scheduler->is_napping = false;
}

static void *run_worker(void *argument)
{
    struct scheduler *scheduler = argument;

    pthread_mutex_lock(&scheduler->lock);
    for (bool was_busy = false, is_busy; !scheduler->is_stopping; was_busy = is_busy) {
        is_busy = take_step(scheduler, true);
        if (!is_busy && was_busy)
            nap(scheduler);
        else if (!is_busy)
            pthread_cond_wait(&scheduler->worker_call, &scheduler->lock);
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (scheduler->worker_must_free)
        free_scheduler(scheduler);
    return NULL;
}

/* Ends a call: leaves what remains to be done to the worker, and to any thread that waits. Unless it is
 * urgent, batches can wait for the end of a nap. */
static void hand_over(struct scheduler *scheduler, bool is_urgent)
{
    bool has_commands = !TAILQ_EMPTY(&scheduler->ready_others) || !TAILQ_EMPTY(&scheduler->ended) ||
                        !TAILQ_EMPTY(&scheduler->ready_launches);
    bool has_steps = has_commands || (scheduler->flight_count && !scheduler->is_watched);
    bool wakes_worker = has_steps && (has_commands || is_urgent || !scheduler->is_napping);

    if (has_steps && !scheduler->has_worker)
        scheduler->has_worker = start_driver_thread(&scheduler->worker, run_worker, scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    if (wakes_worker)
        pthread_cond_signal(&scheduler->worker_call);
    if (has_steps)
        pthread_cond_broadcast(&scheduler->progress);
}

static void work_or_sleep(struct scheduler *scheduler)
{
    if (!take_step(scheduler, true))
        pthread_cond_wait(&scheduler->progress, &scheduler->lock);
}

/* A marker or barrier without a wait list follows all earlier commands. Returns how many that takes. */
static unsigned follow_all_earlier(cl_event event, struct dependency *edges)
{
    unsigned count = 0;
    cl_event earlier;

    TAILQ_FOREACH_REVERSE(earlier, &event->queue->commands, event_list, queue_link)
    {
        if (edges)
            add_dependency(event, earlier, &edges[count], false);
        count++;
        if (earlier->follows_all)
            break;
    }
    return count;
}

static bool join_queue(cl_event event, const struct enqueue *request)
{
    cl_command_queue queue = event->queue;
    bool in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool is_barrier = event->type == CL_COMMAND_BARRIER;

    event->follows_all =
        in_order || (!request->wait_count && (is_barrier || event->type == CL_COMMAND_MARKER));

    size_t count = (size_t)request->wait_count + (event->follows_all ? follow_all_earlier(event, NULL) : 1);
    struct dependency *edges = count > 1 ? calloc(count, sizeof(*edges)) : &event->only_dependency;
    if (!edges)
        return false;
    event->dependencies = edges;

    for (cl_uint i = 0; i < request->wait_count; i++)
        add_dependency(event, request->wait_list[i], edges++, true);
    if (event->follows_all)
        follow_all_earlier(event, edges);
    else if (queue->barrier)
        add_dependency(event, queue->barrier, edges, false);

    if (is_barrier)
        queue->barrier = event;
    event->number = ++queue->command_count;
    TAILQ_INSERT_TAIL(&queue->commands, event, queue_link);
    object_hold(event);
    return true;
}

cl_int scheduler_enqueue(cl_event event, const struct enqueue *request)
{
    struct scheduler *scheduler = event->context->scheduler;

    record_time(event, TIME_QUEUED);
    if (!enter(scheduler))
        return refuse_child(event->context);

    bool was_idle = !scheduler->flight_count;
    cl_int status = scheduler->failure;
    if (status || !join_queue(event, request)) {
        pthread_mutex_unlock(&scheduler->lock);
        return status ? status : CL_OUT_OF_HOST_MEMORY;
    }

    if (!event->unmet_dependencies)
        start_command(scheduler, event);
    if (event_has_ended(event))
        settle(scheduler, event);
    while (request->blocking && !event->is_settled)
        work_or_sleep(scheduler);
    status = request->blocking ? event->status : scheduler->failure;

    uint64_t ticket = request->blocking ? event->callback_ticket : 0;

    /* An idle GPU gets the launch at once. Its caller often waits next, so the worker is left asleep. */
    if (was_idle && event->is_in_batch && !event_has_ended(event) && scheduler->flight_count == 1) {
        submit_open_flight(scheduler);
        pthread_mutex_unlock(&scheduler->lock);
    } else {
        hand_over(scheduler, !event->is_in_batch);
    }
    callback_await(ticket);
    return status;
}

static bool is_pending_on_gpu(const struct _cl_event *event)
{
    return event && !event_has_ended(event) && (event->is_in_batch || (event->work && event->work->launch));
}

bool scheduler_follows_launch(const struct enqueue *request)
{
    cl_command_queue queue = request->queue;
    struct scheduler *scheduler = queue->context->scheduler;
    bool in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

    if (!enter(scheduler))
        return false;

    bool follows = is_pending_on_gpu(in_order ? TAILQ_LAST(&queue->commands, event_list) : queue->barrier);
    for (cl_uint i = 0; i < request->wait_count; i++)
        follows |= is_pending_on_gpu(request->wait_list[i]);
    pthread_mutex_unlock(&scheduler->lock);
    return follows;
}

void scheduler_flush(struct scheduler *scheduler, bool is_polled)
{
    if (!enter(scheduler))
        return;

    submit_open_flight(scheduler);
    hand_over(scheduler, is_polled);
}

static void hand_over_and_await(struct scheduler *scheduler, uint64_t ticket)
{
    hand_over(scheduler, true);
    callback_await(ticket);
}

void scheduler_wait(cl_event event)
{
    struct scheduler *scheduler = event->context->scheduler;

    if (!enter(scheduler))
        return;

    while (!event->is_settled)
        work_or_sleep(scheduler);
    hand_over_and_await(scheduler, event->callback_ticket);
}

static bool has_commands_up_to(cl_command_queue queue, uint64_t last_number)
{
    cl_event event = TAILQ_FIRST(&queue->commands);

    return event && event->number <= last_number;
}

cl_int scheduler_finish(cl_command_queue queue)
{
    struct scheduler *scheduler = queue->context->scheduler;

    if (!enter(scheduler))
        return refuse_child(queue->context);

    uint64_t last_number = queue->command_count;
    while (has_commands_up_to(queue, last_number))
        work_or_sleep(scheduler);

    cl_int status = scheduler->failure;
    hand_over_and_await(scheduler, queue->callback_ticket);
    return status;
}

enum context_loss scheduler_loss(struct scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    enum context_loss loss = scheduler->loss;
    pthread_mutex_unlock(&scheduler->lock);
    return loss;
}

void scheduler_note_running(cl_event event)
{
    struct scheduler *scheduler = event->context->scheduler;

    pthread_mutex_lock(&scheduler->lock);
    if (event->status == CL_QUEUED)
        set_status(event, CL_RUNNING);
    pthread_mutex_unlock(&scheduler->lock);
}

bool scheduler_end_user_event(cl_event event, cl_int status)
{
    struct scheduler *scheduler = event->context->scheduler;

    if (!enter(scheduler))
        return false;

    cl_context context = object_hold(event->context);
    bool was_pending = !event_has_ended(event);
    uint64_t ticket = 0;
    if (was_pending) {
        end_event(scheduler, object_hold(event), status);
        ticket = event->callback_ticket;

        /* The worker may be asleep on a long launch. */
        while (take_step(scheduler, false))
            continue;
    }
    hand_over_and_await(scheduler, ticket);
    object_drop(context);
    return was_pending;
}

bool scheduler_defer_callback(cl_event event, struct event_callback *callback)
{
    cl_context context = object_hold(event->context);
    struct scheduler *scheduler = context->scheduler;

    pthread_mutex_lock(&scheduler->lock);
    bool is_deferred = event->status > callback->trigger;
    if (is_deferred) {
        callback->next = event->callbacks;
        event->callbacks = callback;
    }
    hand_over(scheduler, true);
    object_drop(context);
    return is_deferred;
}

cl_int scheduler_add_status_callback(struct status_callback *callback)
{
    cl_event event = callback->event;

    if (!enter(event->context->scheduler))
        return refuse_child(event->context);

    cl_context context = object_hold(event->context);
    bool is_due = event->status <= callback->status;
    callback->next = event->status_callbacks;
    event->status_callbacks = callback;
    if (is_due)
        post_due_callbacks(event);
    hand_over_and_await(context->scheduler, is_due && event_has_ended(event) ? event->callback_ticket : 0);
    object_drop(context);
    return CL_SUCCESS;
}

struct bo *scheduler_printf_buffer(struct scheduler *scheduler)
{
    if (!enter(scheduler))
        return NULL;

    struct bo *buffer = scheduler->printf_buffer;
    if (!buffer) {
        buffer = scheduler->printf_buffer =
            bo_create(scheduler->stream.node, PRINTF_BUFFER_BYTES, BO_ZONE_DATA);
        if (buffer)
            memset(buffer->map, 0, PRINTF_HEADER_BYTES);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return buffer;
}
