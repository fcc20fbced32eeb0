/* A hash table from addresses, or other non-zero words, to pointers, in an arena. Zero-initialise. */
#pragma once

#include "support/arena.h"

struct map {
    struct map_entry *entries;
    uint32_t count, capacity;
};

void *map_get(const struct map *map, const void *key); /* NULL when absent. */
void map_set(struct arena *arena, struct map *map, const void *key, void *value);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}
