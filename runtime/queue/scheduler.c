/* The command scheduler. A context's commands form one dependency graph, whose edges are the wait lists and
 * the order of each queue. A command counts its unmet edges, and goes through these stages:
 *
 * 1. Ready: the count is zero. One hardware context runs all batches in order, so for a command that needs no
 *    host work an edge is met as soon as the awaited command is attached to a batch.
 * 2. Fenced: a ready command with unsignalled fences of other drivers is set aside (fences.c). So, for a
 *    moment, is a launch that may be planned together with later ones (planning.c).
 * 3. Started: host work runs on the spot. A launch is encoded into the open batch, in pieces if it is long,
 * and attached to the batch of its last piece. A command without work is attached to the batch that it
 * follows.
 * 4. In flight: the open batch is submitted if the GPU is idle, or else when it is full, when the priority
 *    changes, or when there is no more to encode (inflight.c).
 * 5. Ended: batches are retired oldest first, which ends their commands and meets the remaining edges.
 * 6. Finalised: outside the lock, the command lets go of its objects. Only now does a wait for it return.
 *
 * take_step makes one such move. A thread that waits for a result takes the steps itself, which spares the
 * common enqueue-then-wait a thread switch. A worker thread takes those that a returning call leaves behind.
 * One lock guards it all, and is dropped around host work, sleep in i915, and destructors. */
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
        .priority = PRIORITY_NORMAL,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .progress = PTHREAD_COND_INITIALIZER,
        .worker_call = PTHREAD_COND_INITIALIZER,
        .ready_others = TAILQ_HEAD_INITIALIZER(scheduler->ready_others),
        .fenced = TAILQ_HEAD_INITIALIZER(scheduler->fenced),
        .ended = TAILQ_HEAD_INITIALIZER(scheduler->ended),
        .batches = TAILQ_HEAD_INITIALIZER(scheduler->batches),
    };
    for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++)
        TAILQ_INIT(&scheduler->ready_launches[priority]);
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

static cl_int status_of_context(const struct scheduler *scheduler)
{
    return scheduler->failure ? failure(scheduler->failure, "the context is lost") : CL_SUCCESS;
}

/* Every command holds the context, so none is left. The last of them may have been finalised on the worker.
 */
void scheduler_destroy(struct scheduler *scheduler)
{
    if (!enter(scheduler)) {
        free(scheduler);
        return;
    }

    bool has_worker = scheduler->has_worker;
    bool is_worker = has_worker && pthread_equal(scheduler->worker, pthread_self());
    scheduler->is_stopping = true;
    scheduler->worker_must_free = is_worker;
    pthread_cond_signal(&scheduler->worker_call);
    pthread_mutex_unlock(&scheduler->lock);

    stop_fence_poller(scheduler);
    if (is_worker) {
        pthread_detach(scheduler->worker);
        return;
    }
    if (has_worker)
        pthread_join(scheduler->worker, NULL);
    free_scheduler(scheduler);
}

/* More launches often follow, and waking the worker for each would cost more than the launch. */
static void linger(struct scheduler *scheduler)
{
    enum { LINGER_NANOSECONDS = 250000 };

    scheduler->is_lingering = true;
    wait_until(&scheduler->worker_call, &scheduler->lock, monotonic_ns() + LINGER_NANOSECONDS);
    scheduler->is_lingering = false;
}

static void *run_worker(void *argument)
{
    struct scheduler *scheduler = argument;
    bool was_busy = false;

    pthread_mutex_lock(&scheduler->lock);
    while (!scheduler->is_stopping) {
        if (take_step(scheduler, true)) {
            was_busy = true;
        } else if (scheduler->held) {
            scheduler->worker_alarm = scheduler->held_until;
            wait_until(&scheduler->worker_call, &scheduler->lock, scheduler->worker_alarm);
            scheduler->worker_alarm = 0;
        } else if (was_busy) {
            was_busy = false;
            linger(scheduler);
        } else {
            pthread_cond_wait(&scheduler->worker_call, &scheduler->lock);
        }
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (scheduler->worker_must_free)
        free_scheduler(scheduler);
    return NULL;
}

void hand_over(struct scheduler *scheduler, bool is_urgent)
{
    bool has_commands = !TAILQ_EMPTY(&scheduler->ready_others) || !TAILQ_EMPTY(&scheduler->ended) ||
                        most_urgent_launches(scheduler);
    bool has_steps = has_commands || (scheduler->batch_count && !scheduler->is_retiring);
    bool wakes_worker = has_steps && (has_commands || is_urgent || !scheduler->is_lingering);
    bool wakes_in_time = scheduler->worker_alarm && scheduler->worker_alarm <= scheduler->held_until;

    wakes_worker |= scheduler->held && !wakes_in_time && !scheduler->is_lingering;
    if ((has_steps || scheduler->held) && !scheduler->has_worker)
        scheduler->has_worker = start_driver_thread(&scheduler->worker, run_worker, scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    if (wakes_worker)
        pthread_cond_signal(&scheduler->worker_call);
    if (has_steps)
        pthread_cond_broadcast(&scheduler->progress);
}

static void work_or_sleep(struct scheduler *scheduler)
{
    end_hold(scheduler);
    if (!take_step(scheduler, true))
        pthread_cond_wait(&scheduler->progress, &scheduler->lock);
}

static bool is_in_order(cl_command_queue queue)
{
    return !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* Adds edges back to the last command that itself follows all. Returns their number; without `edges`, only
 * that. */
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
    bool is_barrier = event->type == CL_COMMAND_BARRIER;
    bool is_marker = event->type == CL_COMMAND_MARKER;

    event->follows_all = is_in_order(queue) || ((is_barrier || is_marker) && !request->wait_count);

    size_t within_queue = event->follows_all ? follow_all_earlier(event, NULL) : 1;
    size_t count = request->wait_count + within_queue;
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

    end_hold_unless_joined(scheduler, event);

    bool was_idle = !scheduler->batch_count;
    cl_int status = status_of_context(scheduler);
    if (!status && !join_queue(event, request))
        status = CL_OUT_OF_HOST_MEMORY;
    if (status) {
        pthread_mutex_unlock(&scheduler->lock);
        return status;
    }

    if (!event->unmet_dependencies && !try_holding(scheduler, event))
        start_command(scheduler, event);
    if (scheduler->held)
        prolong_hold(scheduler);
    if (event_has_ended(event))
        finalise(scheduler, event);
    while (request->blocking && !event->is_finalised)
        work_or_sleep(scheduler);
    status = request->blocking ? event->status : scheduler->failure;

    uint64_t ticket = request->blocking ? event->callback_ticket : 0;

    /* An idle GPU gets the launch at once. Its caller often waits next, so the worker is left asleep. */
    if (was_idle && event->is_in_batch && !event_has_ended(event) && scheduler->batch_count == 1) {
        submit_open_batch(scheduler);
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

    if (!enter(scheduler))
        return false;

    cl_event before = is_in_order(queue) ? TAILQ_LAST(&queue->commands, event_list) : queue->barrier;
    bool follows = is_pending_on_gpu(before);
    for (cl_uint i = 0; i < request->wait_count; i++)
        follows |= is_pending_on_gpu(request->wait_list[i]);
    pthread_mutex_unlock(&scheduler->lock);
    return follows;
}

void scheduler_flush(struct scheduler *scheduler, bool is_polled)
{
    if (!enter(scheduler))
        return;

    end_hold(scheduler);
    submit_open_batch(scheduler);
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

    while (!event->is_finalised)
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

    cl_int status = status_of_context(scheduler);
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
    hand_over_and_await(context->scheduler, event_has_ended(event) ? event->callback_ticket : 0);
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
