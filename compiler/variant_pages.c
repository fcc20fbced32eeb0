/* If the running groups come back to more pages than the TLB holds, each line that they read waits for a page
 * walk, and those take turns. A subslice then does better with fewer groups. It holds as many as its local
 * memory has room for, so the driver gives each more of that than it needs. */
#include "compiler/variant_pages.h"

#include "backend/schedule/clocks.h"
#include "ir/variants/pages.h"

/* How many times the pages must outnumber the entries, for nearly every line to miss. */
enum { THRASHING = 2 };

/* The cost of a walk is inferred, not measured. */
#define FEW_GROUPS_MUST_GAIN 1.5F

static bool loads_in_loops(const struct ir_unit *unit)
{
    ir_foreach_block (block, vec_last(&unit->functions)) {
        for (const struct ir_inst *inst = block->first; inst && block->loop; inst = inst->next)
            if (inst->op == IR_LOAD && inst->space >= IR_SPACE_ARG)
                return true;
    }
    return false;
}

static uint32_t count_subslices(const struct gen_device *device)
{
    return device->slices * device->subslices_per_slice;
}

/* How many groups a subslice may hold. Zero if the TLB is no limit, or if one group is too many. */
static uint32_t limit_on_groups(const struct attempt *a, const struct ir_facts *launch, uint32_t pages)
{
    const struct gen_device *device = a->target->device;
    uint32_t entries = device->timing->caches.tlb.sets * device->timing->caches.tlb.ways;
    uint32_t pages_of_round = pages * count_subslices(device);
    struct cruller_kernel running = *launch->unit->kernel;

    running.simd_width = a->rival->code.simd_width;
    running.uses_barrier = a->rival->code.uses_barrier;
    if (!pages || pages_of_round > entries ||
        pages_of_round * resident_groups(launch->unit, &running) < THRASHING * entries)
        return 0;
    return 1U << log2_floor(entries / pages_of_round);
}

/* Of one EU, as all estimates are. The EUs share the walker. */
static float walk_clocks(const struct gen_device *device, float lines)
{
    return lines *
           (float)(device->timing->line.page_walk * count_subslices(device) * device->eus_per_subslice) /
           GEN_PORT_CLOCK;
}

/* The pitch of the rows decides the gain, so the numbers in addresses become guards too. */
static bool specialise_for_addresses(const struct attempt *a, struct candidate *c)
{
    const struct ir_facts launch = launch_of(a, c->unit);

    ir_pick_numbers(&launch, IR_FOR_PAGES, &c->guards);
    take_property(a, c, CRULLER_GUARD_NO_INNER_POINTERS);
    take_property(a, c, CRULLER_GUARD_DISTINCT_BUFFERS);
    return apply_guards(a, c);
}

enum cruller_status compile_for_few_groups(const struct attempt *a, float clocks_to_beat, struct candidate *c)
{
    const struct gen_device *device = a->target->device;

    /* Groups that wait for each other count on running at once. */
    if (!loads_in_loops(a->stored) || a->stored->functions.count > 1 ||
        ir_survey(vec_last(&a->stored->functions)).may_spin)
        return CRULLER_NO_GAIN;
    *c = (struct candidate){.unit = ir_copy_unit(a->stored)};
    if (!specialise_for_addresses(a, c))
        return CRULLER_BAD_PROGRAM;

    const struct ir_facts launch = launch_of(a, c->unit);
    ir_note_launch_size(&launch);

    struct ir_page_use use = ir_find_page_use(&launch);
    uint32_t groups = limit_on_groups(a, &launch, use.pages);
    c->saved_clocks = walk_clocks(device, use.lines);
    if (!groups || c->saved_clocks < FEW_GROUPS_MUST_GAIN * clocks_to_beat)
        return CRULLER_NO_GAIN;

    /* The back end goes by the second. */
    struct cruller_kernel *code = c->unit->kernel;
    code->least_local_bytes = device->local_memory_bytes / groups;
    code->local_bytes = MAX(code->local_bytes, code->least_local_bytes);
    if (choose_lanes(c->unit).may_assume_lockstep)
        c->unit->min_width = a->kernel->simd_width;

    enum cruller_status status = compile_for_launch(a, c, 0, a->rival->code.spill_count);
    if (status == CRULLER_OK && c->saved_clocks < FEW_GROUPS_MUST_GAIN * c->clocks)
        return CRULLER_NO_GAIN;
    return status;
}
