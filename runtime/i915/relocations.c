/* On Gen7 all processes share one address space. i915 finds a place for each object of a batch, may move it
 * before the next, and rewrites the dwords that the objects' lists of relocations name.
 *
 * The driver never asks where an object is. A relocation starts with an impossible presumed address, so i915
 * writes it for the first batch, and notes in the list what it wrote. Later batches cost a comparison. */
#include "runtime/i915/relocations.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN_ADDRESS UINT64_MAX

static bool make_room(struct relocation_list *list)
{
    enum { MIN_CAPACITY = 64 };
    uint32_t capacity = MAX(2 * list->capacity, MIN_CAPACITY);
    void *items = reallocarray(list->items, capacity, sizeof(*list->items));

    if (!items)
        return false;
    list->items = items;
    list->capacity = capacity;
    return true;
}

bool bo_add_relocation(struct bo *holder, uint32_t offset, const struct bo *target)
{
    struct relocation_list *list = &holder->relocations;
    uint32_t delta;

    if (list->count == list->capacity && !make_room(list))
        return false;
    memcpy(&delta, holder->map + offset, sizeof(delta));
    list->items[list->count++] = (struct drm_i915_gem_relocation_entry){
        .target_handle = target->handle,
        .delta = delta,
        .offset = offset,
        .presumed_offset = UNKNOWN_ADDRESS,
        .read_domains = I915_GEM_DOMAIN_RENDER,
    };
    return true;
}

bool bo_write_pointer(struct bo *holder, uint32_t offset, struct location target)
{
    bool is_relocated = target.bo && holder->node->chip->needs_relocations;
    uint64_t pointer = is_relocated ? unrelocated_pointer(target.offset) : location_address(target);

    memcpy(holder->map + offset, &pointer, sizeof(pointer));
    return !is_relocated || bo_add_relocation(holder, offset, target.bo);
}
