/* L3, the TLB, the CPU's last-level cache and DRAM, which all subslices share. They last from launch to
 * launch. */
#pragma once

#include "sim/launch/dispatch.h"
#include "sim/timing/cache.h"
#include "support/map.h"

/* Through each port. */
struct passed {
    uint64_t l3_lines, page_walks, llc_lines, dram_lines;
};

struct hierarchy {
    struct arena arena;
    const struct gen_timing *timing;
    unsigned l3_line_time;

    struct map pages; /* From an object's page to its number. */
    const struct memory *memory;
    const struct mapping *last_mapping;
    uint64_t last_page;
    uint32_t last_page_number;

    struct cache whole_l3, l3_beside_local, *l3;
    struct cache tlb, llc;
    struct port l3_port, page_walker, llc_port, dram_port;
    uint64_t drained_at;

    struct passed *passed; /* Where to count. */
};

/* How long the lines of a message take, apart from the latency of L3. Start both at the present. */
struct passage {
    uint64_t accepted_at; /* Until then the sender is held up by a full queue. */
    uint64_t done_at;
};

struct hierarchy *hierarchy_new(const struct gen_device *device, jmp_buf *out_of_memory);
void hierarchy_free(struct hierarchy *hierarchy); /* It may be NULL. */

/* For the first walker after a stall. */
void hierarchy_resume(struct hierarchy *hierarchy, const struct dispatch *d, jmp_buf *out_of_memory);

/* At a stall. Returns when all writes are done. */
uint64_t hierarchy_drain(struct hierarchy *hierarchy, uint64_t now);

/* For a mapped address. The pages of objects are numbered in the order of first use, so that no time depends
 * on where a driver put a buffer. */
uint32_t hierarchy_line_number(struct hierarchy *hierarchy, uint64_t address);

/* Calls must come in order of time. */
void hierarchy_access(struct hierarchy *hierarchy, uint32_t number, bool reads, bool writes, uint64_t now,
                      struct passage *passage);
