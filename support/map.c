#include "support/map.h"

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *find(const struct map *map, const void *key)
{
    for (uint64_t slot = hash_mix(0, (uintptr_t)key);; slot++) {
        struct map_entry *entry = &map->entries[slot & (map->capacity - 1)];

        if (entry->key == key || !entry->key)
            return entry;
    }
}

static void grow(struct arena *arena, struct map *map)
{
    struct map old = *map;

    map->capacity = old.capacity ? old.capacity * 4 : 64;
    map->entries = arena_array(arena, struct map_entry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const struct map *map, const void *key)
{
    return map->count ? find(map, key)->value : NULL;
}

void map_set(struct arena *arena, struct map *map, const void *key, void *value)
{
    if (map->count * 2 >= map->capacity)
        grow(arena, map);

    struct map_entry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}
