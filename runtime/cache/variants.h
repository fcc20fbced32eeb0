/* What the driver has learned about one kernel of a binary: its variants, and the facts that gave none. */
#pragma once

#include "program/entries.h"

enum { MAX_CACHED_VARIANTS = 16, MAX_CACHED_REFUSALS = 32 };

struct variant_cache_key {
    uint64_t checksum, binary_size;
    uint32_t kernel, pci_id;
};

/* Each list has its oldest item first, which goes when there is no room. */
struct cached_variants {
    struct span variants[MAX_CACHED_VARIANTS]; /* Binaries. */
    uint64_t refusals[MAX_CACHED_REFUSALS];    /* Hashes. */
    uint32_t variant_count, refusal_count;
};

void cached_variants_add(struct cached_variants *cached, struct span binary);
void cached_variants_add_refusal(struct cached_variants *cached, uint64_t hash);

/* Returns the memory on the heap that `found` points into. A miss gives NULL, and empty lists. */
void *variant_cache_find(struct variant_cache_key key, struct cached_variants *found);
void variant_cache_store(struct variant_cache_key key, const struct cached_variants *cached);
