/* Who last read and wrote each byte of some memory. */
#pragma once

#include "support/util.h"

struct toucher {
    uint32_t group;            /* Its number plus one; zero for nobody. */
    uint32_t barriers, fences; /* How many the work-item had passed. */
    uint32_t site, value;
    uint8_t item, thread;
    bool is_atomic;
};

/* The readers are two different work-items, so that a writer has to meet one that is not itself. */
struct cell {
    struct toucher writer, readers[2];
};

struct shadow {
    struct shadow_page **pages;
    uint64_t page_count;
};

struct shadow shadow_new(uint64_t bytes);
void shadow_free(struct shadow *shadow);

/* The cell that starts at `offset`. It stands for `*bytes` bytes, which is at most as many as were asked for.
 */
struct cell *shadow_at(struct shadow *shadow, uint64_t offset, uint32_t *bytes);
