/* Two views of an object that are not simply its bytes. Through the aperture the processor sees a tiled
 * object as plain rows. Through its caches, on a chip that does not share them, it sees what was there when
 * it last said that it would look.
 *
 * Each view is a copy, followed by a record of what the last merge left in it. In a merge, a byte that
 * differs from the record has been written by the processor, and goes to the object. Any other comes from the
 * object. */
#include <string.h>
#include <sys/mman.h>

#include "hw/formats.h"
#include "sim/node/node.h"

static void merge_run(uint8_t *memory, uint8_t *view, uint8_t *merged, unsigned size)
{
    if (memcmp(view, merged, size) == 0 && memcmp(memory, merged, size) == 0)
        return;
    for (unsigned i = 0; i < size; i++) {
        uint8_t written = view[i], found = memory[i];

        if (written != merged[i])
            memory[i] = merged[i] = written;
        else if (found != merged[i])
            view[i] = merged[i] = found;
    }
}

enum gen_tiling gem_tiling(const struct gem_object *object)
{
    if (object->tiling == I915_TILING_NONE)
        return GEN_LINEAR;
    return object->tiling == I915_TILING_X ? GEN_TILED_X : GEN_TILED_Y;
}

static void merge(const struct gem_object *object, uint8_t *view, enum gen_tiling tiling)
{
    uint8_t *merged = view + object->size;
    unsigned run = tiling == GEN_LINEAR ? GEN_CACHE_LINE_BYTES
                                        : MIN(gen_tile_column_width(tiling), GEN_CACHE_LINE_BYTES);
    uint32_t stride = tiling == GEN_LINEAR ? GEN_PAGE_BYTES : object->stride;

    for (uint64_t row = 0, at = 0; at < object->size; row++) {
        for (uint32_t x = 0; x < stride && at < object->size; x += run, at += run) {
            uint64_t offset = gen_tiled_offset(tiling, stride, x, row);

            if (sim_options()->swizzles_tiles)
                offset = gen_swizzled_offset(tiling, offset);
            if (offset < object->size)
                merge_run(object->data + offset, view + at, merged + at, run);
        }
    }
}

void aperture_merge(const struct gem_object *object)
{
    if (object->aperture)
        merge(object, object->aperture, gem_tiling(object));
}

uint8_t *aperture_open(struct gem_object *object)
{
    if (!object->aperture)
        object->aperture = gem_allocate_pages(2 * object->size);
    aperture_merge(object);
    return object->aperture;
}

void host_cache_merge(const struct gem_object *object)
{
    if (object->host_cache)
        merge(object, object->host_cache, GEN_LINEAR);
}

/* Shipped drivers flush the caches themselves, by instructions that cannot be seen from here. So only an
 * object that another driver has imported gets the copy. */
uint8_t *host_cache_open(struct gem_object *object, struct client client)
{
    if (sim_options()->device->has_llc || object->caching == I915_CACHING_CACHED ||
        client.number == object->creator || client.driver & DRIVER_SHIPPED)
        return object->data;
    if (!object->host_cache)
        object->host_cache = gem_allocate_pages(2 * object->size);
    return object->host_cache;
}

void views_free(struct gem_object *object)
{
    if (object->aperture)
        munmap(object->aperture, 2 * object->size);
    if (object->host_cache)
        munmap(object->host_cache, 2 * object->size);
}
