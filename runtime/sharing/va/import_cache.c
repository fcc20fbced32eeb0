#include "runtime/sharing/va/import_cache.h"

#include <stdlib.h>

/* A surface that has been destroyed keeps its memory until one of these limits is reached. */
enum { MAX_IDLE_USES = 512, MAX_BYTES = 1 << 30, DEVICE_MEMORY_DIVISOR = 8 };

struct cached_import {
    TAILQ_ENTRY(cached_import) link;
    VASurfaceID surface;
    unsigned object;
    struct bo *bo;
    uint64_t last_use;
};

void import_cache_init(struct import_cache *cache, uint64_t device_memory_bytes)
{
    *cache = (struct import_cache){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .imports = TAILQ_HEAD_INITIALIZER(cache->imports),
        .max_bytes = MIN(MAX_BYTES, device_memory_bytes / DEVICE_MEMORY_DIVISOR),
    };
}

static void evict(struct import_cache *cache, struct cached_import *import)
{
    TAILQ_REMOVE(&cache->imports, import, link);
    cache->bytes -= import->bo->size;
    bo_drop(import->bo);
    free(import);
}

static struct cached_import *find(const struct import_cache *cache, VASurfaceID surface, unsigned object)
{
    struct cached_import *import = TAILQ_FIRST(&cache->imports);

    while (import && (import->surface != surface || import->object != object))
        import = TAILQ_NEXT(import, link);
    return import;
}

static void add(struct import_cache *cache, VASurfaceID surface, unsigned object, struct bo *bo)
{
    struct cached_import *import = malloc(sizeof(*import));

    if (!import)
        return;
    *import = (struct cached_import){
        .surface = surface, .object = object, .bo = bo_hold(bo), .last_use = cache->use_count};
    TAILQ_INSERT_TAIL(&cache->imports, import, link);
    cache->bytes += bo->size;
}

static void trim(struct import_cache *cache)
{
    for (struct cached_import *oldest; (oldest = TAILQ_FIRST(&cache->imports));) {
        if (cache->bytes <= cache->max_bytes && cache->use_count - oldest->last_use < MAX_IDLE_USES)
            break;
        evict(cache, oldest);
    }
}

/* The caller holds the object, so evicting its entry does not close it. */
void import_cache_note_use(struct import_cache *cache, VASurfaceID surface, unsigned object, struct bo *bo)
{
    pthread_mutex_lock(&cache->lock);
    struct cached_import *earlier = find(cache, surface, object);

    if (earlier)
        evict(cache, earlier);
    cache->use_count++;
    add(cache, surface, object, bo);
    trim(cache);
    pthread_mutex_unlock(&cache->lock);
}

void import_cache_clear(struct import_cache *cache)
{
    for (struct cached_import *import = TAILQ_FIRST(&cache->imports), *next; import; import = next) {
        next = TAILQ_NEXT(import, link);
        evict(cache, import);
    }
}
