/* What the files that make buffer objects share. */
#pragma once

#include "runtime/i915/bo.h"
#include "runtime/i915/forks.h"

/* With one hold, and no handle, address or pages yet. NULL when memory ran out. */
struct bo *bo_new(const struct i915_node *node, enum bo_kind kind, enum bo_zone zone, uint64_t size);

/* Gives back whatever the object has. */
void bo_free(struct bo *bo);

static inline bool bo_is_inherited(const struct bo *bo)
{
    return bo->generation != fork_generation;
}

void bo_drop_import(struct bo *bo);
