/* ffmpeg makes new images for every frame, from a small pool of surfaces. If the last image took its buffer
 * object with it, i915 would build and tear down the page tables of each surface for each frame. So a context
 * holds on to the objects of the surfaces that it has seen lately.
 *
 * Nothing is looked up here: libva does not say when a surface is destroyed, and gives its id to the next.
 * Each image exports its surface afresh, and importing that finds the object that is held. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>
#include <va/va.h>

#include "runtime/i915/bo.h"

struct import_cache {
    pthread_mutex_t lock;
    TAILQ_HEAD(, cached_import) imports; /* The least recently used is first. */
    uint64_t use_count;
    uint64_t bytes, max_bytes;
};

void import_cache_init(struct import_cache *cache, uint64_t device_memory_bytes);

/* `object` tells the dma-bufs of one surface apart. */
void import_cache_note_use(struct import_cache *cache, VASurfaceID surface, unsigned object, struct bo *bo);
void import_cache_clear(struct import_cache *cache);
