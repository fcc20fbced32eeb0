/* Each byte of an object remembers the number of the launch that last wrote it, and of one that has read it.
 * The batch's progress says whether those launches may still be running, and whether the sampler can see
 * their writes, so nothing needs clearing at a stall.
 *
 * Two running launches conflict if one writes a byte that the other touches, whichever comes first here. A
 * launch that samples a byte conflicts with any other whose write to it is not yet visible.
 *
 * Code may load bytes that it then drops, and those may well change meanwhile. So where the driver has stated
 * its ranges, a read outside them is no conflict, but gives poison. A write outside them is a fault.
 *
 * Watching every access is slow, so the streamer looks ahead. A walker that runs alone leaves no record of
 * its reads, and none of its writes if they are visible before the next walker starts. */
#include "sim/launch/hazards.h"

#include <stdlib.h>

#include "hw/commands.h"
#include "sim/host.h"

/* Later launches of a batch are not watched. A reader's mark has the further bit if several are running. */
enum { LAST_WATCHED = INT16_MAX, SEVERAL = LAST_WATCHED + 1 };

typedef _Atomic(uint16_t *) marks; /* One for each byte. NULL until the first is set. */

struct object_history {
    marks writers, readers;
    _Atomic uint64_t sampled_as_dwords,
        sampled_as_texels; /* Where such surfaces start, since the last invalidation. */
};

/* An invalidation acts at once, without waiting for a stall in the same command. */
void progress_pipe_control(struct batch_progress *progress, uint32_t flags)
{
    if (flags & GEN_PIPE_INVALIDATE_TEXTURES)
        progress->visible = progress->flushed;
    if (!(flags & GEN_PIPE_CS_STALL))
        return;
    progress->ended = progress->started;
    if (flags & GEN_PIPE_FLUSH_DATA)
        progress->flushed = progress->started;
}

void hazards_begin(struct hazards *hazards, const struct memory *memory)
{
    *hazards = (struct hazards){memory, .objects = sim_alloc(memory->count * sizeof(*hazards->objects))};
}

void hazards_end(struct hazards *hazards)
{
    for (size_t i = 0; i < hazards->memory->count; i++) {
        free(hazards->objects[i].writers);
        free(hazards->objects[i].readers);
    }
    free(hazards->objects);
    free(hazards->running);
}

void hazards_pipe_control(struct hazards *hazards, uint32_t flags)
{
    progress_pipe_control(&hazards->progress, flags);
    if (!(flags & GEN_PIPE_INVALIDATE_TEXTURES))
        return;
    for (size_t i = 0; i < hazards->memory->count; i++) {
        hazards->objects[i].sampled_as_dwords = 0;
        hazards->objects[i].sampled_as_texels = 0;
    }
}

static uint32_t number_launch(struct hazards *hazards, uint64_t identity)
{
    struct batch_progress *progress = &hazards->progress;
    uint32_t count = progress->started - progress->ended;

    for (uint32_t i = 0; identity && i < count; i++)
        if (hazards->running[i] == identity)
            return progress->ended + 1 + i;
    hazards->running = sim_realloc(hazards->running, (count + 1) * sizeof(*hazards->running));
    hazards->running[count] = identity;
    return ++progress->started;
}

struct watch hazards_start_walker(struct hazards *hazards, uint64_t identity)
{
    bool overlaps_last = hazards->progress.ended < hazards->progress.started;

    return (struct watch){hazards, number_launch(hazards, identity), .overlaps_last = overlaps_last};
}

void watch_foresee(struct watch *watch, const struct batch_progress *progress)
{
    watch->overlaps_next = progress->ended < watch->launch;
    watch->leaves_stale_texels = progress->visible < watch->launch;
}

static struct object_history *history_of(const struct hazards *hazards, const struct mapping *mapping)
{
    return &hazards->objects[mapping - hazards->memory->mappings];
}

static bool overlaps(const struct watch *watch)
{
    return watch->overlaps_last || watch->overlaps_next;
}

bool watch_needs(const struct watch *watch, const struct mapping *mapping, unsigned uses)
{
    const struct hazards *hazards = watch->hazards;
    bool may_be_stale =
        history_of(hazards, mapping)->writers && hazards->progress.visible + 1 < watch->launch;

    if (watch->launch > LAST_WATCHED)
        return false;
    if (watch->statement && sim_options()->checks_ranges)
        return true;
    return overlaps(watch) || (uses >> ACCESS_WRITE & 1 && watch->leaves_stale_texels) ||
           (uses >> ACCESS_SAMPLE & 1 && may_be_stale);
}

/* Several host threads may run the walker. */
static uint16_t *marks_to_set(marks *place, const struct mapping *mapping)
{
    uint16_t *none = NULL;

    if (!*place) {
        uint16_t *fresh = sim_alloc_sparse(mapping->size * sizeof(*fresh));

        if (!atomic_compare_exchange_strong(place, &none, fresh))
            free(fresh);
    }
    return *place;
}

/* Whether any of the bytes has the mark of another launch that is later than `settled`. */
static bool has_other_mark(const struct watch *watch, const uint16_t *all, uint64_t offset, unsigned size,
                           uint32_t settled)
{
    bool is_found = false;

    if (!all)
        return false;
    for (const uint16_t *mark = all + offset; mark < all + offset + size; mark++)
        is_found |= (*mark & LAST_WATCHED) > settled && *mark != watch->launch;
    return is_found;
}

static void mark_read(const struct watch *watch, uint16_t *first, unsigned size)
{
    for (uint16_t *mark = first; mark < first + size; mark++) {
        bool is_running = (*mark & LAST_WATCHED) > watch->hazards->progress.ended;

        *mark = is_running && *mark != watch->launch ? watch->launch | SEVERAL : watch->launch;
    }
}

static void mark_written(const struct watch *watch, uint16_t *first, unsigned size)
{
    for (uint16_t *mark = first; mark < first + size; mark++)
        *mark = watch->launch;
}

/* Returns the conflict, or NULL. */
static const char *note_access(const struct watch *watch, enum access access, const struct mapping *mapping,
                               uint64_t offset, unsigned size)
{
    const struct batch_progress *progress = &watch->hazards->progress;
    struct object_history *history = history_of(watch->hazards, mapping);

    if (has_other_mark(watch, history->writers, offset, size, progress->ended))
        return "is written by another walker, with no stall between the two";
    if (access == ACCESS_SAMPLE && has_other_mark(watch, history->writers, offset, size, progress->visible))
        return "was written earlier in the batch: to sample it needs a flush of the data cache, then an "
               "invalidation of textures";
    if (access == ACCESS_WRITE && has_other_mark(watch, history->readers, offset, size, progress->ended))
        return "is read by another walker, with no stall between the two";

    if (access == ACCESS_WRITE)
        mark_written(watch, marks_to_set(&history->writers, mapping) + offset, size);
    else if (overlaps(watch))
        mark_read(watch, marks_to_set(&history->readers, mapping) + offset, size);
    return NULL;
}

/* A message holds only a few pointers at a time. */
static uint8_t *new_poison(void)
{
    static _Thread_local uint32_t ring[16][MAX_JUDGED_BYTES / sizeof(uint32_t)];
    static _Thread_local unsigned count;
    uint32_t *poison = ring[count++ % ARRAY_SIZE(ring)];

    sim_poison(poison, MAX_JUDGED_BYTES);
    return (uint8_t *)poison;
}

uint8_t *watch_access(const struct watch *watch, enum access access, const struct mapping *mapping,
                      uint64_t address, unsigned size, const char **complaint)
{
    uint64_t offset = address - mapping->address;
    uint8_t *bytes = mapping->data + offset;
    bool is_judged = watch->statement && size <= MAX_JUDGED_BYTES;
    uint32_t excess = is_judged ? statement_excess(watch->statement, bytes, size, access == ACCESS_WRITE) : 0;

    if (!excess) {
        *complaint = note_access(watch, access, mapping, offset, size);
        return *complaint ? NULL : bytes;
    }
    if (access == ACCESS_WRITE) {
        *complaint = "is written, but outside the ranges that the driver has stated";
        return NULL;
    }

    uint8_t *copy = new_poison();
    for (unsigned i = 0; i < size; i++) {
        if (excess >> i & 1)
            continue;
        *complaint = note_access(watch, access, mapping, offset + i, 1);
        if (*complaint)
            return NULL;
        copy[i] = bytes[i];
    }
    return copy;
}

bool hazards_keep_one_view(struct hazards *hazards, uint64_t address, bool is_dwords)
{
    const struct mapping *mapping = memory_find(hazards->memory, address);

    if (!mapping)
        return true;

    struct object_history *history = history_of(hazards, mapping);
    if (is_dwords)
        history->sampled_as_dwords = address;
    else
        history->sampled_as_texels = address;
    return history->sampled_as_dwords != history->sampled_as_texels;
}
