#include "runtime/queue/stages.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/program/record.h"
#include "runtime/queue/loss.h"

enum { MAX_FLIGHTS = 8 }; /* Enough to keep the GPU busy. */

void record_time(cl_event event, enum event_time which)
{
    if (event_is_profiled(event))
        event->times[which] = host_time();
}

static struct launch *launch_of(const struct _cl_event *event)
{
    return event->work ? event->work->launch : NULL;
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

static void release_waiters(struct scheduler *scheduler, cl_event event)
{
    struct dependency *edge = STAILQ_FIRST(&event->waiters);

    STAILQ_INIT(&event->waiters);
    for (struct dependency *next; edge; edge = next) {
        cl_event waiter = edge->waiter;

        next = STAILQ_NEXT(edge, link);
        waiter->unmet_dependencies--;
        add_dependency(waiter, event, edge, edge->passes_failure);
        if (!waiter->unmet_dependencies) {
            struct event_list *ready =
                launch_of(waiter) ? &scheduler->ready_launches : &scheduler->ready_others;

            TAILQ_INSERT_TAIL(ready, waiter, stage_link);
        }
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
    for (struct status_callback **link = &event->status_callbacks, *callback; (callback = *link);) {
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

void post_due_callbacks(cl_event event)
{
    for (cl_int status = CL_SUBMITTED; event->status_callbacks && status >= MAX(event->status, CL_COMPLETE);
         status--)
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

void settle(struct scheduler *scheduler, cl_event event)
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
    event->is_settled = true;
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

static void board(struct scheduler *scheduler, cl_event event, struct flight *flight)
{
    event->batch_serial = flight->batch->serial;
    event->is_in_batch = true;
    TAILQ_INSERT_TAIL(&flight->events, event, stage_link);
    release_waiters(scheduler, event);
}

/* For a command that has nothing to do, or must not do it: it ends when those before it have. */
static void pass_through(struct scheduler *scheduler, cl_event event)
{
    struct flight *flight;

    TAILQ_FOREACH(flight, &scheduler->flights, link)
    {
        if (flight->batch->serial == event->batch_serial) {
            board(scheduler, event, flight);
            return;
        }
    }
    end_event(scheduler, event, scheduler->failure);
}

/* Only the first launch of the oldest batch is known to have started. */
static void note_running_launch(struct scheduler *scheduler)
{
    const struct flight *oldest = TAILQ_FIRST(&scheduler->flights);

    if (oldest && oldest != scheduler->open_flight && oldest->first_launch->status == CL_SUBMITTED)
        set_status(oldest->first_launch, CL_RUNNING);
}

void submit_open_flight(struct scheduler *scheduler)
{
    struct flight *flight = scheduler->open_flight;

    if (!flight)
        return;
    if (scheduler->failure)
        flight->batch->error = ECANCELED;
    batch_submit(flight->batch);
    scheduler->open_flight = NULL;
    note_running_launch(scheduler);
}

static bool open_flight(struct scheduler *scheduler, cl_event first_launch)
{
    struct flight *flight = malloc(sizeof(*flight));

    if (flight)
        flight->batch = batch_new(&scheduler->stream, launch_of(first_launch)->kernel->scratch_bytes);
    if (!flight || !flight->batch) {
        free(flight);
        return false;
    }
    TAILQ_INIT(&flight->events);
    flight->first_launch = first_launch;
    flight->sample_count = 0;
    TAILQ_INSERT_TAIL(&scheduler->flights, flight, link);
    scheduler->open_flight = flight;
    scheduler->flight_count++;
    return true;
}

/* i915's time limits count a batch's wait behind the others. With a new one they may cost two full batches.
 */
static bool may_encode(const struct scheduler *scheduler)
{
    const struct flight *flight;
    uint32_t cost = 0;

    if (scheduler->open_flight)
        return true;
    TAILQ_FOREACH(flight, &scheduler->flights, link)
    cost += flight->batch->cost;
    return scheduler->flight_count < MAX_FLIGHTS && cost <= BATCH_MAX_COST;
}

/* Returns whether it was the last. */
static bool encode_piece(struct flight *flight, struct launch *launch, struct cost_record *record)
{
    struct cost_sample *sample = NULL;

    if (flight->sample_count < MAX_SAMPLES && cost_wants_sample(record, launch)) {
        sample = &flight->samples[flight->sample_count++];
        *sample =
            (struct cost_sample){.record = record, .key = record->key, .safe_waves = launch->safe_waves};
    }
    return launch_encode_piece(launch, flight->batch, sample);
}

static void encode_launch(struct scheduler *scheduler, cl_event event)
{
    struct launch *launch = launch_of(event);
    struct cost_record *record;

    if (event_is_profiled(event) || is_recording()) {
        launch->start_time = &event->times[TIME_STARTED];
        launch->end_time = &event->times[TIME_ENDED];
    }
    do {
        record = cost_predict(&scheduler->costs, scheduler->stream.node, launch);
        launch_plan_piece(launch);
        if (scheduler->open_flight && !launch_fits(launch, scheduler->open_flight->batch))
            submit_open_flight(scheduler);
        if (!may_encode(scheduler)) {
            TAILQ_INSERT_HEAD(&scheduler->ready_launches, event, stage_link);
            return;
        }
        if (!scheduler->open_flight && !open_flight(scheduler, event)) {
            scheduler->failure = event->failure = CL_OUT_OF_RESOURCES;
            pass_through(scheduler, event);
            return;
        }
        event->batch_serial = scheduler->open_flight->batch->serial;
    } while (!encode_piece(scheduler->open_flight, launch, record));
    board(scheduler, event, scheduler->open_flight);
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
    submit_open_flight(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    record_time(event, TIME_STARTED);
    event->work->run(event->work);
    pthread_mutex_lock(&scheduler->lock);
    end_event(scheduler, event, CL_COMPLETE);
}

void start_command(struct scheduler *scheduler, cl_event event)
{
    struct launch *launch = launch_of(event);

    if (event->status == CL_QUEUED) {
        set_status(event, CL_SUBMITTED);
        record_time(event, TIME_SUBMITTED);
    }
    if (!event->failure)
        event->failure = scheduler->failure;

    if (event->failure || !event->work)
        pass_through(scheduler, event);
    else if (!launch)
        run_on_host(scheduler, event);
    else if (!launch->kernel->uses_printf || take_printf_buffer(scheduler, event))
        encode_launch(scheduler, event);
}

static void end_passengers(struct scheduler *scheduler, struct flight *flight)
{
    uint64_t now = scheduler->stream.last_time;

    if (!scheduler->failure) {
        batch_deliver_stamps(flight->batch);
        for (unsigned i = 0; i < flight->sample_count; i++)
            cost_learn(&flight->samples[i]);
    }
    for (cl_event event; (event = TAILQ_FIRST(&flight->events));) {
        if (launch_of(event) && !scheduler->failure && !event->failure)
            record_launch(launch_of(event), event->times[TIME_STARTED], event->times[TIME_ENDED]);

        /* A command that only waited has no stamps: it ended with the launch before it. */
        if (!event->times[TIME_ENDED])
            event->times[TIME_ENDED] = MAX(now, event->times[TIME_SUBMITTED]);
        now = event->times[TIME_ENDED];
        TAILQ_REMOVE(&flight->events, event, stage_link);
        end_event(scheduler, event, scheduler->failure);
    }
}

/* Sleeps until the oldest flight is over, and ends its commands. */
static void land_oldest_flight(struct scheduler *scheduler)
{
    struct flight *flight = TAILQ_FIRST(&scheduler->flights);
    cl_event printing = scheduler->printing;
    bool is_intact = !scheduler->failure;

    if (printing && (!printing->is_in_batch || printing->batch_serial != flight->batch->serial))
        printing = NULL;

    scheduler->is_watched = true;
    pthread_mutex_unlock(&scheduler->lock);
    int error = batch_wait(flight->batch);
    enum context_loss loss = LOSS_NONE;
    if (error && is_intact)
        loss = report_loss(scheduler->context, flight->batch, launch_of(flight->first_launch), error);
    else if (printing && is_intact)
        printing->work->run(printing->work);
    pthread_mutex_lock(&scheduler->lock);
    scheduler->is_watched = false;

    if (error)
        scheduler->failure = CL_OUT_OF_RESOURCES;
    if (loss)
        scheduler->loss = loss;
    end_passengers(scheduler, flight);
    TAILQ_REMOVE(&scheduler->flights, flight, link);
    scheduler->flight_count--;
    scheduler->costs.idle_count += !scheduler->flight_count;
    batch_free(flight->batch);
    free(flight);
    note_running_launch(scheduler);
    pthread_cond_broadcast(&scheduler->progress);
}

static void start_first(struct scheduler *scheduler, struct event_list *ready)
{
    cl_event event = TAILQ_FIRST(ready);

    TAILQ_REMOVE(ready, event, stage_link);
    start_command(scheduler, event);
}

/* The steps that feed the GPU come first. */
bool take_step(struct scheduler *scheduler, bool may_sleep)
{
    if (!TAILQ_EMPTY(&scheduler->ready_launches) && may_encode(scheduler))
        start_first(scheduler, &scheduler->ready_launches);
    else if (!TAILQ_EMPTY(&scheduler->ready_others))
        start_first(scheduler, &scheduler->ready_others);
    else if (scheduler->open_flight)
        submit_open_flight(scheduler);
    else if (!TAILQ_EMPTY(&scheduler->ended))
        settle(scheduler, TAILQ_FIRST(&scheduler->ended));
    else if (may_sleep && scheduler->flight_count && !scheduler->is_watched)
        land_oldest_flight(scheduler);
    else
        return false;
    return true;
}
