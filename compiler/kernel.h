/* One kernel, from Gen IR to the codes of its description. */
#pragma once

#include <cruller/compiler.h>

#include "ir/debug.h"
#include "ir/ir.h"

enum { WORKER_STACK_BYTES = 64 << 20 }; /* For a thread that compiles kernels. */

struct kernel_target {
    const struct gen_device *device;
    struct debug_options debug;
    bool stop_at_ir; /* The unit is tuned, and stays. */
};

/* Zero-initialise. */
struct kernel_job {
    struct arena arena;   /* For the unit. */
    struct arena scratch; /* Likewise. */
    struct arena results; /* For what its description points to, so that the others can go at once. */
    struct ir_unit *unit;
    struct trace *trace;    /* May be NULL. */
    uint32_t peak_position; /* The unit's. */
    struct text stored_ir, log;
    enum cruller_status status;
};

void kernel_job_catch(struct kernel_job *job, jmp_buf *out_of_memory); /* For all of its arenas. */
void kernel_job_free(struct kernel_job *job);

/* Completes the description of the job's unit: general code, IR, and the variant that it may deserve. */
bool compile_translated_kernel(struct kernel_job *job, const struct kernel_target *target);

/* Of a unit that is compiled. It has the guards that it was compiled for, and those that its code needs. */
struct cruller_variant keep_variant(const struct ir_unit *unit, const struct cruller_guard *guards,
                                    uint32_t guard_count, struct arena *results);
