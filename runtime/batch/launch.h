/* A kernel launch, and its commands. It goes out in pieces: boxes of work-groups of one size. */
#pragma once

#include "hw/checks.h"
#include "hw/walker_note.h"
#include "program/binary.h"
#include "program/footprint.h"
#include "runtime/batch/batch.h"
#include "runtime/batch/state.h"

struct ndrange {
    uint32_t dimensions;
    uint32_t offset[3], global[3], local[3];
};

/* What is known of the time of launches that are alike. */
struct cost_record {
    uint64_t key;
    uint32_t wave_cost; /* Zero until it has been measured. */
    uint32_t unsampled_cost;
    uint32_t idle_count;
};

/* The time of one piece. */
struct cost_sample {
    struct cost_record *record;
    uint64_t key; /* The record may have gone to other launches meanwhile. */
    uint32_t waves, safe_waves;
    uint64_t start_time, end_time;
};

struct piece {
    uint32_t first_group[3], groups[3], local[3];
    uint32_t items_per_group, threads_per_group, waves, cost;
    bool is_last;
};

/* An object that a launch can reach. */
struct launch_object {
    struct bo *bo;
    enum access access;
};

/* A pointer in the payload. */
struct launch_pointer {
    uint32_t offset;
    struct location target;
};

/* Offsets in a batch, which later pieces with groups of the same size can use again. */
struct launch_states {
    uint64_t batch_serial;
    uint32_t local[3];
    uint32_t interface, thread_data;
};

struct launch {
    const struct cruller_kernel *kernel;
    struct location code;
    uint32_t code_serial; /* Tells the code from others that have been at its address. */
    uint32_t thread_cost;
    bool loops_depend_on_data;
    struct ndrange range;
    uint32_t local_bytes;
    bool has_read_write_images;
    uint32_t tiles_in_row; /* Across all its tiled images. */
    uint8_t
        *payload; /* Complete but for its pointers, and the local size, which may differ between pieces. */
    struct launch_pointer *pointers;
    struct surface_state *surfaces;
    uint32_t *sampler_bits;
    struct launch_object *objects;
    uint32_t pointer_count, object_count;
    struct bo_set *indirect_objects;   /* May be NULL. */
    const struct check_launch *checks; /* NULL unless it is checked. */

    /* For planning: see runtime/plan/regions.h. Without regions it may reach any memory. */
    const struct region *regions;
    uint32_t region_count;
    struct outline *outline; /* On the heap. May be NULL. */
    statement_list statements;
    bool is_banded;
    bool overlaps;      /* It needed no stall after another launch. */
    uint32_t box_count; /* So far. */

    uint64_t *start_time, *end_time; /* Where its time stamps go; NULL for none. */
    bool has_begun;                  /* Its start is past, and needs no stamp. */
    struct group_box box;            /* The groups that are being encoded. */
    struct launch_states states;     /* Of the last piece. */
    uint32_t next_group[3];          /* Where the next piece starts. */
    struct piece piece;              /* From launch_plan_piece. */

    /* From cost_predict. */
    uint32_t groups_per_wave, waves, safe_waves, wave_cost;
    struct cost_record own_record;
};

struct group_box launch_groups(const struct launch *launch); /* All of them. */
void launch_set_box(struct launch *launch, const struct group_box *box);
bool launch_is_at_start_of_box(const struct launch *launch);

/* Chooses the next piece by the present wave cost. */
void launch_plan_piece(struct launch *launch, const struct gen_device *chip);

bool launch_fits(const struct launch *launch, const struct batch *batch);

/* Adds that piece, and says whether it was the box's last. A new batch has room for any piece. `sample`, if
 * not NULL, gets its times with the batch's other stamps. */
bool launch_encode_piece(struct launch *launch, struct batch *batch, bool must_wait,
                         struct cost_sample *sample);
