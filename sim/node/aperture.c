/* Through the aperture the processor sees a tiled object as plain rows. Here that view is a copy. Whenever
 * the object is submitted, awaited, mapped or read, the two are merged: a byte of the view that differs from
 * what the last merge left has been written by the processor, and goes to the object. Any other comes from
 * it. */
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

static enum gen_tiling tiling_of(const struct gem_object *object)
{
    if (object->tiling == I915_TILING_NONE)
        return GEN_LINEAR;
    return object->tiling == I915_TILING_X ? GEN_TILED_X : GEN_TILED_Y;
}

void aperture_merge(const struct gem_object *object)
{
    if (!object->aperture)
        return;

    enum gen_tiling tiling = tiling_of(object);
    uint8_t *merged = object->aperture + object->size;
    unsigned run = tiling == GEN_LINEAR ? GEN_PAGE_BYTES : gen_tile_column_width(tiling);
    uint32_t stride = tiling == GEN_LINEAR ? run : object->stride;

    for (uint64_t row = 0, at = 0; at < object->size; row++) {
        for (uint32_t x = 0; x < stride && at < object->size; x += run, at += run) {
            uint64_t offset = gen_tiled_offset(tiling, stride, x, row);

            if (offset < object->size)
                merge_run(object->data + offset, object->aperture + at, merged + at, run);
        }
    }
}

uint8_t *aperture_open(struct gem_object *object)
{
    if (!object->aperture)
        object->aperture = gem_allocate_pages(2 * object->size);
    aperture_merge(object);
    return object->aperture;
}

void aperture_free(struct gem_object *object)
{
    if (object->aperture)
        munmap(object->aperture, 2 * object->size);
}
