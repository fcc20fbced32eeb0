/* Who last read and wrote each byte of some memory. */
#pragma once

#include "support/util.h"

struct toucher {
    uint32_t group;    /* Its number plus one; zero for nobody. */
    uint32_t barriers; /* How many the work-item had passed. */
    uint32_t site, epoch;
    uint16_t sub_group_barriers;
    uint8_t item, thread : 7, is_atomic : 1;
};

/* The readers are two different work-items, so that a writer has to meet one that is not itself. */
struct cell {
    struct toucher writer, readers[2];
    uint32_t value;
};

enum { SHADOW_PAGE_BYTES = 1024, SHADOW_LARGEST_ELEMENT = 16 };

/* It has one cell for each element of the smallest size that has been used in it. */
struct shadow_page {
    unsigned log2_element;
    struct cell cells[];
};

struct shadow {
    struct shadow_page **pages;
    uint64_t page_count;
};

struct shadow shadow_new(uint64_t bytes);
void shadow_free(struct shadow *shadow);

struct shadow_page *shadow_refine(struct shadow_page *old, unsigned log2_element); /* `old` may be NULL. */

/* The cell that starts at `offset`. It stands for `*bytes` bytes, at most as many as were asked for. */
static inline struct cell *shadow_at(struct shadow *shadow, uint64_t offset, uint32_t *bytes)
{
    struct shadow_page **page = &shadow->pages[offset / SHADOW_PAGE_BYTES];
    unsigned log2_element = __builtin_ctzll(offset | *bytes | SHADOW_LARGEST_ELEMENT);

    if (!*page || (*page)->log2_element > log2_element)
        *page = shadow_refine(*page, log2_element);
    *bytes = 1u << (*page)->log2_element;
    return &(*page)->cells[offset % SHADOW_PAGE_BYTES >> (*page)->log2_element];
}
