/* The graph of commands, and their steps on the host: see scheduler.c. */
#include "runtime/queue/stages.h"

void record_time(cl_event event, enum event_time which)
{
    if (event_is_profiled(event))
        event->times[which] = host_time();
}

static bool runs_on_host(const struct _cl_event *event)
{
    return event->work && !event->work->launch;
}

/* The GPU runs batches in order, so only the host has to wait for the end of a command that is in one. */
static bool is_met(const struct _cl_event *waiter, const struct _cl_event *awaited)
{
    return event_has_ended(awaited) || (awaited->is_in_batch && !runs_on_host(waiter));
}

static void inherit(cl_event waiter, const struct _cl_event *awaited, bool passes_failure)
{
    waiter->batch_serial = MAX(waiter->batch_serial, awaited->batch_serial);
    if (passes_failure && awaited->failure)
        waiter->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void link_edge(cl_event waiter, cl_event awaited, struct dependency *edge, bool passes_failure)
{
    *edge = (struct dependency){.waiter = waiter, .passes_failure = passes_failure};
    STAILQ_INSERT_TAIL(&awaited->waiters, edge, link);
    waiter->unmet_dependencies++;
}

void add_dependency(cl_event waiter, cl_event awaited, struct dependency *edge, bool passes_failure)
{
    if (is_met(waiter, awaited))
        inherit(waiter, awaited, passes_failure);
    else
        link_edge(waiter, awaited, edge, passes_failure);
}

void make_ready(struct scheduler *scheduler, cl_event event)
{
    if (launch_of(event))
        TAILQ_INSERT_TAIL(&scheduler->ready_launches[event->queue->priority], event, stage_link);
    else
        TAILQ_INSERT_TAIL(&scheduler->ready_others, event, stage_link);
}

struct event_list *most_urgent_launches(struct scheduler *scheduler)
{
    for (int priority = PRIORITY_HIGH; priority >= PRIORITY_LOW; priority--)
        if (!TAILQ_EMPTY(&scheduler->ready_launches[priority]))
            return &scheduler->ready_launches[priority];
    return NULL;
}

/* Each edge is judged again. One that is still unmet goes back on the list. */
void release_waiters(struct scheduler *scheduler, cl_event event)
{
    struct dependency *edge = STAILQ_FIRST(&event->waiters);

    STAILQ_INIT(&event->waiters);
    while (edge) {
        struct dependency *next = STAILQ_NEXT(edge, link);
        cl_event waiter = edge->waiter;

        waiter->unmet_dependencies--;
        add_dependency(waiter, event, edge, edge->passes_failure);
        if (!waiter->unmet_dependencies)
            make_ready(scheduler, waiter);
        edge = next;
    }
}

static void note_ticket(cl_event event, uint64_t ticket)
{
    event->callback_ticket = MAX(event->callback_ticket, ticket);
    if (event->queue)
        event->queue->callback_ticket = MAX(event->queue->callback_ticket, ticket);
}

static void post_callbacks_for(cl_event event, cl_int status)
{
    struct status_callback **link = &event->status_callbacks;

    while (*link) {
        struct status_callback *callback = *link;

        if (callback->status != status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        if (event->status < 0)
            callback->status = event->status;
        object_hold(event);
        note_ticket(event, callback_post(&callback->callback));
    }
}

/* A status counts down from CL_QUEUED to CL_COMPLETE, and a failure is below that. */
void post_due_callbacks(cl_event event)
{
    cl_int reached = MAX(event->status, CL_COMPLETE);

    for (cl_int status = CL_SUBMITTED; status >= reached; status--)
        post_callbacks_for(event, status);
}

void set_status(cl_event event, cl_int status)
{
    event->status = status;
    if (event->status_callbacks)
        post_due_callbacks(event);
}

void end_event(struct scheduler *scheduler, cl_event event, cl_int status)
{
    if (!event->failure)
        event->failure = status;
    if (!event->times[TIME_ENDED])
        record_time(event, TIME_ENDED);
    if (!event->times[TIME_STARTED])
        event->times[TIME_STARTED] = event->times[TIME_ENDED];
    if (scheduler->printing == event)
        scheduler->printing = NULL;
    set_status(event, event->failure);
    release_waiters(scheduler, event);
    TAILQ_INSERT_TAIL(&scheduler->ended, event, stage_link);
}

void finalise(struct scheduler *scheduler, cl_event event)
{
    struct event_callback *callbacks = event->callbacks;
    struct work *work = event->work;
    uint64_t ticket = 0;

    TAILQ_REMOVE(&scheduler->ended, event, stage_link);
    event->callbacks = NULL;
    event->work = NULL;

    /* The destructors of its objects hold up those who wait for this event, and no other thread. */
    pthread_mutex_unlock(&scheduler->lock);
    event_run_callbacks(event, callbacks);
    callbacks_defer(&ticket);
    work_free(work);
    pthread_mutex_lock(&scheduler->lock);

    if (ticket)
        note_ticket(event, ticket);
    event->is_finalised = true;
    if (event->queue) {
        TAILQ_REMOVE(&event->queue->commands, event, queue_link);
        if (event->queue->barrier == event)
            event->queue->barrier = NULL;
    }
    pthread_cond_broadcast(&scheduler->progress);

    pthread_mutex_unlock(&scheduler->lock);
    object_drop(event);
    callbacks_defer(NULL);
    pthread_mutex_lock(&scheduler->lock);
}

/* Returns false if the launch has to wait for its turn. */
static bool take_printf_buffer(struct scheduler *scheduler, cl_event event)
{
    if (!scheduler->printing)
        scheduler->printing = event;
    if (scheduler->printing == event)
        return true;
    link_edge(event, scheduler->printing, &event->only_dependency, false);
    return false;
}

static void run_on_host(struct scheduler *scheduler, cl_event event)
{
    set_status(event, CL_RUNNING);
    submit_open_batch(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    record_time(event, TIME_STARTED);
    event->work->run(event->work);
    pthread_mutex_lock(&scheduler->lock);
    end_event(scheduler, event, CL_COMPLETE);
}

void note_submitted(cl_event event)
{
    if (event->status == CL_QUEUED) {
        set_status(event, CL_SUBMITTED);
        record_time(event, TIME_SUBMITTED);
    }
}

void start_command(struct scheduler *scheduler, cl_event event)
{
    struct launch *launch = launch_of(event);

    if (event->fence_count && !pass_fences(scheduler, event))
        return;
    note_submitted(event);
    if (!event->failure)
        event->failure = scheduler->failure;

    if (event->failure || !event->work || event->work->is_left_out)
        pass_through(scheduler, event);
    else if (!launch)
        run_on_host(scheduler, event);
    else if (!launch->kernel->uses_printf || take_printf_buffer(scheduler, event))
        encode_launch(scheduler, event);
}

static void start_first(struct scheduler *scheduler, struct event_list *ready)
{
    cl_event event = TAILQ_FIRST(ready);

    TAILQ_REMOVE(ready, event, stage_link);
    start_command(scheduler, event);
}

bool try_starting_launch(struct scheduler *scheduler)
{
    struct event_list *launches = most_urgent_launches(scheduler);

    if (!launches || !may_encode(scheduler))
        return false;
    start_first(scheduler, launches);
    return true;
}

/* The steps that feed the GPU come first. */
bool take_step(struct scheduler *scheduler, bool may_sleep)
{
    if (scheduler->held && monotonic_ns() >= scheduler->held_until)
        end_hold(scheduler);
    if (try_starting_launch(scheduler))
        return true;

    if (!TAILQ_EMPTY(&scheduler->ready_others))
        start_first(scheduler, &scheduler->ready_others);
    else if (scheduler->open_batch)
        submit_open_batch(scheduler);
    else if (!TAILQ_EMPTY(&scheduler->ended))
        finalise(scheduler, TAILQ_FIRST(&scheduler->ended));
    else if (may_sleep && scheduler->batch_count && !scheduler->is_retiring)
        retire_oldest_batch(scheduler);
    else
        return false;
    return true;
}
