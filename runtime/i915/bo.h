/* Buffer objects: pages of this process that the GPU sees at a fixed address. Thread-safe. */
#pragma once

#include "runtime/i915/addresses.h"

struct bo {
    const struct i915_node *node; /* NULL in a zeroed one, which may be destroyed. */
    uint32_t handle;
    unsigned generation; /* Of the process that made it. */
    enum bo_zone zone;
    bool owns_pages;
    bool is_recycled; /* It holds what its last user left. Otherwise it starts as zeros. */
    uint8_t *map;
    uint64_t address, size;
    uint64_t listed_in; /* The serial number of the last batch that used it. */
};

bool bo_create(struct bo *bo, const struct i915_node *node, size_t size, enum bo_zone zone);

/* Takes in the whole pages around the application's memory. Fails if the GPU cannot write to them. */
bool bo_wrap(struct bo *bo, const struct i915_node *node, void *memory, size_t size);

/* Has Linux clear a large object page by page, as it is used; i915 pins the new pages for the next batch.
 * False if the object is unchanged. */
bool bo_discard_pages(const struct bo *bo);

/* The GPU must have finished with it. */
void bo_destroy(struct bo *bo);

/* Destroyed objects are kept for reuse, up to a limit. This gives them back to the system, and says if there
 * were any. */
bool bo_drop_spares(void);
