/* GPU addresses. All contexts of the process use the same ones. Thread-safe. */
#pragma once

#include "runtime/i915/node.h"

/* No zone is in the first 4 GiB, so a NULL or truncated pointer reaches no object. */
enum bo_zone {
    BO_ZONE_CODE, /* A kernel's start is a 32-bit offset from one base. */
    BO_ZONE_DATA,
    BO_ZONE_PRIVATE, /* The same, for memory that the application never sees. */
    BO_ZONE_SHARED,  /* The address is that of the pages in this process. */
    BO_ZONE_COUNT,
};

#define BO_CODE_BASE (UINT64_C(1) << 32)

/* The ranges end here. Linux maps memory far above it, yet below the addresses that i915 wants sign-extended.
 */
#define ADDRESS_RANGES_END (UINT64_C(1) << 44)

/* Returns 0 when the zone is full. A range is aligned to its size, so that i915 can use large pages for it.
 */
uint64_t address_take(const struct i915_node *node, uint64_t size, enum bo_zone zone);
void address_return(uint64_t address, uint64_t size);
