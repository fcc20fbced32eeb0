/* A page has one cell for each element of the smallest size that has been used in it. */
#include "sim/check/shadow.h"

#include <stdlib.h>

#include "sim/host.h"

enum { PAGE_BYTES = 1024, LARGEST_ELEMENT = 16 };

struct shadow_page {
    unsigned log2_element;
    struct cell cells[];
};

struct shadow shadow_new(uint64_t bytes)
{
    uint64_t count = bytes / PAGE_BYTES + 1;

    return (struct shadow){sim_alloc_sparse(count * sizeof(struct shadow_page *)), count};
}

void shadow_free(struct shadow *shadow)
{
    for (uint64_t i = 0; i < shadow->page_count; i++)
        free(shadow->pages[i]);
    free(shadow->pages);
    *shadow = (struct shadow){0};
}

static struct shadow_page *refined(struct shadow_page *old, unsigned log2_element)
{
    unsigned count = PAGE_BYTES >> log2_element;
    struct shadow_page *page = sim_alloc_sparse(sizeof(*page) + count * sizeof(struct cell));

    page->log2_element = log2_element;
    for (unsigned i = 0; old && i < count; i++)
        page->cells[i] = old->cells[i >> (old->log2_element - log2_element)];
    free(old);
    return page;
}

struct cell *shadow_at(struct shadow *shadow, uint64_t offset, uint32_t *bytes)
{
    struct shadow_page **page = &shadow->pages[offset / PAGE_BYTES];
    unsigned log2_element = __builtin_ctzll(offset | *bytes | LARGEST_ELEMENT);

    if (!*page || (*page)->log2_element > log2_element)
        *page = refined(*page, log2_element);
    *bytes = 1u << (*page)->log2_element;
    return &(*page)->cells[offset % PAGE_BYTES >> (*page)->log2_element];
}
