#include "compiler/variant_steps.h"

#include "backend/kernel.h"
#include "ir/pipeline/pipeline.h"
#include "ir/variants/images.h"
#include "ir/variants/intervals.h"
#include "program/guards.h"

static struct ir_facts facts_of(const struct candidate *c)
{
    return (struct ir_facts){c->unit, c->guards.items, c->guards.count};
}

static struct ir_function *function_of(const struct candidate *c)
{
    return vec_last(&c->unit->functions);
}

static void add_property(struct candidate *c, enum cruller_guard_kind kind)
{
    if (!guards_include(c->guards.items, c->guards.count, kind))
        vec_push(c->unit->arena, &c->guards, (struct cruller_guard){.kind = kind});
}

bool is_offered(const struct attempt *a, enum cruller_guard_kind kind)
{
    return guards_include(a->offered, a->offered_count, kind);
}

void take_all_guards(const struct attempt *a, struct candidate *c)
{
    for (uint32_t i = 0; i < a->offered_count; i++)
        vec_push(&a->job->arena, &c->guards, a->offered[i]);
}

struct candidate with_guards_of(const struct candidate *other, struct ir_unit *unit)
{
    struct candidate c = {.unit = unit};

    vec_foreach (guard, &other->guards)
        vec_push(unit->arena, &c.guards, *guard);
    return c;
}

void take_property(const struct attempt *a, struct candidate *c, enum cruller_guard_kind kind)
{
    if (is_offered(a, kind))
        add_property(c, kind);
}

static bool clean(const struct attempt *a, const struct candidate *c)
{
    return ir_clean(c->unit, &a->target->debug, &a->job->log);
}

bool clean_candidate(const struct attempt *a, struct candidate *c)
{
    enum { MAX_ROUNDS = 2 }; /* For the two axes of a window. */
    bool is_sound = clean(a, c);

    for (unsigned round = 0; is_sound && round < MAX_ROUNDS && ir_prove_trip_counts(function_of(c)); round++)
        is_sound = clean(a, c);
    return is_sound;
}

bool apply_guards(const struct attempt *a, struct candidate *c)
{
    const struct ir_facts facts = facts_of(c);

    ir_specialise(c->unit, facts.guards, facts.count);
    ir_drop_absent_channels(&facts, function_of(c));
    return clean_candidate(a, c) && (!ir_pack_local_fields(c->unit) || clean(a, c));
}

bool combine_image_accesses(const struct attempt *a, struct candidate *c)
{
    const struct ir_facts facts = facts_of(c);
    bool has_wide_writes = ir_widen_writes(&facts, function_of(c));
    bool has_gathers = ir_gather_texels(&facts, function_of(c));

    if (has_wide_writes)
        add_property(c, CRULLER_GUARD_WIDE_VIEWS);
    return (!has_wide_writes && !has_gathers) || clean(a, c);
}

struct ir_survey choose_lanes(struct ir_unit *unit)
{
    struct ir_survey survey = ir_survey(vec_last(&unit->functions));

    ir_choose_lanes(unit, &survey);
    return survey;
}

/* The estimate cannot see that more threads make more misses in the sampler's cache. On the timing model, a
 * small launch that reads down the columns of an image gains from SIMD16, and loses a quarter at SIMD8. */
static bool narrows_sampling_too_far(const struct attempt *a, const struct ir_unit *unit)
{
    return a->reads_images && !unit->kernel->items_per_lane[0] &&
           unit->kernel->simd_width == GEN_NARROWEST_SIMD && a->kernel->simd_width > GEN_NARROWEST_SIMD;
}

enum cruller_status compile_for_launch(const struct attempt *a, struct candidate *c, unsigned width,
                                       bool may_spill)
{
    struct ir_unit *unit = c->unit;
    const struct ir_facts launch = launch_of(a, unit);
    struct debug_options debug = a->target->debug;

    debug.width = width ?: debug.width;
    if (!ir_tune(unit, &debug, &a->job->log))
        return CRULLER_BAD_PROGRAM;
    ir_note_launch_size(&launch);
    if (!ir_count_runs(&launch))
        return CRULLER_NO_GAIN;

    c->line_clocks = ir_estimate_lines(unit) * (float)unit->device->eus_per_subslice /
                     (float)program_items_per_lane(unit->kernel);

    const struct cruller_kernel without_code = *unit->kernel;
    enum kernel_outcome outcome = compile_code(unit, &debug, may_spill, &c->clocks, &a->job->log);
    if (outcome == KERNEL_DONE && !debug.width && narrows_sampling_too_far(a, unit)) {
        debug.width = 2 * GEN_NARROWEST_SIMD;
        *unit->kernel = without_code;
        outcome = compile_code(unit, &debug, may_spill, &c->clocks, &a->job->log);
    }
    c->clocks /= (float)program_items_per_lane(unit->kernel);

    switch (outcome) {
    case KERNEL_DONE:
        return CRULLER_OK;
    case KERNEL_DOES_NOT_FIT:
        return CRULLER_NO_GAIN;
    default:
        return CRULLER_BAD_PROGRAM;
    }
}
