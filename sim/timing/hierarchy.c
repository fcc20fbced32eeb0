/* A line queues at every port on its way at once, and is done when the slowest is. */
#include "sim/timing/hierarchy.h"

#include <stdlib.h>

#include "sim/host.h"

enum { PAGE_LINES = GEN_PAGE_BYTES / GEN_CACHE_LINE_BYTES };

static struct cache new_l3(struct arena *arena, struct gen_cache_shape of_slice, unsigned slices)
{
    return cache_new(arena, (struct gen_cache_shape){.sets = of_slice.sets, .ways = of_slice.ways * slices});
}

struct hierarchy *hierarchy_new(const struct gen_device *device, jmp_buf *out_of_memory)
{
    const struct gen_caches *caches = &device->timing->caches;
    struct hierarchy *hierarchy = sim_alloc(sizeof(*hierarchy));
    struct arena *arena = &hierarchy->arena;

    arena->out_of_memory = out_of_memory;
    hierarchy->timing = device->timing;
    hierarchy->l3_line_time = device->timing->line.l3 / device->slices;
    hierarchy->whole_l3 = new_l3(arena, caches->l3, device->slices);
    hierarchy->l3_beside_local = new_l3(arena, caches->l3_beside_local, device->slices);
    hierarchy->tlb = cache_new(arena, caches->tlb);
    hierarchy->llc = cache_new(arena, caches->llc);
    return hierarchy;
}

void hierarchy_free(struct hierarchy *hierarchy)
{
    if (hierarchy)
        arena_free(&hierarchy->arena);
    free(hierarchy);
}

void hierarchy_resume(struct hierarchy *hierarchy, const struct dispatch *d, jmp_buf *out_of_memory)
{
    struct cache *l3 = d->l3_has_local_memory ? &hierarchy->l3_beside_local : &hierarchy->whole_l3;

    if (d->follows_flush || l3 != hierarchy->l3)
        cache_empty(l3);
    hierarchy->l3 = l3;
    hierarchy->arena.out_of_memory = out_of_memory;
    hierarchy->memory = d->memory;
    hierarchy->last_mapping = NULL;
    hierarchy->last_page = UINT64_MAX;
}

uint64_t hierarchy_drain(struct hierarchy *hierarchy, uint64_t now)
{
    now = port_take(&hierarchy->page_walker, now, 0);
    now = port_take(&hierarchy->dram_port, now, 0);
    hierarchy->drained_at = port_take(&hierarchy->llc_port, now, 0);
    return hierarchy->drained_at;
}

static uint32_t page_number(struct hierarchy *hierarchy, uint64_t address)
{
    if (!hierarchy->last_mapping || !mapping_holds(hierarchy->last_mapping, address, 1))
        hierarchy->last_mapping = memory_find(hierarchy->memory, address);

    const struct mapping *mapping = hierarchy->last_mapping;
    void *key = (void *)((uintptr_t)mapping->object << 32 | (address - mapping->address) / GEN_PAGE_BYTES);
    uintptr_t number = (uintptr_t)map_get(&hierarchy->pages, key);

    if (!number) {
        number = hierarchy->pages.count + 1;
        map_set(&hierarchy->arena, &hierarchy->pages, key, (void *)number);
    }
    return number;
}

uint32_t hierarchy_line_number(struct hierarchy *hierarchy, uint64_t address)
{
    if (address / GEN_PAGE_BYTES != hierarchy->last_page) {
        hierarchy->last_page = address / GEN_PAGE_BYTES;
        hierarchy->last_page_number = page_number(hierarchy, address);
    }
    return hierarchy->last_page_number * PAGE_LINES + address / GEN_CACHE_LINE_BYTES % PAGE_LINES;
}

/* Work that has to queue for too long holds up its sender. */
static uint64_t queue_at(const struct hierarchy *hierarchy, struct port *port, unsigned work, uint64_t now,
                         struct passage *passage)
{
    uint64_t done_at = port_take(port, now, work);
    unsigned queue_clocks = hierarchy->timing->latency.miss_queue;

    if (done_at > passage->accepted_at + queue_clocks)
        passage->accepted_at = done_at - queue_clocks;
    return done_at;
}

/* Returns when the line's page is known. The latency of a lone walk is part of that of DRAM. */
static uint64_t translate(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    uint32_t page = number / PAGE_LINES;
    unsigned work = hierarchy->timing->line.page_walk;
    struct cache_line *entry;

    if (!cache_find(&hierarchy->tlb, page, &entry)) {
        hierarchy->passed->page_walks++;
        entry->ready_at =
            queue_at(hierarchy, &hierarchy->page_walker, work, now, passage) - work / GEN_PORT_CLOCK;
    }
    return MAX(now, entry->ready_at);
}

static uint64_t cross_to_dram(struct hierarchy *hierarchy, uint64_t now, struct passage *passage)
{
    hierarchy->passed->dram_lines++;
    return queue_at(hierarchy, &hierarchy->dram_port, hierarchy->timing->line.dram, now, passage);
}

static uint64_t cross_to_llc(struct hierarchy *hierarchy, unsigned work, uint64_t now)
{
    hierarchy->passed->llc_lines++;
    return port_take(&hierarchy->llc_port, now, work);
}

/* Without a last-level cache, every line misses. */
static bool find_in_llc(struct hierarchy *hierarchy, uint32_t number, struct cache_line **line)
{
    return hierarchy->llc.ways && cache_find(&hierarchy->llc, number, line);
}

static uint64_t fill(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    const struct gen_timing *timing = hierarchy->timing;
    uint64_t translated_at = translate(hierarchy, number, now, passage);
    uint64_t crossed_at = cross_to_llc(hierarchy, timing->line.llc_read, now);
    struct cache_line uncached = {0}, *line = &uncached;

    if (!find_in_llc(hierarchy, number, &line)) {
        uint64_t read_at = cross_to_dram(hierarchy, now, passage);

        line->ready_at = MAX(translated_at, read_at) + timing->latency.dram;
    }
    return MAX(MAX(translated_at, crossed_at) + timing->latency.llc, line->ready_at);
}

/* A line pays for its way back when it becomes dirty, so that a short launch leaves no debt to the next. */
static void write_back(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    struct cache_line uncached = {0}, *line = &uncached;

    translate(hierarchy, number, now, passage);
    cross_to_llc(hierarchy, hierarchy->timing->line.llc_write, now);
    find_in_llc(hierarchy, number, &line);
    if (!line->is_dirty)
        cross_to_dram(hierarchy, now, passage);
    line->is_dirty = true;
}

void hierarchy_access(struct hierarchy *hierarchy, uint32_t number, bool reads, bool writes, uint64_t now,
                      struct passage *passage)
{
    uint64_t done_at = port_take(&hierarchy->l3_port, now, hierarchy->l3_line_time);
    struct cache_line *line;

    hierarchy->passed->l3_lines++;
    if (!cache_find(hierarchy->l3, number, &line) && reads)
        line->ready_at = fill(hierarchy, number, now, passage);
    if (writes && !line->is_dirty) {
        line->is_dirty = true;
        write_back(hierarchy, number, now, passage);
    }
    passage->done_at = MAX(passage->done_at, MAX(done_at, line->ready_at));
}
