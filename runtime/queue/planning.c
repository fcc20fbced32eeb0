/* The scheduler's side of planning.
 *
 * A launch that could lead a plan is held for a moment instead of being started, so that more can gather
 * behind it in its queue. Whatever shows that the application wants results ends the hold. When any launch
 * starts, those that wait only for it are offered to the planner with it. All the boxes of a plan are encoded
 * as the work of its first command. The others then have nothing left to do, and end in their order with the
 * same batch. Launches that are fused are offered as the one launch that stands for them. */
#include "program/fusion.h"
#include "runtime/base/log.h"
#include "runtime/plan/dead_fills.h"
#include "runtime/queue/fusable.h"
#include "runtime/queue/stages.h"

/* Programs create objects between the launches of a sequence, and large ones take that long. */
enum { HOLD_NS = 2 * MILLISECOND_NS };

/* Some build the consumer's program first. */
enum { CONSUMER_HOLD_NS = 250 * MILLISECOND_NS };

static bool may_join_plan(const struct _cl_event *event)
{
    const struct launch *launch = launch_of(event);

    return launch && (launch_may_lead_plan(launch) || event->work->fusable) && !event->fence_count &&
           !event->failure;
}

bool try_holding(struct scheduler *scheduler, cl_event event)
{
    if (!may_join_plan(event))
        return false;
    end_hold(scheduler);
    scheduler->held = event;
    return true;
}

/* Its launches are encoded at once, as they would have been: a flush is to find them in a batch. */
void end_hold(struct scheduler *scheduler)
{
    if (!scheduler->held)
        return;
    make_ready(scheduler, scheduler->held);
    scheduler->held = NULL;
    while (try_starting_launch(scheduler))
        continue;
}

void end_hold_unless_joined(struct scheduler *scheduler, cl_event newcomer)
{
    cl_event held = scheduler->held;
    cl_command_queue queue = newcomer->queue;

    if (held && (held->queue != queue || !may_join_plan(newcomer) ||
                 queue->command_count - held->number >= MAX_HELD_LAUNCHES))
        end_hold(scheduler);
}

void prolong_hold(struct scheduler *scheduler)
{
    cl_event latest = TAILQ_LAST(&scheduler->held->queue->commands, event_list);
    const struct fusable *fusable = latest->work ? latest->work->fusable : NULL;

    if (scheduler->context->planning == PLANNING_ALWAYS)
        scheduler->held_until = monotonic_ns() + NANOSECONDS_PER_SECOND;
    else if (fusable && fusable->awaits_consumer &&
             latest->number - scheduler->held->number < FUSION_MAX_LAUNCHES)
        scheduler->held_until = monotonic_ns() + CONSUMER_HOLD_NS;
    else
        scheduler->held_until = monotonic_ns() + HOLD_NS;
}

static bool waits_only_for(const struct _cl_event *waiter, const cl_event *events, unsigned count)
{
    unsigned edges = 0;

    for (unsigned i = 0; i < count; i++) {
        const struct dependency *edge;

        STAILQ_FOREACH(edge, &events[i]->waiters, link)
        {
            edges += edge->waiter == waiter;
        }
    }
    return edges && edges == waiter->unmet_dependencies;
}

static void log_plan(const struct plan *plan)
{
    struct text names = {0};

    for (unsigned i = 0; i < plan->stage_count; i++)
        text_printf(&names, " %s", plan->stages[i].launch->kernel->name);
    log_printf("in %ux%u tiles:%s", plan->tiles[INNER], plan->tiles[OUTER], text_string(&names));
    text_free(&names);
}

/* The fused launch that stands for some of these commands from the first on, or NULL. A queue out of order
 * may have run some of those that it was made for. */
static struct work *fused_work(const cl_event *events, unsigned count)
{
    const struct fusable *fusable = events[0]->work->fusable;

    if (!fusable || !fusable->fused || fusable->fused_count > count)
        return NULL;

    unsigned last = fusable->fused_count - 1;
    return events[last]->number == events[0]->number + last ? fusable->fused : NULL;
}

/* Returns the number of launches. `spans` gets the number of commands that each stands for. */
static unsigned list_launches(const cl_event *events, unsigned count, struct launch **launches,
                              unsigned *spans)
{
    struct work *works[MAX_PLANNED_LAUNCHES];
    unsigned launch_count = 0;

    for (unsigned i = 0; i < count; i++)
        works[i] = events[i]->work;
    for (unsigned i = 0; i < count; i += spans[launch_count++]) {
        const struct fusable *fusable = works[i]->fusable;

        /* The end of a full list would cut a chain short. */
        if (fusable && !fusable->was_examined && count == MAX_PLANNED_LAUNCHES && i >= count / 2)
            break;
        if (fusable && !fusable->was_examined)
            fusable->examine(works, i, count);

        const struct work *fused = fused_work(events + i, count - i);
        launches[launch_count] = fused ? fused->launch : works[i]->launch;
        spans[launch_count] = fused ? fusable->fused_count : 1;
    }
    return launch_count;
}

/* The commands of a fused launch get equal parts of its weight. */
static void count_in_commands(struct plan *plan, const unsigned *spans)
{
    float weights[MAX_PLANNED_LAUNCHES];

    memcpy(weights, plan->weights, sizeof(weights));
    plan->launch_count = 0;
    for (unsigned i = 0; i < plan->stage_count; i++) {
        plan->stages[i].command_count = spans[i];
        for (unsigned part = 0; part < spans[i]; part++)
            plan->weights[plan->launch_count++] = weights[i] / (float)spans[i];
    }
}

void make_plan(struct scheduler *scheduler, cl_event first)
{
    cl_event events[MAX_PLANNED_LAUNCHES] = {first};
    struct launch *launches[MAX_PLANNED_LAUNCHES] = {launch_of(first)};
    unsigned count = 1;

    if (!may_join_plan(first))
        return;
    for (cl_event next = TAILQ_NEXT(first, queue_link); next && count < MAX_PLANNED_LAUNCHES;
         next = TAILQ_NEXT(next, queue_link)) {
        if (!may_join_plan(next) || !waits_only_for(next, events, count))
            break;
        events[count] = next;
        launches[count++] = launch_of(next);
    }
    if (starts_with_dead_fill(launches, count)) {
        first->work->is_left_out = true;
        log_printf("a fill is left out, since it is wholly overwritten");
        if (first->work->note_times)
            first->work->note_times(launches[0], 0, 0);
        return;
    }

    /* A plan would do it. */
    for (unsigned i = 1; i < count; i++)
        if (starts_with_dead_fill(launches + i, count - i))
            count = i;

    unsigned spans[MAX_PLANNED_LAUNCHES] = {0}, launch_count = list_launches(events, count, launches, spans);
    struct plan *plan =
        plan_new(scheduler->stream.node, scheduler->context->planning, launches, launch_count);
    if (!plan && spans[0] > 1)
        plan = plan_of_one(launches[0]);
    if (plan)
        count_in_commands(plan, spans);
    first->work->plan = plan;
    for (unsigned i = 1; plan && i < plan->launch_count; i++) {
        events[i]->work->is_left_out = true;
        note_submitted(events[i]);
    }
    if (plan && plan->stage_count > 1 && is_logging())
        log_plan(plan);
}

void share_time_of_plan(cl_event first)
{
    const struct plan *plan = first->work->plan;
    uint64_t start = first->times[TIME_STARTED], end = first->times[TIME_ENDED], now = start;
    double total = 0, done = 0;
    cl_event event = first;

    /* No launch takes no time at all. */
    for (unsigned i = 0; i < plan->launch_count; i++)
        total += plan->weights[i] + 1;
    for (unsigned i = 0; i < plan->launch_count; i++, event = TAILQ_NEXT(event, queue_link)) {
        done += plan->weights[i] + 1;
        event->times[TIME_STARTED] = now;
        now = start + (uint64_t)((double)(end - start) * (done / total));
        event->times[TIME_ENDED] = now;
    }

    event = first;
    for (const struct stage *stage = plan->stages;
         first->work->note_times && stage < plan->stages + plan->stage_count; stage++) {
        start = event->times[TIME_STARTED];
        for (unsigned i = 0; i < stage->command_count; i++, event = TAILQ_NEXT(event, queue_link))
            end = event->times[TIME_ENDED];
        first->work->note_times(stage->launch, start, end);
    }
}
