/* Here memory is coherent, and walkers mostly run one by one. On the hardware they overlap unless a stall
 * parts them, and the sampler has a cache of its own. This finds the batches that would go wrong there. */
#pragma once

#include "sim/launch/statement.h"
#include "sim/memory.h"

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_SAMPLE };

/* Launches are numbered from 1 as they start, and anew after a stall. Each of these is the last that has come
 * so far. */
struct batch_progress {
    uint32_t started, ended;
    uint32_t flushed; /* Its writes have left the data cache. */
    uint32_t visible; /* And the sampler's cache was invalidated after that. */
};

void progress_pipe_control(struct batch_progress *progress, uint32_t flags);

/* It begins anew with each batch, since the kernel stalls, flushes and invalidates between batches. */
struct hazards {
    const struct memory *memory;
    struct object_history *objects; /* One for each mapping. */
    struct batch_progress progress;
    uint64_t *running; /* The identities of the launches since the last stall. */
};

/* What must be seen of one walker's accesses. */
struct watch {
    struct hazards *hazards;
    uint32_t launch;
    const struct statement *statement; /* Or NULL. */
    bool overlaps_last, overlaps_next;
    bool leaves_stale_texels; /* Another walker starts before its writes are visible to the sampler. */
};

void hazards_begin(struct hazards *hazards, const struct memory *memory);
void hazards_end(struct hazards *hazards);
void hazards_pipe_control(struct hazards *hazards, uint32_t flags);

/* Walkers with the same identity are pieces of one launch. Zero is like no other. */
struct watch hazards_start_walker(struct hazards *hazards, uint64_t identity);

/* If the batch has a further walker: how far the launches will have come when it starts. */
void watch_foresee(struct watch *watch, const struct batch_progress *progress);

/* Whether accesses to an object must go through watch_access. `uses` has a bit for each kind of them. */
bool watch_needs(const struct watch *watch, const struct mapping *mapping, unsigned uses);

/* Returns the bytes to use. If the access is wrong that is NULL, and `complaint` says why. */
uint8_t *watch_access(const struct watch *watch, enum access access, const struct mapping *mapping,
                      uint64_t address, unsigned size, const char **complaint);

/* The sampler's cache mixes up two formats at one address. A program may ask for that with two images, so
 * this notes a sampled surface, and is false only if a buffer of dwords and another format have met. */
bool hazards_keep_one_view(struct hazards *hazards, uint64_t address, bool is_dwords);
