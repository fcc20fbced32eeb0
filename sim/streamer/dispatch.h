/* Thread dispatch: from a walker command to threads on the EUs. */
#pragma once

#include "sim/streamer/hazards.h"
#include "sim/streamer/streamer.h"

/* A walker and its interface descriptor, checked. It does not change while the groups run. */
struct dispatch {
    const struct streamer_state *state;
    const struct memory *memory;
    struct hazards *hazards;

    const struct eu_kernel *kernel;
    uint64_t kernel_address;
    uint32_t first_group[3], group_count[3];
    uint64_t groups;

    unsigned threads, threads_per_row; /* Of a group. */
    uint32_t lanes, right_lanes, bottom_lanes;
    const uint8_t *payload; /* The cross-thread bytes, then those of each thread. */
    unsigned cross_thread_bytes, thread_bytes;
    bool is_from_curbe; /* Then the cross-thread registers come first in a thread, too. */

    uint32_t binding_table, samplers; /* Offsets in their heaps. */
    uint32_t local_memory_bytes, scratch_bytes;
    uint32_t initial_control;
    bool has_barrier, may_keep_denormals;
};

/* Fills in all but the first three members. */
void walker_read(struct dispatch *d, const uint32_t *walker);

/* Runs every group, on as many host threads as are worth starting. */
void dispatch_run(const struct dispatch *dispatch);

/* Runs one group, and returns how often its slowest thread went round a loop. Gives up beyond `limit`. */
uint64_t dispatch_count_iterations(const struct dispatch *dispatch, uint64_t group, uint64_t limit);
