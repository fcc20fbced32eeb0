/* A hardware thread. */
#pragma once

#include "hw/isa.h"
#include "sim/host.h"

enum {
    EU_MAX_LANES = GEN_WIDEST_SIMD,
    EU_VECTOR_LANES = 16, /* The most that a vector step handles. */
    EU_TEMPORARIES = 4,
    EU_MACRO_REGISTERS = GEN_MME7 - GEN_MME0 + 1,
};

/* After the two flag registers come two that the simulator uses for itself. */
enum eu_flag { EU_F0, EU_F1, EU_FLAG_DERIVED, EU_FLAG_ALWAYS, EU_FLAG_COUNT };

enum eu_status { EU_PREEMPTED, EU_WAITING, EU_ENDED };

/* Steps name their operands by offset in this structure. A vector step may read, and write back unchanged,
 * up to a whole vector beyond its operand. */
struct eu_thread {
    _Alignas(64) uint8_t general[GEN_GRF_COUNT * GEN_GRF_BYTES];
    uint8_t float_accumulator[2 * GEN_GRF_BYTES];
    int64_t integer_accumulator[EU_VECTOR_LANES];
    uint16_t address[16];
    uint32_t flags[EU_FLAG_COUNT];
    uint32_t control[4], state[4], timestamp[5]; /* The last is a pause, which has no effect here. */
    uint32_t notifications;
    uint32_t active; /* The channels whose instruction pointer is the thread's. */

    _Alignas(64) uint64_t temporaries[EU_TEMPORARIES][EU_VECTOR_LANES];
    uint64_t zeros[EU_VECTOR_LANES];

    uint32_t dispatched, called; /* The channels that the thread began with, and those in a subroutine. */
    unsigned flushed_types;      /* A bit for each enum gen_type whose denormals become zero. */
    unsigned loops_left;         /* Of its time slice. */
    unsigned rounding;           /* enum gen_rounding */
    bool may_keep_denormals, has_used_scratch;
    int8_t macro_exponents[EU_MACRO_REGISTERS][GEN_GRF_BYTES / sizeof(float)];

    enum eu_status status;
    const struct eu_step *resume;
    const struct eu_inst *inst; /* Kept up to date only by the steps that can stop the simulator. */
    const struct eu_kernel *kernel;
    struct group *group;
    struct accesses *accesses; /* NULL unless the launch is timed. */
    uint64_t issued_at;        /* In a timed launch: the clock at which the present instruction starts. */
    unsigned slot;             /* Its place on the chip. */
    unsigned id;               /* As r0 has it. */
    unsigned index;            /* In its group. */
    uint64_t scratch_offset;
    uint32_t first_r0[GEN_GRF_DWORDS];

    uint32_t parked[]; /* The channels that wait at each of the kernel's meeting points. */
};

/* Free it with free(). It can be started again once it has ended. */
struct eu_thread *eu_new_thread(const struct eu_kernel *kernel, unsigned slot);
void eu_start_thread(struct eu_thread *thread, uint32_t lanes, uint32_t control);

/* Runs until the thread ends, has to wait, or has used its time slice. */
void eu_run(struct eu_thread *thread);
void eu_run_steps(struct eu_thread *thread, unsigned count); /* The same, for at most so many steps. */

/* Makes the host round as cr0 says. The shared functions, which always round to nearest, undo that first. */
void eu_apply_control(struct eu_thread *thread);
void eu_suspend_rounding(const struct eu_thread *thread);
void eu_resume_rounding(const struct eu_thread *thread);

/* Stops the simulator, showing the thread's current instruction. */
_Noreturn void eu_stop(const struct eu_thread *thread, const char *format, ...) PRINTF_LIKE(2);

static inline uint32_t eu_address_dword(const struct eu_thread *thread, unsigned index)
{
    return thread->address[2 * index] | (uint32_t)thread->address[2 * index + 1] << 16;
}

/* Over the set bits of a mask, from the lowest. */
#define eu_foreach_lane(lane, mask)                                                                     \
    for (uint32_t lane##_rest = (mask), lane; lane##_rest && (lane = __builtin_ctz(lane##_rest), true); \
         lane##_rest &= lane##_rest - 1)
