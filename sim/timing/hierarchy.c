/* A line queues at every port on its way at once, and is done when the slowest is. */
#include "sim/timing/hierarchy.h"

enum { PAGE_LINES = 4096 / LINE_BYTES };

struct hierarchy hierarchy_new(struct arena *arena, bool has_local_memory)
{
    return (struct hierarchy){
        .arena = arena,
        .l3 = cache_new(arena, L3_SETS, has_local_memory ? L3_WAYS_BESIDE_LOCAL : L3_WAYS),
        .llc = cache_new(arena, LLC_SETS, LLC_WAYS),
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
    uint64_t done_at = port_take(&hierarchy->dram_port, now, DRAM_LINE);

    hierarchy->dram_lines++;
    if (done_at > passage->accepted_at + MISS_QUEUE_CLOCKS)
        passage->accepted_at = done_at - MISS_QUEUE_CLOCKS;
    return done_at;
}

static uint64_t cross_to_llc(struct hierarchy *hierarchy, uint64_t now)
{
    hierarchy->llc_lines++;
    return port_take(&hierarchy->llc_port, now, LLC_LINE);
}

static uint64_t fill(struct hierarchy *hierarchy, uint32_t number, uint64_t now, struct passage *passage)
{
    uint64_t ready_at = cross_to_llc(hierarchy, now) + LLC_LATENCY;
    struct cache_line *line;

    if (!cache_find(&hierarchy->llc, number, &line))
        line->ready_at = cross_to_dram(hierarchy, now, passage) + DRAM_LATENCY;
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
    uint64_t done_at = port_take(&hierarchy->l3_port, now, L3_LINE);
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
