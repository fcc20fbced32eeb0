/* Chooses the SIMD width: the widest at which nothing spills. */
#include "backend/kernel.h"

#include "backend/emit.h"
#include "backend/regalloc/regalloc.h"
#include "backend/schedule/schedule.h"
#include "backend/select/select.h"
#include "program/binary.h"

/* In bytes. The allocator needs some room for gaps and for lanes that wait, and more of it in SIMD32. */
enum {
    WHOLE_FILE = GEN_GRF_COUNT * GEN_GRF_BYTES,
    ROOMY = 104 * GEN_GRF_BYTES,
    TIGHT = 72 * GEN_GRF_BYTES,
    BEFORE_SPILLING = 124 * GEN_GRF_BYTES,
    FORCED_SPILLING = 16 * GEN_GRF_BYTES,
};

enum outcome { DONE, DOES_NOT_FIT, FAILED };

struct job {
    const struct ir_unit *source;
    const struct gen_device *device;
    const struct debug_options *debug;
    struct text *log;
    unsigned peak; /* Of the last attempt. */
};

static enum outcome allocate(struct job *job, struct mir_function *function, unsigned budget, bool may_spill)
{
    mir_find_liveness(function);
    job->peak = job->debug->no_schedule ? 0 : schedule(function, budget);
    if (job->peak > WHOLE_FILE && !may_spill)
        return DOES_NOT_FIT;

    allocate_flags(function);
    coalesce_phis(function);
    if (!allocate_registers(function, !may_spill ? 0 : job->debug->spill ? FORCED_SPILLING : BEFORE_SPILLING))
        return DOES_NOT_FIT;
    return !job->debug->validate || check_allocation(function, job->log) ? DONE : FAILED;
}

static enum outcome attempt(struct job *job, struct select_options options, bool may_spill)
{
    struct mir_unit *unit = select_instructions(job->source, options, job->log);
    enum outcome outcome = unit ? DONE : FAILED;

    for (uint32_t i = 0; outcome == DONE && i < unit->function_count; i++)
        outcome = allocate(job, &unit->functions[i], options.saves_registers && !may_spill ? TIGHT : ROOMY,
                           may_spill);
    if (outcome != DONE)
        return outcome;
    if (!emit_code(unit, job->device, job->log))
        return FAILED;
    *job->source->kernel = unit->kernel;
    return DONE;
}

/* A few more instructions, in an order that hides less latency, are still better than half the width. */
static enum outcome attempt_without_spills(struct job *job, struct select_options options)
{
    enum outcome outcome = attempt(job, options, false);

    options.saves_registers = true;
    return outcome == DOES_NOT_FIT && job->peak <= WHOLE_FILE * 3 / 2 ? attempt(job, options, false)
                                                                      : outcome;
}

static enum outcome attempt_widths(struct job *job, unsigned widest, unsigned narrowest,
                                   bool private_in_registers)
{
    enum outcome outcome = DOES_NOT_FIT;

    for (unsigned width = widest; width >= narrowest && outcome == DOES_NOT_FIT; width /= 2) {
        /* Half the width needs no less than half the registers. */
        job->peak /= 2;
        if (job->peak <= WHOLE_FILE * 3 / 2 &&
            (!private_in_registers || select_can_keep_private(job->source, width)))
            outcome =
                attempt_without_spills(job, (struct select_options){width, false, private_in_registers});
    }
    job->peak = 0;
    return outcome;
}

/* Wider than the work-group gains nothing, and each lane has its private variables in the thread's scratch.
 */
static unsigned widest_useful(const struct ir_unit *unit)
{
    const struct cruller_kernel *kernel = unit->kernel;
    const uint32_t *size = kernel->required_group_size;
    uint64_t work_items = size[0] ? (uint64_t)size[0] * size[1] * size[2] : UINT32_MAX;
    unsigned width = unit->functions.count > 1 ? 16 : 32;

    while (width > 8 && (work_items <= width / 2 ||
                         (uint64_t)kernel->private_bytes * width > PROGRAM_MAX_SCRATCH_BYTES / 16))
        width /= 2;
    return width;
}

bool compile_kernel(const struct ir_unit *source, const struct gen_device *device,
                    const struct debug_options *debug, struct text *log)
{
    struct job job = {source, device, debug, log, 0};
    unsigned required = source->width ? source->width : debug->width;
    unsigned widest = required ? required : widest_useful(source), narrowest = required ? required : 8;
    enum outcome outcome = DOES_NOT_FIT;

    for (int in_registers = 1; in_registers >= 0 && outcome == DOES_NOT_FIT && !debug->spill; in_registers--)
        outcome = attempt_widths(&job, widest, narrowest, in_registers);
    if (outcome == DOES_NOT_FIT)
        outcome = attempt(&job, (struct select_options){narrowest, .saves_registers = true}, true);
    if (outcome == DOES_NOT_FIT)
        log_error(log, "kernel '%s' has more live values than the registers and the spill space hold",
                  source->kernel->name);
    return outcome == DONE;
}
