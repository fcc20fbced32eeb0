/* What the command streamer hands to those that run a walker. */
#pragma once

#include "hw/commands.h"
#include "hw/walker_note.h"
#include "sim/launch/hazards.h"
#include "sim/launch/heap.h"

/* A walker and its interface descriptor, checked. It does not change while the groups run. */
struct dispatch {
    const struct heap *heaps; /* By enum gen_heap. */
    const struct memory *memory;
    struct watch watch;
    struct walker_note note;               /* Zeros unless the driver has left one. */
    struct checked_launch *checked_launch; /* Or NULL. */

    const struct eu_kernel *kernel;
    uint64_t kernel_address;
    uint32_t first_group[3], group_count[3];
    uint32_t noted_first_group[3]; /* What the kernel adds to those, where walkers start from zero. */
    uint64_t groups;

    unsigned threads, threads_per_row; /* Of a group. */
    unsigned max_threads;              /* At a time, of all groups. */
    uint32_t lanes, right_lanes, bottom_lanes;
    const uint8_t *payload; /* The cross-thread bytes, then those of each thread. */
    unsigned cross_thread_bytes, thread_bytes;
    bool is_from_curbe; /* Then the cross-thread registers come first in a thread, too. */

    uint32_t binding_table, samplers; /* Offsets in their heaps. */
    uint32_t local_memory_bytes;
    uint64_t scratch_offset;                   /* In the general heap. */
    uint32_t scratch_size_code, scratch_bytes; /* For each thread. */
    uint32_t initial_control;
    bool follows_flush; /* It is the first of its batch, or the data cache was flushed since the last. */
    bool l3_has_local_memory;
    bool has_barrier, may_keep_denormals;
};
