/* One walk over a kernel estimates what it could gain from knowing more about its launch. That decides the
 * order of its lanes, and whether it gets a variant at once. */
#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/stride.h"
#include "ir/passes.h"
#include "ir/variants/variants.h"

/* A loop is taken to run eight times. */
enum { UNIFORM_SHARE = 4, MESSAGE_COST = 6, DIVISION_COST = 12, MAX_INSTRUCTIONS = 3000 };

/* A variant takes as long again to compile, so it must promise this much: a share of the whole cost. */
#define ROWS_MUST_SAVE 0.17F
#define DISTINCT_MUST_TOUCH 0.04F

/* Lanes of one parity spread over four times the area, so their accesses touch more lines. */
#define PARITY_MUST_DECIDE 0.5F

/* Applications that choose a group's shape most often make it this wide. */
enum { USUAL_ROW = 16 };

static bool reads_image(const struct ir_inst *inst)
{
    return inst->op == IR_SAMPLE || inst->op == IR_FETCH || inst->op == IR_GATHER;
}

static float cost_of(const struct ir_inst *inst)
{
    float cost = ir_has(inst, IR_PURE) ? 1 : 0;

    if (ir_is_access(inst) || reads_image(inst) || inst->op == IR_IMAGE_WRITE || inst->op == IR_WIDE_WRITE)
        cost = MESSAGE_COST;
    else if (ir_is(inst, IR_DIVISION))
        cost = DIVISION_COST;
    cost *= ir_is_access(inst) && inst->op != IR_ATOMIC ? (float)div_round_up(inst->bytes, 4) : 1;
    return inst->divergent ? cost : cost / UNIFORM_SHARE;
}

/* `stored` is the last store to a buffer before it, and `loop_stores` tells of those in its loop. */
static bool is_held_back(const struct ir_inst *load, const struct ir_inst *stored, bool loop_stores)
{
    if (load->op != IR_LOAD || load->space < IR_SPACE_ARG || load->flags & (IR_VOLATILE | IR_INVARIANT))
        return false;
    return loop_stores || (stored && stored->block == load->block && stored->space != load->space);
}

static bool writes_buffer(const struct ir_inst *inst)
{
    return (inst->op == IR_STORE || inst->op == IR_ATOMIC) && ir_is_buffer(inst->space);
}

static void survey_block(const struct ir_block *block, bool loop_stores, struct ir_survey *survey)
{
    const struct ir_inst *stored = NULL;
    float runs = ir_frequency(block);

    ir_foreach_inst (inst, block) {
        survey->instructions++;
        survey->cost += runs * cost_of(inst);
        survey->held_back += is_held_back(inst, stored, loop_stores) ? runs * MESSAGE_COST : 0;
        survey->image_reads += reads_image(inst) ? runs : 0;
        if (ir_is_access(inst) && inst->divergent && ir_is_buffer(inst->space) &&
            ir_lane_stride(inst->src[0]) != IR_STRIDE_NON_AFFINE)
            survey->lane_messages += runs;
        survey->uses_later_axes |= inst->op == IR_LOCAL_ID && inst->axis;
        survey->cooperates |= inst->op == IR_BARRIER || ir_is_local_access(inst);
        survey->may_assume_lockstep |=
            ir_is_local_access(inst) && inst->op != IR_ATOMIC && inst->flags & IR_VOLATILE;
        survey->may_spin |=
            block->loop && (inst->op == IR_ATOMIC || (inst->op == IR_LOAD && inst->flags & IR_VOLATILE));
        survey->writes_anywhere |= writes_buffer(inst) && inst->space == IR_SPACE_GLOBAL;
        stored = writes_buffer(inst) ? inst : stored;
    }
}

static float cost_under_parity(const struct ir_function *function)
{
    const bool *depends_on_parity = ir_find_parity_blocks(function);
    float cost = 0;

    ir_foreach_block (block, function) {
        if (!depends_on_parity[block->index])
            continue;
        ir_foreach_inst (inst, block)
            cost += ir_frequency(block) * cost_of(inst);
    }
    return cost;
}

static struct ir_survey survey_blocks(struct ir_function *function)
{
    bool *stores = arena_array(function->arena, bool, function->blocks.count);
    struct ir_survey survey = {0};

    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        for (const struct ir_inst *inst = block->first; inst && block->loop; inst = inst->next)
            stores[block->loop->index] |= inst->op == IR_STORE && writes_buffer(inst);
    }
    ir_foreach_block (block, function)
        survey_block(block, block->loop && stores[block->loop->index], &survey);
    return survey;
}

struct ir_survey ir_survey(struct ir_function *function)
{
    struct ir_survey survey = survey_blocks(function);

    if (survey.image_reads && survey.uses_later_axes)
        survey.parity_cost = cost_under_parity(function);
    return survey;
}

/* The widest thread that lies in one row: for certain if the size of the group is required. */
static unsigned row_width(const struct cruller_kernel *kernel, const struct ir_survey *survey)
{
    uint32_t required = kernel->required_group_size[0];

    if (required)
        return MIN(required & -required, GEN_WIDEST_SIMD);
    return survey->cooperates ? USUAL_ROW : GEN_WIDEST_SIMD;
}

static bool gains_from_rows(struct ir_function *function, const struct ir_survey *general)
{
    function->in_rows = true;

    float cost = survey_blocks(function).cost;
    function->in_rows = false;
    ir_estimate_divergence(function);
    return cost < (1 - ROWS_MUST_SAVE) * general->cost;
}

static bool may_use_rows(const struct ir_unit *unit, const struct ir_survey *survey)
{
    return unit->functions.count == 1 && survey->uses_later_axes && !unit->kernel->lanes_in_tiles &&
           row_width(unit->kernel, survey) >= MAX(unit->width, GEN_NARROWEST_SIMD);
}

void ir_choose_lanes(struct ir_unit *unit, const struct ir_survey *survey)
{
    struct ir_function *function = vec_last(&unit->functions);
    struct cruller_kernel *kernel = unit->kernel;
    unsigned width = row_width(kernel, survey);

    if (function->in_rows) {
        kernel->lanes_in_tiles = false;
        kernel->lanes_by_parity = false;
        unit->max_width = MAX(width, GEN_NARROWEST_SIMD);
        return;
    }

    /* Sub-groups show which lane a work-item has. */
    kernel->lanes_in_tiles = !unit->width && survey->uses_later_axes && !survey->cooperates &&
                             survey->image_reads > 2 * survey->lane_messages;
    kernel->lanes_by_parity =
        kernel->lanes_in_tiles && survey->parity_cost > PARITY_MUST_DECIDE * survey->cost;
    function->in_rows = may_use_rows(unit, survey) && kernel->required_group_size[0] &&
                        width == GEN_WIDEST_SIMD && !kernel->allows_uneven_groups;
}

struct ir_proposal ir_propose_variant(struct ir_unit *unit, const struct ir_survey *survey)
{
    struct ir_function *function = vec_last(&unit->functions);
    struct ir_proposal proposal = {0};

    if (unit->functions.count > 1 || survey->instructions > MAX_INSTRUCTIONS)
        return proposal;

    bool rows = !function->in_rows && may_use_rows(unit, survey) && gains_from_rows(function, survey);
    bool distinct = !survey->writes_anywhere && survey->held_back > DISTINCT_MUST_TOUCH * survey->cost;
    if (rows || distinct)
        proposal.guards[proposal.count++].kind = CRULLER_GUARD_NO_INNER_POINTERS;
    if (distinct)
        proposal.guards[proposal.count++].kind = CRULLER_GUARD_DISTINCT_BUFFERS;
    if (rows)
        proposal.guards[proposal.count++].kind = CRULLER_GUARD_ROWS;
    return proposal;
}
