/* The command streamer. */
#pragma once

#include "hw/commands.h"
#include "sim/drivers.h"
#include "sim/host.h"
#include "sim/launch/heap.h"
#include "sim/memory.h"
#include "sim/streamer/errata.h"

/* What a context keeps from one batch to the next. It starts as zeros. */
struct streamer_state {
    bool is_gpgpu, has_vfe;
    struct heap heaps[GEN_HEAP_COUNT];
    struct heap binding_table_pool;       /* If set, binding tables are here, and not in the surface heap. */
    uint32_t heap_bounds[GEN_HEAP_COUNT]; /* Gen7 has these in place of sizes. */
    uint32_t max_threads;
    uint64_t scratch_offset;
    uint32_t scratch_size_code;
    uint64_t descriptors; /* The address and size of the interface descriptors. */
    uint32_t descriptor_bytes;
    uint64_t curbe; /* The constant URB entry: the payload of walkers that have no indirect data. */
    uint32_t curbe_bytes, curbe_room;
    uint32_t l3_control, l3_queue, preemption, arbitration, coherency, barrier_mode;
    uint32_t gt_mode;
    uint32_t l3_queues, l3_read_only, l3_scratch, row_chicken; /* Of Gen7. */
    uint32_t skipped_register;                                 /* Takes the writes to all of them. */
    struct errata errata;
    struct checked_launch *checked_launch; /* Or NULL. */
    uint64_t general_registers[GEN_GPR_COUNT];
};

struct batch {
    enum driver driver;
    struct memory memory;
    uint64_t address;
    uint64_t thread_limit; /* The batch hangs at the walker that would take it beyond this many threads. */
    uint64_t submit_time;  /* By sim_counted_nanoseconds. */
    bool skips_walkers;
    const char *distrust; /* Why i915's command parser has not passed it, or NULL. */
};

enum batch_outcome { BATCH_DONE, BATCH_HUNG, BATCH_CANCELLED };

/* Makes it zeros again. */
void streamer_reset(struct streamer_state *state);

/* Only one may run at a time. */
enum batch_outcome streamer_run(struct streamer_state *state, const struct batch *batch);
