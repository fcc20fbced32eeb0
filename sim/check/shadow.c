#include "sim/check/shadow.h"

#include <stdlib.h>

#include "sim/host.h"

struct shadow shadow_new(uint64_t bytes)
{
    uint64_t count = bytes / SHADOW_PAGE_BYTES + 1;

    return (struct shadow){sim_alloc_sparse(count * sizeof(struct shadow_page *)), count};
}

void shadow_free(struct shadow *shadow)
{
    for (uint64_t i = 0; i < shadow->page_count; i++)
        free(shadow->pages[i]);
    free(shadow->pages);
    *shadow = (struct shadow){0};
}

struct shadow_page *shadow_refine(struct shadow_page *old, unsigned log2_element)
{
    unsigned count = SHADOW_PAGE_BYTES >> log2_element;
    struct shadow_page *page = sim_alloc_sparse(sizeof(*page) + count * sizeof(struct cell));

    page->log2_element = log2_element;
    for (unsigned i = 0; old && i < count; i++)
        page->cells[i] = old->cells[i >> (old->log2_element - log2_element)];
    free(old);
    return page;
}
