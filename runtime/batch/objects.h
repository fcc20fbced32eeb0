/* The objects of the batch that is being filled, as i915 takes them.
 *
 * Contexts share objects, so an object cannot note its own place in a list. But handles are small numbers,
 * and index a table of places. An entry counts only if the list has that handle there, so the table is never
 * cleared. */
#pragma once

#include "runtime/i915/bo.h"

/* It starts as zeros. */
struct object_list {
    struct drm_i915_gem_exec_object2 *items;
    uint32_t *places; /* By handle. */
    uint32_t count;
    uint32_t capacity; /* Of both. No handle is listed twice, so the list is never longer than the table. */
    uint64_t bytes;    /* Of all the objects. */
};

void object_list_free(struct object_list *list);

/* False when memory ran out. */
bool object_list_make_room(struct object_list *list, uint32_t handle);

static inline struct drm_i915_gem_exec_object2 list_entry(const struct bo *bo)
{
    if (bo->node->chip->needs_relocations)
        return (struct drm_i915_gem_exec_object2){
            .handle = bo->handle,
            .relocation_count = bo->relocations.count,
            .relocs_ptr = (uintptr_t)bo->relocations.items,
        };
    return (struct drm_i915_gem_exec_object2){
        .handle = bo->handle,
        .offset = bo->address,
        .flags = EXEC_OBJECT_PINNED | EXEC_OBJECT_SUPPORTS_48B_ADDRESS,
    };
}

static inline bool object_list_has(const struct object_list *list, const struct bo *bo)
{
    if (bo->handle >= list->capacity)
        return false;

    uint32_t place = list->places[bo->handle];
    return place < list->count && list->items[place].handle == bo->handle;
}

static inline bool object_list_add(struct object_list *list, const struct bo *bo, enum access access)
{
    if (!object_list_has(list, bo)) {
        if (bo->handle >= list->capacity && !object_list_make_room(list, bo->handle))
            return false;
        list->places[bo->handle] = list->count;
        list->items[list->count++] = list_entry(bo);
        list->bytes += bo->size;
    }
    if (access == ACCESS_WRITE)
        list->items[list->places[bo->handle]].flags |= EXEC_OBJECT_WRITE;
    return true;
}

static inline void object_list_clear(struct object_list *list)
{
    list->count = 0;
    list->bytes = 0;
}
