/* Which numbers of a launch are worth a guard: those that decide how long a loop runs, which way all lanes
 * go, what is divided by, or where in private or local memory an access goes. Others would gain little, and
 * would tie the variant to one size of the problem. */
#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/variants/variants.h"
#include "program/guards.h"

struct slice {
    struct arena *arena;
    bool *contains; /* By id. */
    VEC(const struct ir_inst *) unvisited;
};

static void add(struct slice *slice, const struct ir_inst *inst)
{
    if (!slice->contains[inst->id])
        vec_push(slice->arena, &slice->unvisited, inst);
    slice->contains[inst->id] = true;
}

static bool leaves_loop(const struct ir_block *block)
{
    return !ir_loop_contains(block->loop, block->succ[0]) || !ir_loop_contains(block->loop, block->succ[1]);
}

/* A subroutine gets the kernel's arguments as parameters, which stay unknown to it. */
static void add_deciding_source(struct slice *slice, const struct ir_inst *inst, bool has_barrier)
{
    bool is_choice = inst->op == IR_BRANCH || inst->op == IR_SELECT;
    bool is_exit = inst->op == IR_BRANCH && leaves_loop(inst->block);
    bool is_on_chip =
        ir_is_access(inst) && (inst->space == IR_SPACE_PRIVATE || inst->space == IR_SPACE_LOCAL);

    /* Most often that is a test for the edge of the problem, which no work-item of this launch may fail. */
    if (has_barrier && inst->op == IR_BRANCH)
        add(slice, inst->src[0]);
    if (is_exit || (is_choice && !inst->src[0]->divergent) || is_on_chip)
        add(slice, inst->src[0]);
    if (ir_is(inst, IR_DIVISION))
        add(slice, inst->src[1]);
}

static bool has_barrier(const struct ir_function *function)
{
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->op == IR_BARRIER)
                return true;
    }
    return false;
}

static bool is_about(const struct cruller_guard *guard, const struct ir_inst *leaf, bool counts_groups)
{
    if (leaf->op == IR_GROUP_ID)
        return counts_groups && guard->kind == CRULLER_GUARD_GROUP_COUNT && guard->index == leaf->axis;
    return leaf->op == IR_PAYLOAD && ir_guard_is_about(guard, leaf);
}

static void mark_deciding(const struct ir_facts *facts, struct ir_function *function, bool *is_picked)
{
    struct slice slice = {.arena = function->arena,
                          .contains = arena_array(function->arena, bool, function->id_count)};

    bool cooperates = has_barrier(function);

    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            add_deciding_source(&slice, inst, cooperates);
    }
    while (slice.unvisited.count) {
        const struct ir_inst *inst = vec_pop(&slice.unvisited);

        for (size_t i = 0; ir_has(inst, IR_LEAF) && i < facts->count; i++)
            is_picked[i] |= is_about(&facts->guards[i], inst, cooperates);
        if (inst->op == IR_PHI || inst->op == IR_BROADCAST ||
            (ir_has(inst, IR_PURE) && !ir_is(inst, IR_FLOAT)))
            ir_foreach_src (source, inst)
                add(&slice, *source);
    }
}

/* The width depends on the size of a launch only if that leaves the GPU partly idle. */
static bool is_small(const struct ir_facts *facts)
{
    uint64_t items = 1;

    for (unsigned axis = 0; axis < 3; axis++) {
        items *= ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, axis);
        items = MIN(items, UINT32_MAX) * ir_known_size(facts, CRULLER_FIELD_GROUP_COUNT, axis);
        items = MIN(items, UINT32_MAX);
    }
    return items && items < (uint64_t)GEN_WIDEST_SIMD * gen_device_threads(facts->unit->device);
}

void ir_pick_numbers(const struct ir_facts *facts, bool *is_picked)
{
    bool sizes_matter = !facts->unit->width && is_small(facts);

    for (size_t i = 0; i < facts->count; i++) {
        enum cruller_guard_kind kind = facts->guards[i].kind;

        is_picked[i] |= kind == CRULLER_GUARD_LOCAL_SIZE || kind == CRULLER_GUARD_LOCAL_BYTES ||
                        (kind == CRULLER_GUARD_GROUP_COUNT && sizes_matter);
    }
    vec_foreach (function, &facts->unit->functions)
        mark_deciding(facts, *function, is_picked);
}
