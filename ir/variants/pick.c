/* Which numbers of a launch are worth a guard: those that decide how long a loop runs, which way all lanes
 * go, what is divided by, or where in private or local memory an access goes; and those that let accesses to
 * images, or those of a cell, be combined. Others would gain little, and
 * would tie the variant to one size of the problem. */
#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/variants/images.h"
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

struct picker {
    const struct ir_facts *facts;
    enum ir_purpose purpose;
    bool *is_picked;      /* By fact. */
    ir_guard_list weaker; /* Each follows from some fact. */
};

static void pick_exactly(struct picker *p, enum cruller_guard_kind kind, unsigned index)
{
    for (size_t i = 0; i < p->facts->count; i++)
        p->is_picked[i] |= p->facts->guards[i].kind == kind && p->facts->guards[i].index == index;
}

/* Adds `guard` if the facts imply it. */
static void pick_weaker(struct picker *p, struct cruller_guard guard)
{
    struct cruller_field field = guard_field(&guard);
    struct ir_knowledge found = ir_knowledge_of(p->facts, &field);
    uint64_t possible = (~found.known | found.bits) & UINT32_MAX;

    vec_foreach (other, &p->weaker)
        if (other->kind == guard.kind && other->index == guard.index && other->offset == guard.offset &&
            other->relation == guard.relation)
            return;
    if (guard_admits(&guard, guard.relation == CRULLER_AT_MOST ? MIN(possible, found.largest) : possible))
        vec_push(p->facts->unit->arena, &p->weaker, guard);
}

static void pick_format(struct picker *p, const struct ir_inst *access, unsigned channels)
{
    pick_exactly(p, CRULLER_GUARD_IMAGE_CHANNEL_ORDER, access->image);
    pick_exactly(p, CRULLER_GUARD_IMAGE_CHANNEL_TYPE, access->image);
    if (access->op == IR_IMAGE_WRITE)
        pick_weaker(p, (struct cruller_guard){CRULLER_GUARD_IMAGE_WIDTH, CRULLER_MULTIPLE_OF, access->image,
                                              .value = IR_MAX_TUPLE / channels});
}

/* Neighbours read neighbouring texels if the factors in their coordinates are known, and if the other numbers
 * are too small to wrap. */
static void pick_in_coordinate(struct picker *p, struct slice *exact, const struct ir_inst *inst)
{
    struct cruller_guard bound = {.kind = CRULLER_GUARD_GROUP_COUNT, .index = inst->axis};

    if (inst->op == IR_MUL || inst->op == IR_SHL)
        ir_foreach_src (source, inst)
            if (!(*source)->divergent)
                add(exact, *source);
    if (inst->op == IR_PAYLOAD) {
        struct cruller_field field = ir_field_of(inst);

        if (field.kind == CRULLER_FIELD_GLOBAL_OFFSET)
            add(exact, inst);
        if (field.kind != CRULLER_FIELD_VALUE || inst->type != IR_B32 ||
            !guard_for_field(p->facts->unit->kernel, &field, &bound) || bound.size != sizeof(uint32_t))
            return;
    } else if (inst->op != IR_GROUP_ID) {
        return;
    }
    bound.relation = CRULLER_AT_MOST;
    bound.value = UINT16_MAX;
    pick_weaker(p, bound);
}

static void add_places(struct picker *p, const struct ir_inst *inst, struct slice *exact,
                       struct slice *coordinates)
{
    if (ir_is_access(inst) && inst->src[0]->divergent && p->purpose != IR_FOR_GROUPS)
        add(exact, inst->src[0]);
    if ((inst->op != IR_SAMPLE && inst->op != IR_FETCH && inst->op != IR_IMAGE_WRITE) ||
        !ir_is_2d_image(p->facts, inst->image))
        return;

    unsigned channels = ir_narrow_format_of(p->facts, inst->image).channels;
    if (channels)
        pick_format(p, inst, channels);
    if (!channels && p->purpose != IR_FOR_CELLS)
        return;
    if (inst->op == IR_SAMPLE && !inst->sampler_is_literal)
        pick_exactly(p, CRULLER_GUARD_SAMPLER_BITS, inst->sampler);
    for (unsigned axis = 0; axis < MIN(inst->src_count, 2); axis++)
        add(coordinates, inst->src[axis]);
}

static bool passes_integers_on(const struct ir_inst *inst)
{
    return inst->op == IR_PHI || inst->op == IR_BROADCAST ||
           (ir_has(inst, IR_PURE) && !ir_is(inst, IR_FLOAT));
}

static struct slice new_slice(const struct ir_function *function)
{
    return (struct slice){function->arena,
                          .contains = arena_array(function->arena, bool, function->id_count)};
}

static void pick_in_function(struct picker *p, struct ir_function *function)
{
    struct slice exact = new_slice(function), coordinates = new_slice(function);
    bool cooperates = has_barrier(function);

    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            add_deciding_source(&exact, inst, cooperates);
            add_places(p, inst, &exact, &coordinates);
        }
    }
    while (coordinates.unvisited.count) {
        const struct ir_inst *inst = vec_pop(&coordinates.unvisited);

        pick_in_coordinate(p, &exact, inst);
        if (passes_integers_on(inst) || inst->op == IR_S2F || inst->op == IR_U2F ||
            ir_is_with_const(inst, IR_FADD))
            ir_foreach_src (source, inst)
                add(&coordinates, *source);
    }
    while (exact.unvisited.count) {
        const struct ir_inst *inst = vec_pop(&exact.unvisited);

        for (size_t i = 0; inst->op == IR_PAYLOAD && i < p->facts->count; i++)
            p->is_picked[i] |= ir_guard_is_about(&p->facts->guards[i], inst);
        if (inst->op == IR_GROUP_ID && cooperates)
            pick_exactly(p, CRULLER_GUARD_GROUP_COUNT, inst->axis);
        if (passes_integers_on(inst))
            ir_foreach_src (source, inst)
                add(&exact, *source);
    }
}

static void pick_groups(struct picker *p)
{
    bool sizes_matter = !p->facts->unit->width && is_small(p->facts);

    for (unsigned axis = 0; axis < 3; axis++) {
        pick_exactly(p, CRULLER_GUARD_LOCAL_SIZE, axis);
        if (sizes_matter)
            pick_exactly(p, CRULLER_GUARD_GROUP_COUNT, axis);
    }
    pick_exactly(p, CRULLER_GUARD_LOCAL_BYTES, 0);
}

static bool is_known_exactly(const ir_guard_list *list, const struct cruller_guard *guard)
{
    vec_foreach (other, list)
        if (other->kind == guard->kind && other->index == guard->index && other->offset == guard->offset &&
            other->relation == CRULLER_EQUALS)
            return true;
    return false;
}

void ir_pick_numbers(const struct ir_facts *facts, enum ir_purpose purpose, ir_guard_list *picked)
{
    struct arena *arena = facts->unit->arena;
    struct picker p = {facts, purpose, .is_picked = arena_array(arena, bool, facts->count)};

    if (purpose != IR_FOR_CELLS)
        pick_groups(&p);
    vec_foreach (function, &facts->unit->functions)
        pick_in_function(&p, *function);

    /* A least size would only tie the variant to large launches. */
    for (size_t i = 0; i < facts->count; i++)
        if (p.is_picked[i] && facts->guards[i].relation != CRULLER_AT_LEAST)
            vec_push(arena, picked, facts->guards[i]);
    vec_foreach (guard, &p.weaker)
        if (!is_known_exactly(picked, guard))
            vec_push(arena, picked, *guard);
}
