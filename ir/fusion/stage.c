/* Turns a launch into a function of the index alone:
 *
 * 1. Its range becomes constants, and so do the arguments that decide where it reads and writes, and whether.
 * 2. A grid-stride loop gives way to more work-items.
 * 3. The tests of the index that stand before all its writes give its domain.
 * 4. Within the domain, such tests are constants. So the usual kernel is left without a branch. */
#include "ir/analysis/counter.h"
#include "ir/fusion/fusion.h"
#include "ir/pipeline/pipeline.h"
#include "ir/variants/variants.h"
#include "program/guards.h"

enum { MAX_CONDITION_DEPTH = 8, MAX_SHORT_TRIPS = 256 };

static bool is_supported(const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_LOAD:
    case IR_STORE:
        if (inst->flags & IR_VOLATILE)
            return false;
        return inst->space >= IR_SPACE_ARG || inst->space == IR_SPACE_DATA;
    case IR_PAYLOAD:
        return inst->field.kind != CRULLER_FIELD_LAUNCH && inst->field.kind != CRULLER_FIELD_LOCAL_OFFSET;
    case IR_CONST:
    case IR_UNDEF:
    case IR_GROUP_ID:
    case IR_LOCAL_ID:
    case IR_PHI:
    case IR_EXTRACT:
    case IR_SAMPLE:
    case IR_FETCH:
    case IR_IMAGE_WRITE:
        return true;
    default:
        return ir_has(inst, IR_PURE | IR_ENDS_BLOCK);
    }
}

static bool check_operations(const struct ir_unit *unit, struct text *log)
{
    const struct ir_function *function = vec_last(&unit->functions);

    if (unit->width)
        return log_error(log, "'%s' depends on the width of its threads", unit->kernel->name);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (!is_supported(inst))
                return log_error(log, "'%s' has a '%s' that cannot be fused", unit->kernel->name,
                                 ir_ops[inst->op].name);
    }
    return true;
}

/* By value, but for what only later iterations of a loop bring. */
static bool *find_loaded_values(const struct ir_function *function)
{
    bool *is_loaded = arena_array(function->arena, bool, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            is_loaded[inst->id] = inst->type == IR_TUPLE;
            ir_foreach_src (source, inst)
                is_loaded[inst->id] |= is_loaded[(*source)->id];
        }
    }
    return is_loaded;
}

static void mark_steering(const struct ir_inst *value, const bool *is_loaded, bool *steers)
{
    bool joins_bools = value->type == IR_BOOL && !ir_is(value, IR_COMPARE);

    if (steers[value->id] || (is_loaded[value->id] && !joins_bools) ||
        (ir_is(value, IR_FLOAT) && ir_is(value, IR_COMPARE)))
        return;
    steers[value->id] = true;
    ir_foreach_src (source, value)
        mark_steering(*source, is_loaded, steers);
}

/* By value: what an address, a coordinate or a condition comes from, unless memory has a part in that. */
static bool *find_steering_values(const struct ir_function *function)
{
    const bool *is_loaded = find_loaded_values(function);
    bool *steers = arena_array(function->arena, bool, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op == IR_BRANCH || inst->flags & IR_GUARDED)
                mark_steering(inst->src[inst->src_count - 1], is_loaded, steers);
            for (uint32_t i = 0; ir_reaches_object(inst) && i < ir_place_source_count(inst); i++)
                mark_steering(inst->src[i], is_loaded, steers);
        }
    }
    return steers;
}

static bool is_about_steering(const struct ir_function *function, const bool *steers,
                              const struct cruller_guard *fact)
{
    ir_foreach_inst (inst, function->blocks.items[0])
        if (inst->op == IR_PAYLOAD && steers[inst->id] && ir_guard_is_about(fact, inst))
            return true;
    return false;
}

static bool is_about_range(const struct ir_inst *inst)
{
    return inst->op == IR_PAYLOAD && inst->field.kind >= CRULLER_FIELD_WORK_DIM &&
           inst->field.kind <= CRULLER_FIELD_GROUP_COUNT;
}

/* The range is part of the shape, and so needs no guard. */
static void put_in_facts(struct ir_stage *stage, const struct cruller_guard *facts, uint32_t fact_count)
{
    struct ir_unit *unit = stage->unit;
    const struct ir_function *function = vec_last(&unit->functions);
    const bool *steers = find_steering_values(function);
    VEC(struct cruller_guard) picked = {0};

    vec_push(unit->arena, &picked, (struct cruller_guard){.kind = CRULLER_GUARD_NO_INNER_POINTERS});
    for (const struct cruller_guard *fact = facts; fact < facts + fact_count; fact++) {
        bool is_value = fact->kind == CRULLER_GUARD_VALUE;

        if (guard_info(fact)->subject == GUARD_OF_PROPERTY ||
            (is_value && !is_about_steering(function, steers, fact)))
            continue;
        vec_push(unit->arena, &picked, *fact);
        if (guard_info(fact)->subject == GUARD_OF_ARGUMENT)
            vec_push(unit->arena, &stage->guards, *fact);
    }
    ir_specialise(unit, picked.items, picked.count);
}

static bool find_range(struct ir_stage *stage, const struct ir_facts *facts)
{
    for (unsigned axis = 0; axis < FUSION_AXES; axis++) {
        uint64_t local = ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, axis);
        uint64_t end = local * ir_known_size(facts, CRULLER_FIELD_GROUP_COUNT, axis);

        if (!end || end > INT32_MAX)
            return false;
        stage->domain.local[axis] = local;
        stage->domain.end[axis] = end;
    }
    return true;
}

/* The fused kernel has a range of its own. */
static bool reads_range(const struct ir_function *function)
{
    ir_foreach_inst (inst, function->blocks.items[0])
        if (is_about_range(inst))
            return true;
    return false;
}

static bool fold_decided_tests(struct ir_stage *stage, const struct debug_options *debug, struct text *log)
{
    struct ir_function *function = vec_last(&stage->unit->functions);
    struct ir_linear_values values = ir_find_linear_values(function, &stage->domain);
    bool has_folded = false, outcome;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (ir_is_decided(&values, inst, &outcome)) {
                ir_replace(inst, ir_const(function, IR_BOOL, outcome));
                has_folded = true;
            }
        }
    }
    return !has_folded || ir_clean(stage->unit, debug, log);
}

/* Leaves in `box` at least the work-items for which the bool has this outcome. */
static void narrow(const struct ir_linear_values *values, const struct ir_inst *condition, bool outcome,
                   unsigned depth, struct ir_grid *box)
{
    unsigned axis;
    int64_t end;

    if (ir_is_threshold(values, condition, outcome, &axis, &end))
        box->end[axis] = MIN(box->end[axis], end);
    else if (depth && condition->op == IR_NOT)
        narrow(values, condition->src[0], !outcome, depth - 1, box);
    else if (depth && condition->op == (outcome ? IR_AND : IR_OR))
        ir_foreach_src (source, condition)
            narrow(values, *source, outcome, depth - 1, box);
}

static struct ir_grid box_of_write(const struct ir_linear_values *values, const struct ir_inst *write)
{
    struct ir_grid box = values->grid;

    if (write->flags & IR_GUARDED)
        narrow(values, write->src[write->src_count - 1], true, MAX_CONDITION_DEPTH, &box);
    for (const struct ir_block *block = write->block; block->index; block = block->dominator) {
        const struct ir_block *pred = block->preds.items[0];

        if (block->preds.count == 1 && pred->last->op == IR_BRANCH)
            narrow(values, pred->last->src[0], pred->succ[0] == block, MAX_CONDITION_DEPTH, &box);
    }
    return box;
}

/* False if nothing is left. */
static bool shrink_domain(struct ir_stage *stage)
{
    const struct ir_function *function = vec_last(&stage->unit->functions);
    struct ir_linear_values values = ir_find_linear_values(function, &stage->domain);
    uint32_t *end = stage->domain.end;

    memset(end, 0, sizeof(stage->domain.end));
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!ir_writes_object(inst))
                continue;

            struct ir_grid box = box_of_write(&values, inst);
            for (unsigned axis = 0; axis < FUSION_AXES; axis++)
                end[axis] = MAX(end[axis], box.end[axis]);
        }
    }
    return end[0] && end[1] && end[2];
}

static bool has_long_loop(const struct ir_function *function)
{
    struct ir_counted_loop loop;

    ir_foreach_block (block, function) {
        if (!block->latch)
            continue;
        if (block->loop_depth > 1 || !ir_find_counter(block, &loop) || !loop.trip_count ||
            loop.trip_count > MAX_SHORT_TRIPS)
            return true;
    }
    return false;
}

bool ir_prepare_stage(struct ir_stage *stage, const struct cruller_guard *facts, uint32_t fact_count,
                      const struct debug_options *debug, struct text *log)
{
    struct ir_unit *unit = stage->unit;
    const struct ir_function *function = vec_last(&unit->functions);
    const char *name = unit->kernel->name;

    if (!check_operations(unit, log))
        return false;
    if (!find_range(stage, &(struct ir_facts){unit, facts, fact_count}))
        return log_error(log, "the range of '%s' is uneven, or too large", name);
    put_in_facts(stage, facts, fact_count);
    if (!ir_clean(unit, debug, log) || !fold_decided_tests(stage, debug, log))
        return false;
    if (reads_range(function))
        return log_error(log, "'%s' reads more numbers than its facts have", name);
    if (ir_flatten_grid_stride(stage) && !ir_clean(unit, debug, log))
        return false;
    if (!shrink_domain(stage))
        return log_error(log, "'%s' writes nothing", name);
    if (!fold_decided_tests(stage, debug, log))
        return false;
    stage->may_run_long = has_long_loop(function);
    return vec_last(&function->blocks)->last->op == IR_RETURN || log_error(log, "'%s' never ends", name);
}
