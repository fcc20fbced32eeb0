/* L3, the CPU's last-level cache and DRAM, which all subslices share. */
#pragma once

#include "sim/timing/cache.h"
#include "support/map.h"

struct hierarchy {
    struct arena *arena;
    const struct gen_timing *timing;
    struct map pages;
    uint64_t last_page, last_page_number;
    struct cache l3, llc;
    struct port l3_port, llc_port, dram_port;
    uint64_t l3_lines, llc_lines, dram_lines; /* That have passed through each port. */
};

/* How long the lines of a message take, apart from the latency of L3. Start both at the present. */
struct passage {
    uint64_t accepted_at; /* Until then the sender is held up by a full queue. */
    uint64_t done_at;
};

struct hierarchy hierarchy_new(struct arena *arena, const struct gen_timing *timing, bool has_local_memory);

/* Pages are numbered in the order of first use, so that no time depends on where a driver put a buffer. */
uint32_t hierarchy_line_number(struct hierarchy *hierarchy, uint64_t line);

/* Calls must come in order of time. */
void hierarchy_access(struct hierarchy *hierarchy, uint32_t number, bool reads, bool writes, uint64_t now,
                      struct passage *passage);
