/* A variant for a launch must beat its rival, the code that runs now. The stored estimate of that code
 * guessed at every loop, so the rival is compiled once more, at the width that it has. Both estimates then
 * weigh each block by how often it runs in this launch. */
#include "compiler/variant.h"

#include "backend/kernel.h"
#include "ir/pipeline/pipeline.h"
#include "ir/stored/stored.h"
#include "ir/variants/variants.h"
#include "program/binary.h"
#include "program/guards.h"

/* Less lies within the error of the estimate. */
#define LEAST_SPEEDUP 1.05F

/* The kernel, its IR and one launch of it. */
struct attempt {
    struct kernel_job *job;
    const struct kernel_target *target;
    const struct cruller_kernel *kernel;
    const struct cruller_guard *offered;
    uint32_t offered_count;
    bool reads_images;
};

typedef VEC(struct cruller_guard) guard_list;

static struct ir_unit *load_unit(struct kernel_job *job, const struct gen_device *device,
                                 const struct cruller_kernel *kernel)
{
    struct ir_unit *unit = arena_new(&job->arena, struct ir_unit);

    if (!kernel->ir_size) {
        log_error(&job->log, "the binary keeps no IR of kernel '%s'; build it again from its source",
                  kernel->name);
        return NULL;
    }
    *unit = (struct ir_unit){.arena = &job->arena,
                             .scratch = &job->scratch,
                             .kernel = arena_new(&job->arena, struct cruller_kernel),
                             .device = device};
    program_share_interface(kernel, unit->kernel);
    return ir_load(unit, kernel->ir, kernel->ir_size, &job->log) ? unit : NULL;
}

static struct ir_survey choose_lanes(struct ir_unit *unit)
{
    struct ir_survey survey = ir_survey(vec_last(&unit->functions));

    ir_choose_lanes(unit, &survey);
    return survey;
}

bool compile_stored_variant(struct kernel_job *job, const struct kernel_target *target,
                            const struct cruller_kernel *kernel, const struct cruller_guard *guards,
                            uint32_t guard_count, struct cruller_variant *variant)
{
    const struct debug_options *debug = &target->debug;
    struct ir_unit *unit = load_unit(job, target->device, kernel);
    float clocks;

    if (!unit)
        return false;
    ir_specialise(unit, guards, guard_count);
    if (!ir_clean(unit, debug, &job->log))
        return false;
    choose_lanes(unit);
    if (!ir_tune(unit, debug, &job->log) ||
        compile_code(unit, debug, true, &clocks, &job->log) != KERNEL_DONE)
        return false;
    unit->kernel->clocks_per_item = clocks;
    *variant = keep_variant(unit, guards, guard_count, &job->results);
    return true;
}

/* The estimate cannot see that more threads make more misses in the sampler's cache. On the timing model, a
 * small launch that reads down the columns of an image gains from SIMD16, and loses a quarter at SIMD8. */
static bool narrows_sampling_too_far(const struct attempt *a, const struct ir_unit *unit)
{
    return a->reads_images && unit->kernel->simd_width == GEN_NARROWEST_SIMD &&
           a->kernel->simd_width > GEN_NARROWEST_SIMD;
}

static enum cruller_status compile_for_launch(const struct attempt *a, struct ir_unit *unit,
                                              const struct debug_options *debug, bool may_spill,
                                              float *clocks)
{
    const struct ir_facts launch = {unit, a->offered, a->offered_count};

    if (!ir_tune(unit, debug, &a->job->log))
        return CRULLER_BAD_PROGRAM;
    ir_note_launch_size(&launch);
    if (!ir_count_runs(&launch))
        return CRULLER_NO_GAIN;

    const struct cruller_kernel without_code = *unit->kernel;
    enum kernel_outcome outcome = compile_code(unit, debug, may_spill, clocks, &a->job->log);
    if (outcome == KERNEL_DONE && !debug->width && narrows_sampling_too_far(a, unit)) {
        struct debug_options wider = *debug;

        wider.width = 2 * GEN_NARROWEST_SIMD;
        *unit->kernel = without_code;
        outcome = compile_code(unit, &wider, may_spill, clocks, &a->job->log);
    }

    switch (outcome) {
    case KERNEL_DONE:
        return CRULLER_OK;
    case KERNEL_DOES_NOT_FIT:
        return CRULLER_NO_GAIN;
    default:
        return CRULLER_BAD_PROGRAM;
    }
}

static enum cruller_status estimate_rival(const struct attempt *a, const struct ir_unit *stored,
                                          const struct cruller_variant *rival, float *clocks)
{
    struct ir_unit *unit = ir_copy_unit(stored);
    struct debug_options debug = a->target->debug;

    ir_specialise(unit, rival->guards, rival->guard_count);
    choose_lanes(unit);
    debug.width = rival->code.simd_width;
    return compile_for_launch(a, unit, &debug, true, clocks);
}

static void take_property(const struct attempt *a, enum cruller_guard_kind kind, guard_list *picked)
{
    if (guards_include(a->offered, a->offered_count, kind) &&
        !guards_include(picked->items, picked->count, kind))
        vec_push(&a->job->arena, picked, (struct cruller_guard){.kind = kind});
}

/* Numbers go in first, since what rows and distinct buffers are worth depends on the code that is left. */
static bool pick_and_specialise(const struct attempt *a, struct ir_unit *unit,
                                const struct cruller_variant *rival, guard_list *picked)
{
    bool *is_picked = arena_array(unit->arena, bool, a->offered_count);

    ir_pick_numbers(&(struct ir_facts){unit, a->offered, a->offered_count}, is_picked);
    for (uint32_t i = 0; i < a->offered_count; i++)
        if (is_picked[i])
            vec_push(unit->arena, picked, a->offered[i]);
    take_property(a, CRULLER_GUARD_NO_INNER_POINTERS, picked);
    if (guards_include(rival->guards, rival->guard_count, CRULLER_GUARD_DISTINCT_BUFFERS))
        take_property(a, CRULLER_GUARD_DISTINCT_BUFFERS, picked);
    ir_specialise(unit, picked->items, picked->count);
    if (!ir_clean(unit, &a->target->debug, &a->job->log))
        return false;

    /* OpenCL does not promise it, but such a program may go by the width that the kernel reports. */
    struct ir_survey survey = choose_lanes(unit);
    if (survey.may_assume_lockstep && !unit->width)
        unit->width = a->kernel->simd_width;

    struct ir_proposal proposal = ir_propose_variant(unit, &survey);
    uint32_t earlier = picked->count;
    for (uint32_t i = 0; i < proposal.count; i++)
        take_property(a, proposal.guards[i].kind, picked);
    if (picked->count > earlier) {
        ir_specialise(unit, picked->items + earlier, picked->count - earlier);
        ir_choose_lanes(unit, &survey);
    }
    return true;
}

enum cruller_status compile_variant_for_launch(struct kernel_job *job, const struct kernel_target *target,
                                               const struct cruller_kernel *kernel, uint32_t rival_number,
                                               const struct cruller_guard *guards, uint32_t guard_count,
                                               struct cruller_variant *variant)
{
    struct attempt a = {
        .job = job, .target = target, .kernel = kernel, .offered = guards, .offered_count = guard_count};
    const struct cruller_variant rival =
        rival_number ? kernel->variants[rival_number - 1] : (struct cruller_variant){.code = *kernel};
    struct ir_unit *unit = load_unit(job, target->device, kernel);
    guard_list picked = {0};
    float rival_clocks = 0, clocks = 0;

    /* Cleaning finds little to do, but it takes any control flow, and orders the blocks. */
    if (!unit || !ir_clean(unit, &target->debug, &job->log))
        return CRULLER_BAD_PROGRAM;

    a.reads_images = ir_survey(vec_last(&unit->functions)).image_reads > 0;

    enum cruller_status status = estimate_rival(&a, unit, &rival, &rival_clocks);
    if (status != CRULLER_OK)
        return status;
    if (!pick_and_specialise(&a, unit, &rival, &picked))
        return CRULLER_BAD_PROGRAM;
    status = compile_for_launch(&a, unit, &target->debug, rival.code.spill_count, &clocks);
    if (status != CRULLER_OK)
        return status;
    if (rival_clocks < LEAST_SPEEDUP * clocks || unit->kernel->spill_count > rival.code.spill_count)
        return CRULLER_NO_GAIN;

    unit->kernel->clocks_per_item = clocks;
    *variant = keep_variant(unit, picked.items, picked.count, &job->results);
    variant->expected_speedup = rival_clocks / clocks;
    return CRULLER_OK;
}
