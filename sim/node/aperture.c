/* Through the aperture the processor sees a tiled object as plain rows. Here that view is a copy, which is
 * filled when the object enters the GTT domain and written back when it leaves. A driver that skips
 * SET_DOMAIN after the GPU has had the object sees stale bytes. */
#include <string.h>

#include "hw/formats.h"
#include "sim/node/node.h"

static void copy_rows(const struct gem_object *object, bool is_to_tiles)
{
    enum gen_tiling tiling = object->tiling == I915_TILING_X ? GEN_TILED_X : GEN_TILED_Y;
    unsigned run = gen_tile_column_width(tiling);

    for (uint64_t at = 0; at < object->size; at += run) {
        uint64_t tiled = gen_tiled_offset(tiling, object->stride, at % object->stride, at / object->stride);

        if (tiled >= object->size)
            continue;
        if (is_to_tiles)
            memcpy(object->data + tiled, object->untiled + at, run);
        else
            memcpy(object->untiled + at, object->data + tiled, run);
    }
}

uint8_t *aperture_open(struct gem_object *object)
{
    if (!object->untiled)
        object->untiled = gem_allocate_pages(object->size);
    if (object->untiled && object->tiling && !object->is_untiled_newer) {
        queue_wait(object->last_request, -1);
        copy_rows(object, false);
        object->is_untiled_newer = true;
    }
    return object->untiled;
}

void aperture_close(struct gem_object *object)
{
    if (object->is_untiled_newer)
        copy_rows(object, true);
    object->is_untiled_newer = false;
}
