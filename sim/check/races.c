/* Two accesses race if one writes, they are not both atomic, and nothing orders them.
 *
 * A barrier orders the work-items of its group or sub-group. Atomics order any two, as in a lock: the first
 * accesses the memory, passes a fence and does an atomic operation, which releases it; the second acquires it
 * with another. The epoch counts releases. Which object the atomics are on is not followed. */
#include "sim/check/state.h"

void note_atomic(const struct visit *v)
{
    struct progress *progress = &v->item->progress;

    if (progress->has_fenced) {
        v->launch->epoch++;
        v->launch->groups[progress->group - 1].released = progress->released = v->launch->epoch;
    }
    v->group->acquired = progress->acquired = v->launch->epoch;
}

static inline bool is_concurrent(const struct visit *v, const struct toucher *earlier,
                                 const struct toucher *now)
{
    if (earlier->group != now->group)
        return earlier->group && !(v->place.address & TAG_MASK) &&
               (earlier->epoch >= v->group->acquired ||
                earlier->epoch >= v->launch->groups[earlier->group - 1].released);
    return earlier->item != now->item && earlier->barriers == now->barriers &&
           (earlier->thread != now->thread || earlier->sub_group_barriers == now->sub_group_barriers) &&
           (earlier->epoch >= v->item->progress.acquired ||
            earlier->epoch >= v->group->items[earlier->item].progress.released);
}

static void report_race(const struct visit *v, const struct toucher *other)
{
    bool other_writes = kind_writes(v->launch->table->sites[other->site].kind);

    report_fault(
        v, FAULT_RACE,
        other_writes && kind_writes(v->kind) ? "data race between two writes"
                                             : "data race between a read and a write",
        &(struct deed){other_writes ? "wrote it" : "read it", other->group, other->item, other->site});
}

static inline void check_read(const struct visit *v, struct cell *cell, const struct toucher *now)
{
    if (is_concurrent(v, &cell->writer, now))
        report_race(v, &cell->writer);

    /* The first reader is kept for as long as a later write could race with it and not with this one. */
    if (is_concurrent(v, &cell->readers[0], now))
        cell->readers[1] = *now;
    else
        cell->readers[0] = *now;
}

/* Writes of one value do no harm to each other. */
static void check_write(const struct visit *v, struct cell *cell, const struct toucher *now)
{
    uint32_t value = v->item->event.value;
    bool is_harmless =
        now->is_atomic ? cell->writer.is_atomic : !cell->writer.is_atomic && cell->value == value;
    bool meets_writer = is_concurrent(v, &cell->writer, now);

    if (meets_writer && !is_harmless)
        report_race(v, &cell->writer);
    for (unsigned i = 0; i < ARRAY_SIZE(cell->readers); i++)
        if (is_concurrent(v, &cell->readers[i], now))
            report_race(v, &cell->readers[i]);

    /* The atomics of others must still meet a plain write, as they would a read. */
    if (now->is_atomic && !cell->writer.is_atomic && cell->writer.group)
        cell->readers[0] = cell->writer;
    if (!meets_writer || !is_harmless)
        cell->writer = *now;
    cell->value = value;
}

void check_sharing(const struct visit *v, struct shadow *shadow, uint64_t offset)
{
    const struct progress *progress = &v->item->progress;
    const struct toucher now = {
        .group = progress->group,
        .barriers = v->place.address & TAG_MASK ? progress->local_barriers : progress->global_barriers,
        .site = v->site,
        .epoch = v->launch->epoch,
        .sub_group_barriers = progress->sub_group_barriers,
        .item = v->item_index,
        .thread = v->thread_index,
        .is_atomic = kind_is_atomic(v->kind),
    };

    for (uint32_t done = 0, step; done < v->place.size; done += step) {
        step = v->place.size - done;

        struct cell *cell = shadow_at(shadow, offset + done, &step);
        if (kind_writes(v->kind))
            check_write(v, cell, &now);
        else
            check_read(v, cell, &now);
    }
}
