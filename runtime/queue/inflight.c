/* The scheduler's batches, from the first launch that is encoded in one until it is retired: see scheduler.c.
 */
#include <errno.h>
#include <stdlib.h>

#include "runtime/queue/loss.h"
#include "runtime/queue/stages.h"

enum { MAX_INFLIGHT_BATCHES = 8 }; /* Enough to keep the GPU busy. */

static void attach(struct scheduler *scheduler, cl_event event, struct inflight_batch *inflight)
{
    event->batch_serial = inflight->batch->serial;
    event->is_in_batch = true;
    TAILQ_INSERT_TAIL(&inflight->events, event, stage_link);
    release_waiters(scheduler, event);
}

/* For a command that has nothing to do, or must not do it: it ends when those before it have. */
void pass_through(struct scheduler *scheduler, cl_event event)
{
    struct inflight_batch *inflight;

    TAILQ_FOREACH(inflight, &scheduler->batches, link)
    {
        if (inflight->batch->serial == event->batch_serial) {
            attach(scheduler, event, inflight);
            return;
        }
    }
    end_event(scheduler, event, scheduler->failure);
}

/* Only the first launch of the oldest batch is known to have started. */
static void note_running_launch(struct scheduler *scheduler)
{
    const struct inflight_batch *oldest = TAILQ_FIRST(&scheduler->batches);

    if (oldest && oldest != scheduler->open_batch && oldest->first_launch->status == CL_SUBMITTED)
        set_status(oldest->first_launch, CL_RUNNING);
}

/* i915 gives a batch the priority that its context has at the submission. */
static void set_priority(struct scheduler *scheduler, enum priority priority)
{
    static const int levels[PRIORITY_COUNT] = {
        [PRIORITY_LOW] = I915_CONTEXT_MIN_USER_PRIORITY / 2,
        [PRIORITY_NORMAL] = I915_CONTEXT_DEFAULT_PRIORITY,
        [PRIORITY_HIGH] = I915_CONTEXT_MAX_USER_PRIORITY / 2,
    };
    const struct stream *stream = &scheduler->stream;

    if (priority == scheduler->priority)
        return;
    if (!i915_context_set_priority(stream->node, stream->context, levels[priority]))
        i915_context_set_priority(stream->node, stream->context, levels[PRIORITY_NORMAL]);
    scheduler->priority = priority;
}

void submit_open_batch(struct scheduler *scheduler)
{
    struct inflight_batch *inflight = scheduler->open_batch;

    if (!inflight)
        return;
    if (scheduler->failure)
        inflight->batch->error = ECANCELED;
    set_priority(scheduler, inflight->priority);
    batch_submit(inflight->batch);
    scheduler->open_batch = NULL;
    note_running_launch(scheduler);
}

static bool open_new_batch(struct scheduler *scheduler, cl_event first_launch, const struct launch *launch)
{
    struct inflight_batch *inflight = malloc(sizeof(*inflight));

    if (!inflight)
        return false;
    inflight->batch = batch_new(&scheduler->stream, launch->kernel->scratch_bytes);
    if (!inflight->batch) {
        free(inflight);
        return false;
    }
    TAILQ_INIT(&inflight->events);
    inflight->first_launch = first_launch;
    inflight->priority = first_launch->queue->priority;
    inflight->sample_count = 0;
    TAILQ_INSERT_TAIL(&scheduler->batches, inflight, link);
    scheduler->open_batch = inflight;
    scheduler->batch_count++;
    overlap_clear(&scheduler->overlap);
    return true;
}

/* i915's time limits count a batch's wait behind the others. With a new one they may cost two full batches.
 */
bool may_encode(const struct scheduler *scheduler)
{
    const struct inflight_batch *inflight;
    uint32_t cost = 0;

    if (scheduler->open_batch)
        return true;
    TAILQ_FOREACH(inflight, &scheduler->batches, link)
    {
        cost += inflight->batch->cost;
    }
    return scheduler->batch_count < MAX_INFLIGHT_BATCHES && cost <= BATCH_MAX_COST;
}

/* Returns whether it was the last of its box. */
static bool encode_piece(struct scheduler *scheduler, struct launch *launch, struct cost_record *record)
{
    struct inflight_batch *inflight = scheduler->open_batch;
    struct cost_sample *sample = NULL;

    if (inflight->sample_count < MAX_SAMPLES && cost_wants_sample(record, launch)) {
        sample = &inflight->samples[inflight->sample_count++];
        *sample =
            (struct cost_sample){.record = record, .key = record->key, .safe_waves = launch->safe_waves};
    }
    return launch_encode_piece(launch, inflight->batch, overlap_add(&scheduler->overlap, launch), sample);
}

/* False if the command cannot go on now. It is then among the ready ones again, or has failed. */
static bool encode_box(struct scheduler *scheduler, cl_event event, struct launch *launch)
{
    enum priority priority = event->queue->priority;
    struct cost_record *record;

    do {
        const struct inflight_batch *open = scheduler->open_batch;

        record = cost_predict(&scheduler->costs, scheduler->stream.node, launch);
        launch_plan_piece(launch, scheduler->stream.node->chip);
        if (open && (open->priority != priority || !launch_fits(launch, open->batch)))
            submit_open_batch(scheduler);
        if (!may_encode(scheduler)) {
            TAILQ_INSERT_HEAD(&scheduler->ready_launches[priority], event, stage_link);
            return false;
        }
        if (!scheduler->open_batch && !open_new_batch(scheduler, event, launch)) {
            scheduler->failure = event->failure = CL_OUT_OF_RESOURCES;
            pass_through(scheduler, event);
            return false;
        }
        event->batch_serial = scheduler->open_batch->batch->serial;
    } while (!encode_piece(scheduler, launch, record));
    return true;
}

static bool is_timed(const struct _cl_event *event)
{
    return event_is_profiled(event) || event->work->note_times;
}

static bool has_more_boxes(const struct work *work)
{
    return work->plan && !plan_is_finished(work->plan);
}

/* The command is timed from the start of its first box to the end of its last. */
static void take_box(cl_event event)
{
    struct work *work = event->work;
    struct launch *launch = work->launch;

    if (work->plan) {
        launch = plan_take_box(work->plan);
    } else {
        struct group_box all = launch_groups(launch);

        launch_set_box(launch, &all);
    }
    launch->has_begun = work->encoding;
    if (is_timed(event)) {
        launch->start_time = &event->times[TIME_STARTED];
        launch->end_time = has_more_boxes(work) ? NULL : &event->times[TIME_ENDED];
    }
    work->encoding = launch;
}

void encode_launch(struct scheduler *scheduler, cl_event event)
{
    struct work *work = event->work;

    if (!work->encoding) {
        make_plan(scheduler, event);
        if (work->is_left_out) {
            pass_through(scheduler, event);
            return;
        }
        take_box(event);
    }
    while (encode_box(scheduler, event, work->encoding)) {
        if (!has_more_boxes(work)) {
            attach(scheduler, event, scheduler->open_batch);
            return;
        }
        take_box(event);
    }
}

static void pass_on_times(cl_event event)
{
    const struct work *work = event->work;

    if (!work || work->is_left_out || event->failure || !is_timed(event))
        return;
    if (work->plan)
        share_time_of_plan(event);
    else if (work->note_times)
        work->note_times(launch_of(event), event->times[TIME_STARTED], event->times[TIME_ENDED]);
}

static void end_attached_commands(struct scheduler *scheduler, struct inflight_batch *inflight)
{
    uint64_t now = scheduler->stream.last_time;

    if (!scheduler->failure) {
        batch_deliver_stamps(inflight->batch);
        for (unsigned i = 0; i < inflight->sample_count; i++)
            cost_learn(&inflight->samples[i]);
    }
    while (!TAILQ_EMPTY(&inflight->events)) {
        cl_event event = TAILQ_FIRST(&inflight->events);

        if (!scheduler->failure)
            pass_on_times(event);

        /* A command that only waited has no stamps: it ended with the latest launch before it. */
        if (!event->times[TIME_ENDED])
            event->times[TIME_ENDED] = MAX(now, event->times[TIME_SUBMITTED]);
        now = MAX(now, event->times[TIME_ENDED]);
        TAILQ_REMOVE(&inflight->events, event, stage_link);
        end_event(scheduler, event, scheduler->failure);
    }
}

/* The launch that has the printf buffer, if it ends with this batch. */
static cl_event printing_launch_of(const struct scheduler *scheduler, const struct inflight_batch *inflight)
{
    cl_event printing = scheduler->printing;

    if (printing && printing->is_in_batch && printing->batch_serial == inflight->batch->serial)
        return printing;
    return NULL;
}

/* Sleeps until the oldest batch is over, and ends its commands. */
void retire_oldest_batch(struct scheduler *scheduler)
{
    struct inflight_batch *inflight = TAILQ_FIRST(&scheduler->batches);
    cl_event printing = printing_launch_of(scheduler, inflight);
    bool is_intact = !scheduler->failure;

    scheduler->is_retiring = true;
    pthread_mutex_unlock(&scheduler->lock);
    int error = batch_wait(inflight->batch);
    enum context_loss loss = LOSS_NONE;
    if (error && is_intact)
        loss = report_loss(scheduler->context, inflight->batch, launch_of(inflight->first_launch), error);
    else if (printing && is_intact)
        printing->work->run(printing->work);
    pthread_mutex_lock(&scheduler->lock);
    scheduler->is_retiring = false;

    if (error)
        scheduler->failure = CL_OUT_OF_RESOURCES;
    if (loss)
        scheduler->loss = loss;
    end_attached_commands(scheduler, inflight);
    TAILQ_REMOVE(&scheduler->batches, inflight, link);
    scheduler->batch_count--;
    if (!scheduler->batch_count)
        scheduler->costs.idle_count++;
    batch_free(inflight->batch);
    free(inflight);
    note_running_launch(scheduler);
    pthread_cond_broadcast(&scheduler->progress);
}
