/* A kernel, decoded and checked once, as a list of steps. An instruction is one step or a few. */
#pragma once

#include "hw/isa/tables.h"
#include "sim/eu/thread.h"
#include "support/vec.h"

struct eu_inst {
    struct gen_inst gen;
    uint32_t offset; /* From the start of the kernel. */
    uint32_t first_step;
    bool is_meeting_point; /* Channels that have branched may wait here for the thread to arrive. */
    uint32_t meeting_point;
    _Atomic uint32_t noted_as; /* The descriptor, plus one, with which its forms were last recorded. */
};

/* Does a step and returns the next, or NULL with the thread's `status` and `resume` set. */
typedef const struct eu_step *eu_handler(struct eu_thread *thread, const struct eu_step *step);

/* A source of a vector step. Lane i is (packed[i] | scalar) ^ flip, and whichever of the two places is not
 * in use is the thread's zeros, so that registers, scalars and immediates are read without a branch. */
struct eu_source {
    uint16_t packed, scalar;
    uint32_t adjust; /* Added to an integer, to negate it. Cleared from the top of a float beforehand. */
    uint64_t flip;
};

/* Which lanes run: the bits of the channels and of a flag, shifted down to lane 0. */
struct eu_mask {
    uint32_t lanes, forced, inversion;
    uint8_t first_channel;
    uint8_t flag, flag_shift; /* enum eu_flag */
};

struct eu_step {
    eu_handler *run;
    const struct eu_inst *inst;
    struct eu_mask mask;
    union {
        struct {
            struct eu_source src[3];
            uint16_t dst;                /* An offset in the thread; for a comparison, an enum eu_flag. */
            uint8_t shift, element_bits; /* Where a narrow element lies within its stride. */
        };
        struct {
            int32_t jump, loop; /* In steps from this one. */
            uint32_t meeting_point;
        };
        const struct direct_transfer *transfer;
    };
};

struct eu_kernel {
    struct arena arena;
    const uint8_t *code;
    size_t code_size;
    VEC(struct eu_inst) insts;
    VEC(struct eu_step) steps;
    unsigned meeting_points;
    unsigned further_owners; /* Each of them frees it too. */
};

/* Fills in the instructions and the copy of the code, which ends within `limit` bytes. */
void eu_decode(struct eu_kernel *kernel, const uint8_t *code, size_t limit);
void eu_free_kernel(struct eu_kernel *kernel);

const struct eu_inst *eu_inst_at(const struct eu_kernel *kernel, uint32_t offset); /* Or NULL. */
_Noreturn void eu_stop_at(const struct eu_inst *inst, const char *reason);

/* The descriptors of a send, wherever they come from, as struct gen_inst would have them. */
struct eu_descriptors {
    uint32_t desc, ex_desc;
};

struct eu_descriptors eu_descriptors_in_a0(const struct eu_thread *thread, const struct eu_inst *send);

static inline struct eu_descriptors eu_descriptors_of(const struct eu_thread *thread,
                                                      const struct eu_inst *send)
{
    return send->gen.desc_in_a0 ? eu_descriptors_in_a0(thread, send)
                                : (struct eu_descriptors){send->gen.desc, send->gen.ex_desc};
}

struct eu_mask eu_mask_of(const struct gen_inst *gen);

/* Appends a step under the instruction's own mask. The pointer is valid until the next is added. */
struct eu_step *eu_add_step(struct eu_kernel *kernel, const struct eu_inst *inst, eu_handler *run);

/* Adds a step that works out an any or all predicate, if the instruction has one. */
void eu_add_predicate(struct eu_kernel *kernel, const struct eu_inst *inst);

static inline uint32_t eu_channels(const struct eu_thread *thread, const struct eu_mask *mask)
{
    return (thread->active | mask->forced) >> mask->first_channel & mask->lanes;
}

static inline uint32_t eu_predicate(const struct eu_thread *thread, const struct eu_mask *mask)
{
    return thread->flags[mask->flag] >> mask->flag_shift ^ mask->inversion;
}

static inline uint32_t eu_enabled(const struct eu_thread *thread, const struct eu_mask *mask)
{
    return eu_channels(thread, mask) & eu_predicate(thread, mask);
}

/* Only the enabled lanes' bits change. */
static inline void eu_write_flag(struct eu_thread *thread, enum eu_flag flag, const struct eu_mask *mask,
                                 uint32_t enabled, uint32_t bits)
{
    uint32_t *dword = &thread->flags[flag];

    *dword ^= (*dword ^ bits << mask->flag_shift) & enabled << mask->flag_shift;
}

static inline enum eu_flag eu_flag_of(const struct gen_inst *inst)
{
    return EU_F0 + inst->flag / 2;
}
