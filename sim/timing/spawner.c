/* Thread dispatch. A group with a barrier or local memory waits until one subslice has room for all of it;
 * the threads of any other go wherever a place is free. */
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

static unsigned groups_per_subslice(const struct chip *chip)
{
    const struct dispatch *d = chip->dispatch;
    unsigned limit = d->local_memory_bytes ? chip->device->local_memory_bytes / d->local_memory_bytes : ~0u;

    return d->has_barrier ? MIN(limit, GEN_BARRIERS_PER_SUBSLICE) : limit;
}

static struct timed_group *new_group(struct chip *chip, unsigned barrier_id)
{
    const struct dispatch *d = chip->dispatch;
    struct timed_group *timed = arena_new(&chip->arena, struct timed_group);

    timed->group.dispatch = d;
    timed->group.threads = arena_array(&chip->arena, struct eu_thread *, d->threads);
    timed->group.barrier_id = barrier_id % GEN_BARRIERS_PER_SUBSLICE;
    timed->group.local_memory = arena_alloc(&chip->arena, d->local_memory_bytes);
    timed->previous = chip->groups;
    return chip->groups = timed;
}

/* The one with most free threads, if it has room. */
static struct subslice *choose_subslice(const struct chip *chip, unsigned threads)
{
    struct subslice *best = NULL;

    for (struct subslice *s = chip->subslices; s < chip->subslices + chip->subslice_count; s++)
        if (s->free_threads >= threads && s->resident_groups < groups_per_subslice(chip) &&
            (!best || s->free_threads > best->free_threads))
            best = s;
    return best;
}

static struct timed_thread *take_place(const struct chip *chip, struct subslice *subslice)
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
    return thread;
}

static struct eu_thread *start_thread(struct chip *chip, struct subslice *subslice, struct group *group,
                                      uint64_t now)
{
    const struct dispatch *d = chip->dispatch;
    struct timed_thread *thread = take_place(chip, subslice);
    unsigned registers = 1 + (d->thread_bytes + d->cross_thread_bytes) / GEN_GRF_BYTES;

    if (!thread->state) {
        thread->state = threads_new(d, thread->eu->index * chip->device->threads_per_eu + thread->place);
        thread->state->accesses = &chip->accesses;
    }
    if (!chip->next_thread)
        threads_start_group(group, chip->next_group);
    threads_start(thread->state, group, chip->next_thread);
    if (++chip->next_thread == d->threads) {
        chip->next_thread = 0;
        chip->next_group++;
    }

    thread->state->rounding = GEN_ROUND_EVEN;
    eu_apply_control(thread->state);
    eu_suspend_rounding(thread->state);

    thread->free_at =
        port_take(&subslice->dispatcher, now, registers * chip->timing.eu.payload_register * GEN_PORT_CLOCK) +
        chip->timing.latency.dispatch;
    chip->insts[0].stalls[STALL_DISPATCH] += thread->free_at - now;
    issue_wake(chip, thread);
    return thread->state;
}

static void start_group(struct chip *chip, struct subslice *subslice, uint64_t now)
{
    struct timed_group *timed = subslice->idle_groups;

    if (!timed)
        timed = new_group(chip, subslice->resident_groups);
    subslice->idle_groups = timed->next_idle;
    subslice->resident_groups++;

    struct group *group = &timed->group;
    for (; group->thread_count < chip->dispatch->threads; group->thread_count++)
        group->threads[group->thread_count] = start_thread(chip, subslice, group, now);
}

void spawner_fill(struct chip *chip, uint64_t now)
{
    const struct dispatch *d = chip->dispatch;
    bool is_together = keeps_groups_together(d);
    struct subslice *subslice;

    /* Threads that share nothing need their group only as they start, so one serves them all. */
    if (!is_together && !chip->groups)
        new_group(chip, 0);
    while (chip->next_group < d->groups && (subslice = choose_subslice(chip, is_together ? d->threads : 1))) {
        if (is_together)
            start_group(chip, subslice, now);
        else
            start_thread(chip, subslice, &chip->groups->group, now);
    }
}

static void leave_group(struct subslice *subslice, struct eu_thread *state)
{
    struct group *group = state->group;
    struct timed_group *timed = (struct timed_group *)group;
    unsigned place = 0;

    while (group->threads[place] != state)
        place++;
    group->threads[place] = group->threads[--group->thread_count];
    if (group->thread_count)
        return;
    timed->next_idle = subslice->idle_groups;
    subslice->idle_groups = timed;
    subslice->resident_groups--;
}

void spawner_end_thread(struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    struct subslice *subslice = thread->eu->subslice;

    chip->ended_at = MAX(chip->ended_at, MAX(thread->free_at, thread->writes_done_at));
    thread->is_resident = false;
    thread->eu->resident_threads--;
    subslice->free_threads++;
    if (keeps_groups_together(chip->dispatch))
        leave_group(subslice, thread->state);
    spawner_fill(chip, now);
}

void spawner_close(struct chip *chip)
{
    for (struct timed_group *timed = chip->groups; timed; timed = timed->previous) {
        if (timed->group.thread_count)
            threads_check_progress(&timed->group);
        group_close_surfaces(&timed->group);
    }
    for (unsigned slot = 0; slot < gen_device_threads(chip->device); slot++)
        free(chip_thread(chip, slot)->state);
}
