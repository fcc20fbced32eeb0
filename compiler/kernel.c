/* A kernel is cleaned, and its floats are settled. That is the IR which the binary keeps, and from which each
 * code starts: the general one, a variant that is made at once, and any that are made later. Each is then
 * tuned and compiled by itself. */
#include "compiler/kernel.h"

#include "backend/kernel.h"
#include "ir/pipeline/pipeline.h"
#include "ir/stored/stored.h"
#include "ir/variants/variants.h"
#include "program/binary.h"
#include "program/guards.h"
#include "llvm/position.h"

/* The estimate sees what rows save, but not what distinct buffers do. */
#define DISTINCT_MAY_SEEM_SLOWER 2.0F

#define KEEP(pointer, count) pointer = arena_copy(results, pointer, (count) * sizeof(*(pointer)))

void kernel_job_catch(struct kernel_job *job, jmp_buf *out_of_memory)
{
    job->arena.out_of_memory = out_of_memory;
    job->scratch.out_of_memory = out_of_memory;
    job->results.out_of_memory = out_of_memory;
}

void kernel_job_free(struct kernel_job *job)
{
    arena_free(&job->arena);
    arena_free(&job->scratch);
    arena_free(&job->results);
    text_free(&job->stored_ir);
    text_free(&job->log);
    if (job->trace)
        text_free(&job->trace->listing);
}

static bool has_loops(const struct ir_unit *unit)
{
    vec_foreach (function, &unit->functions)
        ir_foreach_block (block, *function)
            if (block->loop)
                return true;
    return false;
}

static void keep_code(const struct ir_unit *unit, struct cruller_kernel *code, struct arena *results)
{
    code->has_loops = has_loops(unit);
    KEEP(code->code, code->code_size);
    KEEP(code->fields, code->field_count);
    KEEP(code->far_fields, code->far_field_count);
    KEEP(code->surfaces, code->surface_count);
    KEEP(code->samplers, code->sampler_count);
    KEEP(code->lines, code->line_count);
    for (uint32_t i = 0; i < code->line_count; i++)
        code->lines[i] = unpack_position(code->lines[i].line, code->lines[i].offset);
}

struct cruller_variant keep_variant(const struct ir_unit *unit, const struct cruller_guard *guards,
                                    uint32_t guard_count, struct arena *results)
{
    struct cruller_variant variant = {.guards = arena_array(results, struct cruller_guard, guard_count),
                                      .code = *unit->kernel};

    for (uint32_t i = 0; i < guard_count; i++)
        variant.guards[variant.guard_count++] = guards[i];
    keep_code(unit, &variant.code, results);
    return variant;
}

/* A variant that is made with the build. */
struct early_variant {
    struct ir_proposal proposal;
    struct ir_unit *unit; /* NULL if there is none. */
};

static bool is_worth_keeping(const struct ir_unit *variant, float clocks, const struct ir_unit *general,
                             float general_clocks)
{
    return variant->kernel->spill_count <= general->kernel->spill_count &&
           clocks <= general_clocks * (variant->has_distinct_buffers ? DISTINCT_MAY_SEEM_SLOWER : 1);
}

/* Returns false only for a fault of the compiler: the kernel can do without the variant. */
static bool add_early_variant(struct kernel_job *job, const struct debug_options *debug,
                              const struct early_variant *early, float general_clocks)
{
    struct cruller_kernel *kernel = job->unit->kernel;
    bool may_spill = kernel->spill_count || debug->width || debug->spill;
    size_t log_length = job->log.length;
    float clocks;

    if (!ir_tune(early->unit, debug, &job->log))
        return false;

    enum kernel_outcome outcome = compile_code(early->unit, debug, may_spill, &clocks, &job->log);
    if (outcome == KERNEL_FAULTY)
        return false;
    if (job->log.length > log_length) {
        job->log.length = log_length;
        job->log.data[log_length] = '\0';
    }
    if (outcome == KERNEL_DONE &&
        (debug->width || is_worth_keeping(early->unit, clocks, job->unit, general_clocks))) {
        early->unit->kernel->clocks_per_item = clocks;
        kernel->variants = arena_new(&job->results, struct cruller_variant);
        *kernel->variants =
            keep_variant(early->unit, early->proposal.guards, early->proposal.count, &job->results);
        kernel->variant_count = 1;
    }
    return true;
}

static bool prepare(struct kernel_job *job, const struct debug_options *debug, struct early_variant *early)
{
    struct ir_unit *unit = job->unit;

    unit->footprint_arena = &job->results;
    if (!ir_clean(unit, debug, &job->log))
        return false;

    struct ir_survey survey = ir_survey(vec_last(&unit->functions));
    ir_choose_lanes(unit, &survey);
    early->proposal = ir_propose_variant(unit, &survey);
    trace_step(job->trace, "ir.survey");
    if (!ir_settle_floats(unit, debug, &job->log))
        return false;

    ir_store(unit, &job->stored_ir);
    if (job->stored_ir.truncated)
        longjmp(*job->arena.out_of_memory, 1);
    trace_step(job->trace, "ir.store");
    if (early->proposal.count) {
        early->unit = ir_copy_unit(unit);
        ir_specialise(early->unit, early->proposal.guards, early->proposal.count);
        ir_choose_lanes(early->unit, &survey);
        trace_step(job->trace, "ir.specialise");
    }
    return true;
}

bool compile_translated_kernel(struct kernel_job *job, const struct kernel_target *target)
{
    const struct debug_options *debug = &target->debug;
    struct ir_unit *unit = job->unit;
    struct early_variant early = {0};
    float clocks;

    unit->scratch = &job->scratch;
    if (!prepare(job, debug, &early) || !ir_tune(unit, debug, &job->log))
        return false;
    if (target->stop_at_ir)
        return true;
    if (compile_code(unit, debug, true, &clocks, &job->log) != KERNEL_DONE)
        return false;
    if (early.unit && !add_early_variant(job, debug, &early, clocks))
        return false;

    keep_code(unit, unit->kernel, &job->results);
    unit->kernel->clocks_per_item = clocks;
    unit->kernel->ir = (const uint8_t *)job->stored_ir.data;
    unit->kernel->ir_size = job->stored_ir.length;
    job->peak_position = unit->peak_position;
    arena_free(&job->arena);
    arena_free(&job->scratch);
    trace_step(job->trace, "backend.free");
    return true;
}
