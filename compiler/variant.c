/* A variant for a launch must beat its rival, the code that runs now. The stored estimate of that code
 * guessed at every loop, so the rival is compiled once more, at the width that it has. Both estimates then
 * weigh each block by how often it runs in this launch. */
#include "compiler/variant.h"

#include "backend/kernel.h"
#include "compiler/variant_cells.h"
#include "compiler/variant_pages.h"
#include "compiler/variant_rows.h"
#include "ir/pipeline/pipeline.h"
#include "ir/stored/stored.h"
#include "program/binary.h"
#include "program/guards.h"

/* Less lies within the error of the estimate. */
#define LEAST_SPEEDUP 1.05F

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

/* Cleaning finds little to do, but it takes any control flow, and orders the blocks. */
static bool load_stored(struct attempt *a)
{
    struct ir_unit *unit = load_unit(a->job, a->target->device, a->kernel);

    a->stored = unit;
    return unit && ir_clean(unit, &a->target->debug, &a->job->log);
}

static struct cruller_variant keep_candidate(const struct attempt *a, const struct candidate *c)
{
    c->unit->kernel->clocks_per_item = c->clocks;

    struct cruller_variant variant =
        keep_variant(c->unit, c->guards.items, c->guards.count, &a->job->results);
    variant.code.has_loops &= !c->has_only_item_loop;
    return variant;
}

static bool prepare_with_all_guards(const struct attempt *a, struct candidate *c)
{
    *c = (struct candidate){.unit = ir_copy_unit(a->stored)};
    take_all_guards(a, c);
    if (!apply_guards(a, c) || !combine_image_accesses(a, c))
        return false;
    choose_lanes(c->unit);
    return true;
}

bool compile_stored_variant(struct kernel_job *job, const struct kernel_target *target,
                            const struct cruller_kernel *kernel, const struct cruller_guard *guards,
                            uint32_t guard_count, struct cruller_variant *variant)
{
    struct attempt a = {job, target, kernel, .offered = guards, .offered_count = guard_count};
    struct candidate c = {0};

    if (!load_stored(&a) || !prepare_any_cell(&a, &c) || (!c.unit && !prepare_any_stack(&a, &c)))
        return false;
    if (!c.unit && !prepare_with_all_guards(&a, &c))
        return false;
    if (!ir_tune(c.unit, &target->debug, &job->log) ||
        compile_code(c.unit, &target->debug, true, &c.clocks, &job->log) != KERNEL_DONE)
        return false;
    c.clocks /= (float)program_items_per_lane(c.unit->kernel);
    *variant = keep_candidate(&a, &c);
    return true;
}

static enum cruller_status estimate_rival(const struct attempt *a, struct candidate *c)
{
    *c = (struct candidate){.unit = ir_copy_unit(a->stored)};
    ir_specialise(c->unit, a->rival->guards, a->rival->guard_count);
    choose_lanes(c->unit);
    return compile_for_launch(a, c, a->rival->code.simd_width, true);
}

/* Numbers go in first, since what rows and distinct buffers are worth depends on the code that is left. */
static bool pick_and_specialise(const struct attempt *a, struct candidate *c)
{
    struct ir_unit *unit = c->unit;
    const struct ir_facts launch = launch_of(a, unit);

    ir_pick_numbers(&launch, IR_FOR_GROUPS, &c->guards);
    take_property(a, c, CRULLER_GUARD_NO_INNER_POINTERS);
    if (guards_include(a->rival->guards, a->rival->guard_count, CRULLER_GUARD_DISTINCT_BUFFERS))
        take_property(a, c, CRULLER_GUARD_DISTINCT_BUFFERS);
    if (!apply_guards(a, c) || !combine_image_accesses(a, c))
        return false;

    /* OpenCL does not promise it, but such a program may go by the width that the kernel reports. */
    struct ir_survey survey = choose_lanes(unit);
    if (survey.may_assume_lockstep)
        unit->min_width = a->kernel->simd_width;

    struct ir_proposal proposal = ir_propose_variant(unit, &survey);
    uint32_t earlier = c->guards.count;
    for (uint32_t i = 0; i < proposal.count; i++)
        take_property(a, c, proposal.guards[i].kind);
    if (c->guards.count > earlier) {
        ir_specialise(unit, c->guards.items + earlier, c->guards.count - earlier);
        ir_choose_lanes(unit, &survey);
    }
    return true;
}

/* With one work-item to a lane. */
static enum cruller_status compile_plain(const struct attempt *a, float clocks_to_beat, struct candidate *c)
{
    *c = (struct candidate){.unit = ir_copy_unit(a->stored)};
    if (!pick_and_specialise(a, c))
        return CRULLER_BAD_PROGRAM;

    enum cruller_status status = compile_for_launch(a, c, 0, a->rival->code.spill_count);
    if (status == CRULLER_OK && (clocks_to_beat < LEAST_SPEEDUP * c->clocks ||
                                 c->unit->kernel->spill_count > a->rival->code.spill_count))
        return CRULLER_NO_GAIN;
    return status;
}

/* Each gives CRULLER_NO_GAIN unless it beats the best so far, by a margin of its own. */
typedef enum cruller_status contender(const struct attempt *a, float clocks_to_beat, struct candidate *c);
static contender *const contenders[] = {compile_plain, compile_best_stack, compile_best_cell,
                                        compile_for_few_groups};

enum cruller_status compile_variant_for_launch(struct kernel_job *job, const struct kernel_target *target,
                                               const struct cruller_kernel *kernel, uint32_t rival_number,
                                               const struct cruller_guard *guards, uint32_t guard_count,
                                               struct cruller_variant *variant)
{
    const struct cruller_variant general = {.code = *kernel};
    struct attempt a = {job,
                        target,
                        kernel,
                        .offered = guards,
                        .offered_count = guard_count,
                        .rival = rival_number ? &kernel->variants[rival_number - 1] : &general};
    struct candidate rival, best = {0};

    if (a.rival->code.items_per_lane[0])
        return CRULLER_NO_GAIN;
    if (!load_stored(&a))
        return CRULLER_BAD_PROGRAM;
    a.reads_images = ir_survey(vec_last(&a.stored->functions)).image_reads > 0;

    enum cruller_status status = estimate_rival(&a, &rival);
    if (status != CRULLER_OK)
        return status;
    a.rival_line_clocks = rival.line_clocks;
    for (size_t i = 0; i < ARRAY_SIZE(contenders); i++) {
        struct candidate c;

        status = contenders[i](&a, best.unit ? best.clocks : rival.clocks, &c);
        if (status == CRULLER_OK)
            best = c;
        else if (status != CRULLER_NO_GAIN)
            return status;
    }
    if (!best.unit)
        return CRULLER_NO_GAIN;

    *variant = keep_candidate(&a, &best);
    variant->expected_speedup = MAX(rival.clocks, best.saved_clocks) / best.clocks;
    return CRULLER_OK;
}
