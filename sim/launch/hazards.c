#include "sim/launch/hazards.h"

#include <stdlib.h>
#include <string.h>

#include "hw/commands.h"
#include "sim/host.h"

/* How far an object's new contents have come on their way to the sampler. */
enum freshness { FRESH, IN_DATA_CACHE, STALE_IN_SAMPLER };

struct object_history {
    enum freshness freshness;
    _Atomic uint64_t sampled_as_dwords,
        sampled_as_texels; /* Where such surfaces start, since the last invalidation. */
    uint8_t *writers;      /* For each byte, which of the overlapping walkers wrote it last. */
};

void hazards_begin(struct hazards *hazards, const struct memory *memory)
{
    *hazards = (struct hazards){memory, .objects = sim_alloc(memory->count * sizeof(*hazards->objects))};
}

static void forget_writers(struct hazards *hazards)
{
    for (size_t i = 0; hazards->walker && i < hazards->memory->count; i++) {
        free(hazards->objects[i].writers);
        hazards->objects[i].writers = NULL;
    }
    hazards->walker = 0;
}

void hazards_end(struct hazards *hazards)
{
    forget_writers(hazards);
    free(hazards->objects);
}

void hazards_start_walker(struct hazards *hazards, bool overlaps_next)
{
    if (hazards->walker == UINT8_MAX)
        forget_writers(hazards);
    if (!hazards->walker && overlaps_next)
        for (size_t i = 0; i < hazards->memory->count; i++)
            hazards->objects[i].writers = sim_alloc_sparse(hazards->memory->mappings[i].size);
    if (hazards->walker || overlaps_next)
        hazards->walker++;
    hazards->is_running = hazards->is_dirty = true;
}

/* An invalidation acts at once, without waiting for a stall in the same command. */
void hazards_pipe_control(struct hazards *hazards, uint32_t flags)
{
    bool stalls = flags & GEN_PIPE_CS_STALL, flushes = stalls && flags & GEN_PIPE_FLUSH_DATA;

    for (size_t i = 0; i < hazards->memory->count; i++) {
        enum freshness *freshness = &hazards->objects[i].freshness;

        if (*freshness == STALE_IN_SAMPLER && flags & GEN_PIPE_INVALIDATE_TEXTURES)
            *freshness = FRESH;
        else if (*freshness == IN_DATA_CACHE && flushes)
            *freshness = STALE_IN_SAMPLER;
        if (flags & GEN_PIPE_INVALIDATE_TEXTURES) {
            hazards->objects[i].sampled_as_dwords = 0;
            hazards->objects[i].sampled_as_texels = 0;
        }
    }
    if (stalls)
        forget_writers(hazards);
    hazards->is_running &= !stalls;
    hazards->is_dirty &= !flushes;
}

static struct object_history *history_of(const struct hazards *hazards, const struct mapping *mapping)
{
    return &hazards->objects[mapping - hazards->memory->mappings];
}

void hazards_write(struct hazards *hazards, const struct mapping *mapping, uint64_t address, unsigned size)
{
    memset(history_of(hazards, mapping)->writers + (address - mapping->address), hazards->walker, size);
}

bool hazards_may_read(const struct hazards *hazards, const struct mapping *mapping, uint64_t address,
                      unsigned size)
{
    const uint8_t *writers = history_of(hazards, mapping)->writers + (address - mapping->address);

    for (unsigned i = 0; i < size; i++)
        if (writers[i] && writers[i] != hazards->walker)
            return false;
    return true;
}

void hazards_surface_written(struct hazards *hazards, uint64_t address)
{
    const struct mapping *mapping = memory_find(hazards->memory, address);

    if (mapping)
        history_of(hazards, mapping)->freshness = IN_DATA_CACHE;
}

bool hazards_may_sample(const struct hazards *hazards, uint64_t address)
{
    const struct mapping *mapping = memory_find(hazards->memory, address);

    return !mapping || history_of(hazards, mapping)->freshness == FRESH;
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
