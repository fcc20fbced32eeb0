/* Here walkers run one by one, on coherent memory. On the hardware they overlap unless a stall parts them,
 * and the sampler has a cache of its own. This finds the batches that would go wrong there. */
#pragma once

#include "sim/memory.h"

/* It begins anew with each batch, since the kernel stalls, flushes and invalidates between batches. */
struct hazards {
    const struct memory *memory;
    struct object_history *objects; /* One for each mapping. */
    bool is_running;                /* A walker has started since the last stall. */
    bool is_dirty;                  /* Or since the last flush of the data cache. */
    uint8_t walker;                 /* Numbers the walkers that overlap, from 1. Zero if this one is alone. */
};

void hazards_begin(struct hazards *hazards, const struct memory *memory);
void hazards_end(struct hazards *hazards);
void hazards_start_walker(struct hazards *hazards, bool overlaps_next);
void hazards_pipe_control(struct hazards *hazards, uint32_t flags);

/* Only while walkers overlap. A read is safe unless an earlier one of them wrote those bytes. */
void hazards_write(struct hazards *hazards, const struct mapping *mapping, uint64_t address, unsigned size);
bool hazards_may_read(const struct hazards *hazards, const struct mapping *mapping, uint64_t address,
                      unsigned size);

/* For the object that holds the address. The first is for when a walker has ended. */
void hazards_surface_written(struct hazards *hazards, uint64_t address);
bool hazards_may_sample(const struct hazards *hazards, uint64_t address);

/* The sampler's cache mixes up two formats at one address. A program may ask for that with two images, so
 * this notes a sampled surface, and is false only if a buffer of dwords and another format have met. */
bool hazards_keep_one_view(struct hazards *hazards, uint64_t address, bool is_dwords);
