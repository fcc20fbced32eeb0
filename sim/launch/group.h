/* A running work-group. One host thread runs it. */
#pragma once

#include "hw/messages.h"
#include "sim/eu/kernel.h"
#include "sim/launch/dispatch.h"

/* All of memory is a surface too, several times over, so that each send tends to keep its own window. */
enum { FIRST_A64_INDEX = GEN_SURFACE_STATELESS + 1, A64_WINDOWS = 61 };

struct group {
    const struct dispatch *dispatch;
    uint32_t id[3];
    struct eu_thread **threads; /* Those that have started and not ended. */
    unsigned thread_count;
    unsigned barrier_id, barrier_arrivals;
    uint8_t *local_memory;
    struct checked_group *checks; /* NULL unless the kernel is checked. */

    /* Read when first used, by binding-table index. They hold for the whole dispatch. */
    struct surface *surfaces[FIRST_A64_INDEX + A64_WINDOWS];
};

/* The barrier as r0 names it. Where ids are wider, the further bits are set, so that too narrow a mask shows.
 */
static inline uint32_t group_barrier(const struct group *group)
{
    uint32_t further_bits =
        sim_options()->device->barrier_id_mask & INT32_MAX & ~gen_field_mask(GEN_R0_BARRIER_ID);

    return gen_pack(GEN_R0_BARRIER_ID, group->barrier_id) | further_bits;
}

/* As GEN_R0_LOCAL_OFFSET. It is the last place that there is, so that a kernel which ignores it shows. */
static inline unsigned group_local_offset(const struct group *group)
{
    uint32_t bytes = group->dispatch->local_memory_bytes;

    return bytes ? (sim_options()->device->local_memory_bytes - bytes) / GEN_PAGE_BYTES : 0;
}

void group_open_barrier(struct group *group);
