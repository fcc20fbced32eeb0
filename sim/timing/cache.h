/* The two things that the memory system is made of: caches, and ports that do one thing at a time. */
#pragma once

#include "hw/device.h"
#include "support/arena.h"

struct cache_line {
    uint32_t number; /* Zero when empty. */
    bool is_dirty;
    uint64_t ready_at;
};

struct cache {
    unsigned sets, ways; /* The sets are a power of two. */
    struct cache_line *lines;
};

struct cache cache_new(struct arena *arena, struct gen_cache_shape shape);
void cache_empty(struct cache *cache);

/* Returns whether the line was there. If not, it has now replaced the least recently used of its set. */
bool cache_find(struct cache *cache, uint32_t number, struct cache_line **line);

struct port {
    uint64_t free_at; /* In the units of GEN_PORT_CLOCK. */
};

/* Queues work, and returns the clock at which it is done. */
static inline uint64_t port_take(struct port *port, uint64_t now, unsigned work)
{
    port->free_at = MAX(port->free_at, now * GEN_PORT_CLOCK) + work;
    return port->free_at / GEN_PORT_CLOCK;
}
