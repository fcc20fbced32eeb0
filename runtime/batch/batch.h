/* Batches of commands for one hardware context. Each sets up all the state that it needs. */
#pragma once

#include <errno.h>

#include "hw/commands.h"
#include "runtime/base/threads.h"
#include "runtime/batch/gen7.h"
#include "runtime/batch/objects.h"
#include "runtime/batch/state.h"
#include "runtime/i915/bo.h"

/* What the batches of a context share. Its owner makes one call at a time, apart from batch_wait, and fills
 * one batch at a time. */
struct stream {
    const struct i915_node *node;
    uint32_t context;
    uint64_t last_serial;
    uint64_t last_time;  /* The latest time stamp that a batch has given. */
    uint32_t last_ticks; /* The same by the GPU's clock. */
    struct bo *scratch;
    uint32_t scratch_per_thread;
    struct object_list objects;         /* Of the open batch. */
    struct address_notes address_notes; /* Likewise, on Gen7. */
};

bool stream_init(struct stream *stream, const struct i915_node *node);
void stream_destroy(struct stream *stream);

/* The clock of all time stamps, in nanoseconds. */
uint64_t host_time(void);

enum {
    BATCH_MAX_STAMPS = 128,

    /* i915 cancels a batch that runs for long, so the costs of its threads add up to no more than this. */
    BATCH_MAX_COST = 1 << 18,
};

struct batch {
    struct stream *stream;
    uint64_t serial;
    int error;         /* An errno. */
    bool is_relocated; /* A copy of the chip's needs_relocations, for speed. */

    struct bo *bo; /* The state heaps, then the commands. */
    uint32_t state_end, commands_end;
    uint32_t cost;
    uint32_t l3_control;         /* Zero until the first launch has set up the pipeline. */
    struct bo *outgrown_scratch; /* Earlier batches may still use it. */

    uint64_t *stamp_targets[BATCH_MAX_STAMPS];
    bool stamp_is_start[BATCH_MAX_STAMPS];
    uint32_t stamp_count;
    uint64_t submit_time, submit_ticks;
    bool knows_submit_ticks;
};

static inline const struct gen_device *batch_chip(const struct batch *batch)
{
    return batch->stream->node->chip;
}

/* Threads will have at least `scratch_per_thread` bytes. NULL when memory ran out. */
struct batch *batch_new(struct stream *stream, uint32_t scratch_per_thread);
void batch_submit(struct batch *batch);

/* Sleeps until it has run. Returns 0, or an errno: EIO if the GPU was reset. */
int batch_wait(const struct batch *batch);
void batch_deliver_stamps(const struct batch *batch);
void batch_free(struct batch *batch);

/* The rest is for filling a batch, once batch_has_room has agreed to one launch of this size. */
bool batch_has_room(const struct batch *batch, uint32_t state_bytes, uint32_t cost,
                    uint32_t scratch_per_thread);

/* Returns an offset that is valid in the surface, dynamic and indirect heaps, and aligned for any state. */
uint32_t batch_add_state(struct batch *batch, size_t bytes);
enum { BATCH_SURFACE_BYTES = GEN_SURFACE_DWORDS * sizeof(uint32_t) };
enum { BATCH_STATE_ALIGNMENT = 64, BATCH_BORDER_COLOUR = 0 /* The offset of a transparent black one. */ };

/* Returns the command, zeroed but for its first dword. */
uint32_t *batch_add_command(struct batch *batch, uint32_t first_dword, unsigned dwords);
#define batch_emit(batch, name) batch_add_command(batch, GEN_##name, GEN_##name##_DWORDS)

/* i915 orders the batch after other users' writes to the object, and if it writes, after their reads too.
 * The caller keeps the object alive until the batch has ended. */
static inline void batch_use(struct batch *batch, const struct bo *bo, enum access access)
{
    if (!object_list_add(&batch->stream->objects, bo, access))
        batch->error = ENOMEM;
}

/* Objects that many launches of one stream may write. */
struct bo_set {
    struct bo **items;
    size_t count;
    uint64_t listed_in; /* The serial number of the last batch that used them. */
};

void batch_use_set(struct batch *batch, struct bo_set *set);

enum { BATCH_POINTER = GEN_FIELD(0, 63, 0) }; /* The field of a pointer as kernels know it. */

/* Every GPU address in a batch, its states and its payloads is written by this. It uses the object for
 * reading. `dwords` is in the batch. */
static inline void batch_set_address(struct batch *batch, uint32_t *dwords, unsigned field,
                                     struct location location)
{
    /* The batch's own object must be listed last. */
    if (location.bo && location.bo != batch->bo)
        batch_use(batch, location.bo, ACCESS_READ);
    if (batch->is_relocated)
        gen7_note_address(batch, dwords, field, location);
    else
        gen_set(dwords, field, location_address(location));
}

static inline int64_t batch_instruction_base(const struct batch *batch)
{
    return batch->is_relocated ? 0 : (int64_t)batch->stream->node->addresses->code.start;
}

/* The address of code is an offset from that base. */
static inline void batch_set_code_address(struct batch *batch, uint32_t *dwords, unsigned field,
                                          struct location code)
{
    code.offset -= batch_instruction_base(batch);
    batch_set_address(batch, dwords, field, code);
}

/* What CRULLER_SURFACE_SCRATCH stands for. */
struct surface_state batch_scratch_surface(const struct batch *batch);

/* With `must_wait`, the next walker starts after the earlier ones have ended, and sees what they wrote. */
void batch_prepare_launch(struct batch *batch, bool uses_local_memory, bool must_wait);

/* To be on only around a launch that reads back what it writes to an image. */
void batch_let_sampler_see_writes(struct batch *batch, bool sees);

/* batch_deliver_stamps will set `*time` to when all earlier commands had finished. Unless it `is_start`, it
 * goes by the GPU's clock alone from the stamp before it, in whichever batch. */
void batch_stamp(struct batch *batch, uint64_t *time, bool is_start);
