/* Pointers in buffer objects, on chips where i915 places the objects itself. */
#pragma once

#include "runtime/i915/bo.h"

/* The upper dword of every pointer but NULL, since i915 may put an object at address zero. */
#define RELOCATED_POINTER_TAG (UINT64_C(1) << 32)

/* Has i915 add the address of `target` to what the dword at `offset` holds now, for each batch that uses the
 * holder. Those must use the target too. False when memory ran out. */
bool bo_add_relocation(struct bo *holder, uint32_t offset, const struct bo *target);

/* Writes a pointer as kernels know it, on any chip. */
bool bo_write_pointer(struct bo *holder, uint32_t offset, struct location target);

/* Keeps a new object at one address, so that pointers to it last from batch to batch. A batch then fails if
 * i915 has evicted the object, and has pinned one of its own there. Does nothing on other chips. */
bool bo_fix_address(struct bo *bo);

/* How a batch lists the object. */
struct drm_i915_gem_exec_object2 bo_relocated_entry(const struct bo *bo);
