/* What a kernel could gain from knowing more about its launch. Where that is much, it gets a second code,
 * which the driver takes whenever the presumptions hold. */
#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/stride.h"
#include "ir/build/copy.h"
#include "ir/passes.h"

/* Costs count instructions on all lanes. A loop is taken to run eight times. */
enum { UNIFORM_SHARE = 4, MESSAGE_COST = 6, DIVISION_COST = 12, MAX_INSTRUCTIONS = 3000 };

/* A second code takes as long again to compile, so it must promise this much: a share of the whole cost. */
#define ROWS_MUST_SAVE 0.17F
#define DISTINCT_MUST_TOUCH 0.04F

/* Applications that choose a group's shape most often make it this wide. */
enum { USUAL_ROW = 16, MIN_WIDTH = 8, MAX_WIDTH = 32 };

struct survey {
    float cost, lane_messages, image_reads;
    float held_back; /* The cost of loads that could go sooner, or to the sampler, if no other buffer were
                        theirs. */
    unsigned instructions;
    bool writes_anywhere, uses_later_axes, cooperates;
};

static float cost_of(const struct ir_inst *inst)
{
    float cost =
        ir_is_access(inst) || inst->op == IR_SAMPLE || inst->op == IR_FETCH || inst->op == IR_IMAGE_WRITE
            ? MESSAGE_COST
        : inst->op >= IR_UDIV && inst->op <= IR_SREM ? DIVISION_COST
                                                     : ir_has(inst, IR_PURE);

    cost *= ir_is_access(inst) && inst->op != IR_ATOMIC ? (float)div_round_up(inst->bytes, 4) : 1;
    return inst->divergent ? cost : cost / UNIFORM_SHARE;
}

/* `stored` is the last store to a buffer before it, and `loop_stores` tells of those in its loop. */
static bool is_held_back(const struct ir_inst *load, const struct ir_inst *stored, bool loop_stores)
{
    if (load->op != IR_LOAD || load->space < IR_SPACE_ARG || load->flags & (IR_VOLATILE | IR_INVARIANT))
        return false;
    if (loop_stores || (stored && stored->block == load->block && stored->space != load->space))
        return true;
    return load->block->loop && ir_suits_sampler(load) &&
           ir_lane_stride(load->src[0]) == IR_STRIDE_NON_AFFINE;
}

static bool writes_buffer(const struct ir_inst *inst)
{
    return (inst->op == IR_STORE || inst->op == IR_ATOMIC) && ir_is_buffer(inst->space);
}

static void survey_block(const struct ir_block *block, bool loop_stores, struct survey *survey)
{
    const struct ir_inst *stored = NULL;
    float runs = ir_frequency(block);

    ir_foreach_inst (inst, block) {
        survey->instructions++;
        survey->cost += runs * cost_of(inst);
        survey->held_back += is_held_back(inst, stored, loop_stores) ? runs * MESSAGE_COST : 0;
        survey->image_reads += inst->op == IR_SAMPLE || inst->op == IR_FETCH ? runs : 0;
        if (ir_is_access(inst) && inst->divergent && ir_is_buffer(inst->space) &&
            ir_lane_stride(inst->src[0]) != IR_STRIDE_NON_AFFINE)
            survey->lane_messages += runs;
        survey->uses_later_axes |= inst->op == IR_LOCAL_ID && inst->axis;
        survey->cooperates |= inst->op == IR_BARRIER || (ir_is_access(inst) && inst->space == IR_SPACE_LOCAL);
        survey->writes_anywhere |= writes_buffer(inst) && inst->space == IR_SPACE_GLOBAL;
        stored = writes_buffer(inst) ? inst : stored;
    }
}

static struct survey survey_function(struct ir_function *function)
{
    bool *stores = arena_array(function->arena, bool, function->blocks.count);
    struct survey survey = {0};

    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        for (const struct ir_inst *inst = block->first; inst && block->loop; inst = inst->next)
            stores[block->loop->index] |= inst->op == IR_STORE && writes_buffer(inst);
    }
    ir_foreach_block (block, function)
        survey_block(block, block->loop && stores[block->loop->index], &survey);
    return survey;
}

/* The widest thread that lies in one row: for certain if the size of the group is required. */
static unsigned row_width(const struct cruller_kernel *kernel, const struct survey *survey)
{
    uint32_t required = kernel->required_group_size[0];

    return required ? MIN(required & -required, MAX_WIDTH) : survey->cooperates ? USUAL_ROW : MAX_WIDTH;
}

static bool gains_from_rows(struct ir_function *function, const struct survey *general)
{
    function->in_rows = true;

    float cost = survey_function(function).cost;
    function->in_rows = false;
    ir_estimate_divergence(function);
    return cost < (1 - ROWS_MUST_SAVE) * general->cost;
}

static void presume_no_bias(struct ir_function *function)
{
    ir_foreach_inst (inst, function->blocks.items[0])
        if (ir_is_bias(inst))
            ir_replace(inst, ir_const(function, IR_B32, 0));
}

static void add_faster(struct ir_unit *unit, bool rows, bool distinct, unsigned max_width)
{
    struct ir_unit *faster = unit->faster = arena_copy(unit->arena, unit, sizeof(*unit));

    faster->faster = NULL;
    faster->kernel = arena_copy(unit->arena, unit->kernel, sizeof(*unit->kernel));
    faster->kernel->needs_rows = rows;
    faster->kernel->needs_distinct_buffers = distinct;
    faster->max_width = rows ? max_width : 0;
    memset(&faster->functions, 0, sizeof(faster->functions));
    vec_push(unit->arena, &faster->functions, ir_copy_function(unit->functions.items[0]));
    faster->functions.items[0]->in_rows |= rows;
    presume_no_bias(faster->functions.items[0]);
    ir_mark_invariant_loads(faster);
    ir_simplify(faster->functions.items[0]);
    ir_remove_dead_code(faster->functions.items[0]);
}

void ir_presume(struct ir_unit *unit)
{
    struct ir_function *function = vec_last(&unit->functions);
    struct cruller_kernel *kernel = unit->kernel;
    struct survey survey = survey_function(function);
    unsigned width = row_width(kernel, &survey);

    /* Sub-groups show which lane a work-item has. */
    kernel->lanes_in_tiles = !unit->width && survey.uses_later_axes && !survey.cooperates &&
                             survey.image_reads > 2 * survey.lane_messages;
    if (unit->functions.count > 1)
        return;

    bool may_use_rows =
        survey.uses_later_axes && !kernel->lanes_in_tiles && width >= MAX(unit->width, MIN_WIDTH);
    if (may_use_rows && kernel->required_group_size[0] && width == MAX_WIDTH &&
        !kernel->allows_uneven_groups) {
        function->in_rows = true;
        may_use_rows = false;
    }
    if (survey.instructions > MAX_INSTRUCTIONS)
        return;

    bool rows = may_use_rows && gains_from_rows(function, &survey);
    bool distinct = !survey.writes_anywhere && survey.held_back > DISTINCT_MUST_TOUCH * survey.cost;
    if (rows || distinct)
        add_faster(unit, rows, distinct, width);
}
