/* Pointers in buffer objects, on chips where i915 places the objects itself. */
#pragma once

#include "runtime/i915/bo.h"

/* A pointer before i915 adds the address to its lower dword. The upper is one, since an object may be put at
 * address zero, and must not seem to be NULL. */
static inline uint64_t unrelocated_pointer(int64_t offset)
{
    return UINT64_C(1) << 32 | (uint32_t)offset;
}

/* Has i915 add the address of `target` to what the dword at `offset` holds now, for each batch that uses the
 * holder. Those must use the target too. False when memory ran out. */
bool bo_add_relocation(struct bo *holder, uint32_t offset, const struct bo *target);

/* Writes a pointer as kernels know it, on any chip. */
bool bo_write_pointer(struct bo *holder, uint32_t offset, struct location target);
