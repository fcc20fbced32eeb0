/* The GPU addresses of a device. All contexts of the process use the same ones. Thread-safe. */
#pragma once

#include "hw/commands.h"

/* No zone starts at zero, so a NULL pointer reaches no object. */
enum bo_zone {
    BO_ZONE_CODE, /* A kernel's start is a 32-bit offset from the start of this one. */
    BO_ZONE_DATA,
    BO_ZONE_PRIVATE, /* The same, for memory that the application never sees. */
    BO_ZONE_SHARED,  /* The address is that of the pages in this process. */
    BO_ZONE_COUNT,
};

/* Free ranges of one size. */
struct range_stack {
    uint64_t *addresses;
    size_t count, capacity;
};

struct address_pool {
    uint64_t start, end;
    struct range_stack free[GEN_ADDRESS_BITS]; /* By the logarithm of their size. */
};

struct address_space {
    struct address_pool code, data; /* The second serves every zone but the first. */
    bool reaches_host_addresses;    /* Wherever Linux maps memory, above the pools. */
};

void address_space_init(struct address_space *space, uint64_t bytes);
void address_space_destroy(struct address_space *space);

/* Returns 0 when the zone is full. A range is aligned to its size, so that i915 can use large pages for it.
 */
uint64_t address_take(struct address_space *space, uint64_t size, enum bo_zone zone);

/* It does nothing for an address outside the pools. */
void address_return(struct address_space *space, uint64_t address, uint64_t size);
