/* Chooses the SIMD width: the one that promises to be fastest, of those at which nothing spills.
 *
 * A plan is a unit that is selected and scheduled at one width, with the scheduler's estimate of its pressure
 * and time. Plans are made from the widest down, for as long as a narrower one could win. The winner is then
 * carried out: allocated and emitted. These attempts follow one another until one succeeds:
 *
 * 1. All widths, with private arrays in registers; then with them in scratch.
 * 2. The narrowest, with unchanging memory read again where it is used.
 * 3. All widths, with code moved to lower the pressure.
 * 4. The narrowest, with spills.
 *
 * An attempt that fails, for whatever reason, gives way to the next. Only the last can fail the build. */
#include "backend/kernel.h"

#include "backend/emit.h"
#include "backend/regalloc/coalesce.h"
#include "backend/regalloc/regalloc.h"
#include "backend/schedule/clocks.h"
#include "backend/schedule/schedule.h"
#include "backend/select/select.h"
#include "ir/pipeline/pipeline.h"
#include "program/binary.h"
#include "support/debug_words.h"

/* In bytes. The allocator needs some room for gaps and for lanes that wait, and more of it in SIMD32. */
enum {
    REDUCIBLE_PRESSURE = MIR_FILE_BYTES * 3 / 2,
    DEFAULT_BUDGET = 120 * GEN_GRF_BYTES,
    REDUCED_BUDGET = 100 * GEN_GRF_BYTES,
    SIMD32_LOSS = 12 * GEN_GRF_BYTES,
    SIMD32_HIGH_PRESSURE = 96 * GEN_GRF_BYTES,
    SPILL_BUDGET = 124 * GEN_GRF_BYTES,
    FORCED_SPILL_BUDGET = 16 * GEN_GRF_BYTES,
};

/* Of a thread's private variables. With more, those of all threads overflow the last-level cache. */
enum { MAX_CACHED_FRAME = 16 << 10 };

/* A narrower width must promise this much, since it also pays more for starting threads. */
#define NARROWER_MUST_BEAT 0.93F

/* For the copies, bank conflicts and waits for a register that SIMD32 gets when few are free. */
#define HIGH_PRESSURE_SLOWDOWN 1.15F

struct job {
    struct ir_unit *source;
    const struct gen_device *device;
    const struct debug_options *debug;
    struct text *log;
    size_t log_start; /* What follows is why the latest attempt failed. */

    float clocks_per_item; /* Of the code that was made. */
};

/* A unit that is selected and scheduled. */
struct plan {
    struct select_options options;
    unsigned budget;
    struct mir_unit *unit; /* NULL if that failed. */
    struct estimate estimate;
};

static void forget_errors(const struct job *job)
{
    if (job->log->length > job->log_start) {
        job->log->length = job->log_start;
        job->log->data[job->log_start] = 0;
    }
}

/* Loads that start very early fill the registers in a way that is hard to assign. */
enum loads { EARLY_LOADS, MODEST_LOADS };

static struct plan make_plan(const struct job *job, struct select_options options, unsigned budget,
                             enum loads loads)
{
    forget_errors(job);

    struct plan plan = {
        .options = options, .budget = budget, .unit = select_instructions(job->source, options, job->log)};

    trace_step(job->source->trace, "backend.select");
    for (uint32_t i = 0; plan.unit && i < plan.unit->function_count; i++) {
        plan.unit->functions[i].scratch = job->source->scratch ?: job->source->arena;
        plan.unit->functions[i].has_few_threads =
            loads == EARLY_LOADS && has_few_threads(job->source, &plan.unit->kernel);
    }
    for (uint32_t i = 0; plan.unit && i < plan.unit->function_count && !job->debug->no_schedule; i++) {
        mir_find_liveness(&plan.unit->functions[i]);
        schedule(&plan.unit->functions[i], budget - (options.width > MIR_MAX_LANES ? SIMD32_LOSS : 0),
                 &plan.estimate);
    }
    if (plan.unit)
        add_barrier_waits(plan.unit, &plan.estimate);
    if (plan.unit && loads == MODEST_LOADS && has_few_threads(job->source, &plan.unit->kernel))
        add_dram_waits(plan.unit, &plan.estimate);
    trace_step(job->source->trace, "backend.schedule");
    return plan;
}

/* A few more instructions, in an order that hides less latency, may still be better than half the width. */
static struct plan saving_registers(const struct job *job, struct plan plan, unsigned budget,
                                    enum loads loads)
{
    plan.options.saves_registers = true;
    return make_plan(job, plan.options, budget, loads);
}

static bool has_high_pressure(const struct plan *plan)
{
    return plan->options.width > MIR_MAX_LANES &&
           (plan->estimate.need > SIMD32_HIGH_PRESSURE || plan->options.saves_registers);
}

static float clocks_of(const struct job *job, const struct plan *plan)
{
    float clocks = clocks_per_item(job->source, &plan->unit->kernel, &plan->estimate);

    return clocks * (has_high_pressure(plan) ? HIGH_PRESSURE_SLOWDOWN : 1);
}

static bool could_gain_from_narrower(const struct job *job, const struct plan *plan)
{
    float least = least_clocks_per_item(job->source, &plan->unit->kernel, &plan->estimate);

    return plan->estimate.lanes_drift || least < NARROWER_MUST_BEAT * clocks_of(job, plan);
}

static enum kernel_outcome carry_out(struct job *job, const struct plan *plan, unsigned spill_budget)
{
    if (!plan->unit)
        return KERNEL_DOES_NOT_FIT;
    for (uint32_t i = 0; i < plan->unit->function_count; i++) {
        struct mir_function *function = &plan->unit->functions[i];

        /* A tighter schedule is still to be tried, and costs less than the copies. */
        function->must_coalesce = plan->budget != REDUCED_BUDGET && !spill_budget;
        mir_fold_compares(function);
        allocate_flags(function);
        if (spill_budget)
            coalesce_phis(function);
        else
            coalesce_phis_and_answers(function);
        bool fits = allocate_registers(function, spill_budget);
        trace_step(job->source->trace, "backend.allocate");
        if (!fits)
            return KERNEL_DOES_NOT_FIT;
        job->source->peak_position = function->peak_position ?: job->source->peak_position;
        if (job->debug->validate && !check_allocation(function, job->log))
            return KERNEL_FAULTY;
    }
    if (!emit_code(plan->unit, job->device, job->log)) {
        bool lacks_scratch = plan->unit->kernel.scratch_bytes > PROGRAM_MAX_SCRATCH_BYTES;

        return job->debug->validate && !lacks_scratch ? KERNEL_FAULTY : KERNEL_DOES_NOT_FIT;
    }
    forget_errors(job);
    trace_step(job->source->trace, "backend.emit");
    *job->source->kernel = plan->unit->kernel;
    job->clocks_per_item = clocks_of(job, plan);
    return KERNEL_DONE;
}

static enum kernel_outcome carry_out_without_spills(struct job *job, struct plan plan)
{
    enum kernel_outcome outcome = carry_out(job, &plan, 0);

    if (outcome != KERNEL_DOES_NOT_FIT || !plan.unit)
        return outcome;
    if (plan.budget == REDUCED_BUDGET && !plan.unit->functions->has_few_threads)
        return outcome;
    plan = saving_registers(job, plan, REDUCED_BUDGET, MODEST_LOADS);
    return carry_out(job, &plan, 0);
}

/* What a plan that saves registers could come down to. The scheduler has already tried its best, so only
 * selection can help. It seldom does by much, and only the code for a known launch has time to try. */
static unsigned least_peak(const struct job *job, const struct plan *plan)
{
    unsigned savable = plan->unit && !plan->options.saves_registers ? plan->unit->savable_bytes : 0;

    if (!job->source->knows_launch)
        savable = MIN(savable, REDUCIBLE_PRESSURE - MIR_FILE_BYTES);
    return plan->estimate.peak - MIN(savable, plan->estimate.peak);
}

static struct plan plan_without_spills(const struct job *job, unsigned width, bool private_in_registers)
{
    struct select_options options = {.width = width, .private_in_registers = private_in_registers};
    struct plan plan = make_plan(job, options, DEFAULT_BUDGET, EARLY_LOADS);

    if (plan.unit && plan.estimate.peak > MIR_FILE_BYTES && least_peak(job, &plan) <= MIR_FILE_BYTES)
        plan = saving_registers(job, plan, job->source->knows_launch ? DEFAULT_BUDGET : REDUCED_BUDGET,
                                EARLY_LOADS);
    return plan;
}

static bool beats(const struct job *job, const struct plan *narrower, const struct plan *wider)
{
    return clocks_of(job, narrower) < NARROWER_MUST_BEAT * clocks_of(job, wider);
}

static enum kernel_outcome try_widths(struct job *job, unsigned widest, unsigned narrowest,
                                      bool private_in_registers)
{
    struct plan waiting = {0};  /* A plan that fits, and that a narrower one might beat. */
    unsigned expected_peak = 0; /* Half the width needs about half the registers. */

    for (unsigned width = widest; width >= narrowest; width /= 2, expected_peak /= 2) {
        if (expected_peak > REDUCIBLE_PRESSURE)
            continue;
        if (private_in_registers && !select_can_keep_private(job->source, width))
            continue;

        struct plan plan = plan_without_spills(job, width, private_in_registers);
        expected_peak = job->source->knows_launch ? least_peak(job, &plan) : plan.estimate.peak;
        if (!plan.unit || plan.estimate.peak > MIR_FILE_BYTES)
            continue;

        enum kernel_outcome outcome = KERNEL_DOES_NOT_FIT;
        if (waiting.unit && !beats(job, &plan, &waiting))
            outcome = carry_out_without_spills(job, waiting);
        if (outcome != KERNEL_DOES_NOT_FIT)
            return outcome;

        if (could_gain_from_narrower(job, &plan)) {
            waiting = plan;
            continue;
        }
        waiting.unit = NULL;
        outcome = carry_out_without_spills(job, plan);
        if (outcome != KERNEL_DOES_NOT_FIT)
            return outcome;
    }
    return waiting.unit ? carry_out_without_spills(job, waiting) : KERNEL_DOES_NOT_FIT;
}

static unsigned widest_possible(const struct job *job)
{
    return job->device->has_simd32 ? GEN_WIDEST_SIMD : MIR_MAX_LANES;
}

/* A compare-exchange in a loop. Lanes that meet at an address go round once for each. */
static bool retries_atomics(const struct ir_unit *unit)
{
    ir_foreach_block (block, vec_last(&unit->functions)) {
        for (const struct ir_inst *inst = block->first; block->loop && inst; inst = inst->next)
            if (inst->op == IR_ATOMIC && inst->operation == IR_ATOMIC_COMPARE_EXCHANGE)
                return true;
    }
    return false;
}

/* With loops of their own lengths, more lanes spread over more lines of scratch. */
static bool drifts_in_scratch(const struct ir_unit *unit)
{
    if (unit->kernel->private_bytes <= IR_MAX_FRAME_IN_REGISTERS / GEN_WIDEST_SIMD)
        return false;
    ir_foreach_block (block, vec_last(&unit->functions))
        if (block->lanes_leave_early)
            return true;
    return false;
}

/* Wider than the work-group gains nothing. */
static unsigned widest_useful(const struct job *job)
{
    uint64_t private_bytes = job->source->kernel->private_bytes;
    unsigned width = job->source->max_width ?: 32;

    if (job->source->functions.count > 1 || retries_atomics(job->source) || drifts_in_scratch(job->source))
        width = MIN(width, MIR_MAX_LANES);
    width = MIN(width, widest_possible(job));

    while (width > 8 &&
           (expected_group_size(job->source) <= width / 2 || private_bytes * width > MAX_CACHED_FRAME))
        width /= 2;
    return width;
}

/* Tries those widths if the step has changed anything. */
static enum kernel_outcome try_after(struct job *job, enum ir_result step, unsigned widest,
                                     unsigned narrowest)
{
    if (step == IR_FAULTY)
        return KERNEL_FAULTY;
    return step == IR_CHANGED && !job->debug->spill ? try_widths(job, widest, narrowest, false)
                                                    : KERNEL_DOES_NOT_FIT;
}

static enum kernel_outcome make_attempts(struct job *job, bool may_spill)
{
    unsigned required =
        job->source->width ? job->source->width : MIN(job->debug->width, widest_possible(job));
    unsigned narrowest = required ?: MAX(job->source->min_width, GEN_NARROWEST_SIMD);
    unsigned widest = required ?: MAX(widest_useful(job), narrowest);
    enum kernel_outcome outcome = KERNEL_DOES_NOT_FIT;

    if (!job->debug->spill)
        outcome = try_widths(job, widest, narrowest, true);
    if (outcome == KERNEL_DOES_NOT_FIT && !job->debug->spill)
        outcome = try_widths(job, widest, narrowest, false);
    if (outcome == KERNEL_DOES_NOT_FIT)
        outcome = try_after(job, ir_reload(job->source, job->debug, job->log), narrowest, narrowest);
    if (outcome == KERNEL_DOES_NOT_FIT)
        outcome = try_after(job, ir_relieve_pressure(job->source, job->debug, job->log), widest, narrowest);
    if (outcome == KERNEL_DOES_NOT_FIT && may_spill) {
        struct plan plan =
            make_plan(job, (struct select_options){.width = narrowest, .saves_registers = true},
                      DEFAULT_BUDGET, MODEST_LOADS);

        outcome = carry_out(job, &plan, job->debug->spill ? FORCED_SPILL_BUDGET : SPILL_BUDGET);
    }
    return outcome;
}

enum kernel_outcome compile_code(struct ir_unit *unit, const struct debug_options *debug, bool may_spill,
                                 float *clocks, struct text *log)
{
    struct job job = {
        .source = unit, .device = unit->device, .debug = debug, .log = log, .log_start = log->length};
    enum kernel_outcome outcome = make_attempts(&job, may_spill);

    *clocks = job.clocks_per_item;
    if (outcome != KERNEL_DONE && log->length == job.log_start)
        log_error(log, "kernel '%s' has more live values than the registers and %d MiB of scratch hold",
                  unit->kernel->name, PROGRAM_MAX_SCRATCH_BYTES >> 20);
    return outcome;
}

bool check_skipped_steps(const struct debug_options *debug, struct text *log)
{
    const char *words = debug->words;

    for (struct debug_word name; debug_next_word(&words, "skip=backend.", &name);)
        if (!debug_word_is(name, "schedule"))
            return log_error(
                log,
                "CRULLER_DEBUG: 'backend.%.*s' cannot be skipped; of the back end, only backend.schedule can",
                name.length, name.text);
    return ir_check_skipped(debug, log);
}
