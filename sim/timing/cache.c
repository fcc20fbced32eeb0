#include "sim/timing/cache.h"

#include <string.h>

#include "support/map.h"

struct cache cache_new(struct arena *arena, struct gen_cache_shape shape)
{
    unsigned sets = shape.sets, ways = shape.ways;

    return (struct cache){sets, ways, arena_array(arena, struct cache_line, sets * ways)};
}

void cache_empty(struct cache *cache)
{
    memset(cache->lines, 0, sizeof(*cache->lines) * cache->sets * cache->ways);
}

bool cache_find(struct cache *cache, uint32_t number, struct cache_line **line)
{
    /* Consecutive lines fill the sets evenly, and lines a power of two apart do not share one. */
    uint64_t index = (number ^ hash_mix(0, number >> log2_floor(cache->sets))) & (cache->sets - 1);
    struct cache_line *set = cache->lines + index * cache->ways, moved = {.number = number};

    /* A set is kept in order of use. */
    *line = set;
    for (unsigned way = 0; way < cache->ways; way++) {
        SWAP(moved, set[way]);
        if (moved.number == number) {
            set[0] = moved;
            return true;
        }
    }
    return false;
}
