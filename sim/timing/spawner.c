/* Thread dispatch. A group with a barrier or local memory waits until one subslice has room for all of it;
 * the threads of any other go wherever a place is free. Groups of different walkers can share a subslice. */
#include <stdlib.h>

#include "sim/dispatcher/threads.h"
#include "sim/timing/chip.h"

struct timed_group {
    struct group group; /* First, so that a thread's pointer to it leads here. */
    struct timed_group *previous, *next_idle;
};

static bool keeps_groups_together(const struct dispatch *d)
{
    return d->has_barrier || d->local_memory_bytes;
}

static struct timed_group *new_group(struct chip *chip, struct timed_walker *walker)
{
    const struct dispatch *d = &walker->dispatch;
    struct timed_group *timed = arena_new(&chip->arena, struct timed_group);

    timed->group.dispatch = d;
    timed->group.threads = arena_array(&chip->arena, struct eu_thread *, d->threads);
    timed->group.local_memory = arena_alloc(&chip->arena, d->local_memory_bytes);
    timed->previous = walker->groups;
    return walker->groups = timed;
}

static bool has_room(const struct subslice *subslice, const struct dispatch *d)
{
    unsigned threads = keeps_groups_together(d) ? d->threads : 1;

    return subslice->free_threads >= threads && subslice->free_local_bytes >= d->local_memory_bytes &&
           (subslice->free_barriers || !d->has_barrier);
}

/* The one with most free threads, if it has room. */
static struct subslice *choose_subslice(const struct chip *chip, const struct dispatch *d)
{
    struct subslice *best = NULL;

    for (struct subslice *s = chip->subslices; s < chip->subslices + chip->subslice_count; s++)
        if (has_room(s, d) && (!best || s->free_threads > best->free_threads))
            best = s;
    return best;
}

/* Before the number of threads changes. An empty chip is waiting for the last walker. */
static void share_time(struct chip *chip, uint64_t now)
{
    double clocks = (double)now - (double)chip->shared_until;

    if (clocks <= 0)
        return;
    chip->shared_until = now;
    if (!chip->resident_threads) {
        chip->last_walker->share += clocks;
        return;
    }
    for (struct timed_walker *walker = chip->first_walker; walker; walker = walker->next)
        if (walker->resident_threads)
            walker->share += clocks * walker->resident_threads / chip->resident_threads;
}

static struct timed_thread *take_place(struct chip *chip, struct subslice *subslice)
{
    struct timed_eu *best = subslice->eus;

    for (struct timed_eu *eu = best; eu < subslice->eus + chip->device->eus_per_subslice; eu++)
        if (eu->resident_threads < best->resident_threads)
            best = eu;

    struct timed_thread *thread = best->threads;
    while (thread->is_resident)
        thread++;
    thread->is_resident = true;
    best->resident_threads++;
    subslice->free_threads--;
    chip->resident_threads++;
    return thread;
}

static struct eu_thread *start_thread(struct chip *chip, struct subslice *subslice, struct group *group,
                                      uint64_t now)
{
    struct timed_walker *walker = chip->last_walker;
    const struct dispatch *d = &walker->dispatch;
    struct timed_thread *thread = take_place(chip, subslice);
    unsigned registers = 1 + (d->thread_bytes + d->cross_thread_bytes) / GEN_GRF_BYTES;

    if (thread->walker != walker) {
        free(thread->state);
        thread->walker = walker;
        thread->state = threads_new(d, thread->eu->index * chip->device->threads_per_eu + thread->place);
        thread->state->accesses = &chip->accesses;
    }
    walker->resident_threads++;
    if (!walker->next_thread)
        threads_start_group(group, walker->next_group);
    threads_start(thread->state, group, walker->next_thread);
    if (++walker->next_thread == d->threads) {
        walker->next_thread = 0;
        walker->next_group++;
    }

    thread->state->rounding = GEN_ROUND_EVEN;
    eu_apply_control(thread->state);
    eu_suspend_rounding(thread->state);

    uint64_t dispatched_at =
        port_take(&subslice->dispatcher, now, registers * chip->timing.eu.payload_register * GEN_PORT_CLOCK);
    chip->dispatched_at = MAX(chip->dispatched_at, dispatched_at);
    thread->free_at = dispatched_at + chip->timing.latency.dispatch;
    walker->insts[0].stalls[STALL_DISPATCH] += thread->free_at - now;
    issue_wake(chip, thread);
    return thread->state;
}

static void start_group(struct chip *chip, struct subslice *subslice, uint64_t now)
{
    struct timed_walker *walker = chip->last_walker;
    const struct dispatch *d = &walker->dispatch;
    struct timed_group *timed = walker->idle_groups ? walker->idle_groups : new_group(chip, walker);
    struct group *group = &timed->group;

    walker->idle_groups = timed->next_idle;
    subslice->free_local_bytes -= d->local_memory_bytes;
    if (d->has_barrier) {
        group->barrier_id = __builtin_ctz(subslice->free_barriers);
        subslice->free_barriers &= ~(1u << group->barrier_id);
    }
    for (; group->thread_count < d->threads; group->thread_count++)
        group->threads[group->thread_count] = start_thread(chip, subslice, group, now);
}

void spawner_fill(struct chip *chip, uint64_t now)
{
    struct timed_walker *walker = chip->last_walker;
    bool is_together = keeps_groups_together(&walker->dispatch);
    struct subslice *subslice;

    if (now < walker->ready_at)
        return;
    share_time(chip, now);

    /* Threads that share nothing need their group only as they start, so one serves them all. */
    if (!is_together && !walker->groups)
        new_group(chip, walker);
    while (!walker_is_dispatched(walker) && (subslice = choose_subslice(chip, &walker->dispatch))) {
        if (is_together)
            start_group(chip, subslice, now);
        else
            start_thread(chip, subslice, &walker->groups->group, now);
    }
}

static void leave_group(struct subslice *subslice, const struct timed_thread *thread)
{
    struct timed_walker *walker = thread->walker;
    struct group *group = thread->state->group;
    struct timed_group *timed = (struct timed_group *)group;
    unsigned place = 0;

    while (group->threads[place] != thread->state)
        place++;
    group->threads[place] = group->threads[--group->thread_count];
    if (group->thread_count)
        return;
    timed->next_idle = walker->idle_groups;
    walker->idle_groups = timed;
    subslice->free_local_bytes += walker->dispatch.local_memory_bytes;
    if (walker->dispatch.has_barrier)
        subslice->free_barriers |= 1u << group->barrier_id;
}

void spawner_end_thread(struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    struct subslice *subslice = thread->eu->subslice;

    share_time(chip, now);
    chip->ended_at = MAX(chip->ended_at, MAX(thread->free_at, thread->writes_done_at));
    chip->resident_threads--;
    thread->walker->resident_threads--;
    thread->is_resident = false;
    thread->eu->resident_threads--;
    subslice->free_threads++;
    if (keeps_groups_together(&thread->walker->dispatch))
        leave_group(subslice, thread);
    spawner_fill(chip, now);
}

void spawner_close(struct chip *chip)
{
    for (const struct timed_walker *walker = chip->first_walker; walker; walker = walker->next) {
        for (struct timed_group *timed = walker->groups; timed; timed = timed->previous) {
            if (timed->group.thread_count)
                threads_check_progress(&timed->group);
            group_close_surfaces(&timed->group);
        }
    }
    for (unsigned slot = 0; slot < gen_device_threads(chip->device); slot++)
        free(chip_thread(chip, slot)->state);
}
