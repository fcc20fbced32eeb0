/* A line queues at every port on its way at once, and is done when the slowest is. */
#include "sim/timing/hierarchy.h"

#include "hw/commands.h"

enum { PAGE_LINES = GEN_PAGE_BYTES / GEN_CACHE_LINE_BYTES };

struct hierarchy hierarchy_new(struct arena *arena, const struct gen_timing *timing, bool has_local_memory)
{
    return (struct hierarchy){
        .arena = arena,
        .timing = timing,
        .l3 = cache_new(arena, has_local_memory ? timing->caches.l3_beside_local : timing->caches.l3),
        .llc = cache_new(arena, timing->caches.llc),
    };
}

uint32_t hierarchy_line_number(struct hierarchy *hierarchy, uint64_t line)
{
    uintptr_t page = line / PAGE_LINES + 1;

    if (page != hierarchy->last_page) {
        uintptr_t number = (uintptr_t)map_get(&hierarchy->pages, (void *)page);

        if (!number) {
            number = hierarchy->pages.count + 1;
            map_set(hierarchy->arena, &hierarchy->pages, (void *)page, (void *)number);
        }
        hierarchy->last_page = page;
        hierarchy->last_page_number = number;
    }
    return hierarchy->last_page_number * PAGE_LINES + line % PAGE_LINES;
}

static uint64_t cross_to_dram(struct hierarchy *hierarchy, uint64_t now, struct passage *passage)
{
    uint64_t done_at = port_take(&hierarchy->dram_port, now, hierarchy->timing->line.dram);
    unsigned queue_clocks = hierarchy->timing->latency.miss_queue;

    hierarchy->dram_lines++;
    if (done_at > passage->accepted_at + queue_clocks)
        passage->accepted_at = done_at - queue_clocks;
    return done_at;
}

static uint64_t cross_to_llc(struct hierarchy *hierarchy, uint64_t now)
{
    hierarchy->llc_lines++;
    return port_take(&hierarchy->llc_port, now, hierarchy->timing->line.llc);
}

static uint64_t fill(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    uint64_t ready_at = cross_to_llc(hierarchy, now) + hierarchy->timing->latency.llc;
    struct cache_line *line;

    if (!cache_find(&hierarchy->llc, number, &line))
        line->ready_at = cross_to_dram(hierarchy, now, passage) + hierarchy->timing->latency.dram;
    return MAX(ready_at, line->ready_at);
}

/* A line pays for its way back when it becomes dirty, so that a short launch leaves no debt to the next. */
static void write_back(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    struct cache_line *line;

    cross_to_llc(hierarchy, now);
    cache_find(&hierarchy->llc, number, &line);
    if (!line->is_dirty)
        cross_to_dram(hierarchy, now, passage);
    line->is_dirty = true;
}

void hierarchy_access(struct hierarchy *hierarchy, uint32_t number, bool reads, bool writes, uint64_t now,
                      struct passage *passage)
{
    uint64_t done_at = port_take(&hierarchy->l3_port, now, hierarchy->timing->line.l3);
    struct cache_line *line;

    hierarchy->l3_lines++;
    if (!cache_find(&hierarchy->l3, number, &line) && reads)
        line->ready_at = fill(hierarchy, number, now, passage);
    if (writes && !line->is_dirty) {
        line->is_dirty = true;
        write_back(hierarchy, number, now, passage);
    }
    passage->done_at = MAX(passage->done_at, MAX(done_at, line->ready_at));
}
