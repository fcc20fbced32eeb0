/* Unrolls the loops whose trip counts are known, so that their counters become constants. That is done for a
 * small loop; and for a far larger one if the source asks for it, or if the counter indexes a private array,
 * which can then become registers.
 *
 * Inner loops go first, and the result is cleaned up before the next level is measured. A loop whose count
 * follows from that of an outer or an earlier one is found in a later round. */
#include "ir/analysis/order.h"
#include "ir/analysis/private_variables.h"
#include "ir/build/rewrite.h"
#include "ir/opt/iterations.h"
#include "ir/opt/loop_body.h"
#include "ir/passes.h"

enum { MAX_ROUNDS = 10, MAX_STEPS_TO_FOLD = 16, MAX_ITERATIONS_TO_FOLD = 1024 };

/* A work-item has 512 bytes of registers at the narrowest SIMD width; not all of an array is live at once. */
enum { MAX_ARRAY_BYTES = 1024 };

/* A shorter array gains from an index that is constant only in part. */
enum { MAX_SHORT_ARRAY_BYTES = 128 };

/* In instructions, once unrolled. */
enum { MAX_SIZE = 400, MAX_DEMANDED_SIZE = 32768, MAX_GROWTH = 8 * MAX_DEMANDED_SIZE };

struct unroller {
    struct ir_function *function;
    bool *indexes_array;       /* By header. */
    const bool *is_unknowable; /* By value. Both are found once in a round, when they are needed. */
    uint32_t growth;
};

struct choice {
    struct ir_counted_loop loop;
    bool has_side_exits;
};

/* Whether unrolling can make a constant of it, once its sources are constant. */
static bool can_fold(const struct ir_inst *inst)
{
    return ir_has(inst, IR_PURE) || inst->op == IR_PHI || inst->op == IR_EXTRACT ||
           (inst->op == IR_LOAD && inst->space == IR_SPACE_DATA);
}

/* A vector with a variable index has become a chain of selects. */
static bool chooses_element(const struct ir_inst *select)
{
    const struct ir_inst *test = select->src[0], *rest = select->src[2];

    return ir_is_with_const(test, IR_EQ) && rest->op == IR_SELECT && ir_is_with_const(rest->src[0], IR_EQ) &&
           rest->src[0]->src[0] == test->src[0];
}

/* By id: the values that follow from the launch or from shared memory, however far loops are unrolled. */
static bool *find_unknowable_values(const struct ir_function *function)
{
    bool *is_unknowable = arena_array(function->scratch, bool, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            bool is_read = inst->op == IR_LOAD && inst->space != IR_SPACE_PRIVATE && !can_fold(inst);
            bool is_input = ir_has(inst, IR_LEAF) && inst->op != IR_CONST && inst->op != IR_UNDEF;

            is_unknowable[inst->id] = is_read || is_input;
            ir_foreach_src (source, inst)
                is_unknowable[inst->id] |= is_unknowable[(*source)->id];
        }
    }
    return is_unknowable;
}

static void find_loops_that_index_arrays(struct unroller *u)
{
    struct arena *scratch = u->function->scratch;
    ir_private_variable_list variables = ir_find_private_variables(u->function);
    bool *is_seen = arena_array(scratch, bool, u->function->id_count);
    VEC(const struct ir_inst *) pending = {0};

    const bool *is_unknowable = variables.count ? find_unknowable_values(u->function) : NULL;
    vec_foreach (variable, &variables) {
        if (variable->size > MAX_ARRAY_BYTES)
            continue;
        vec_foreach (access, &variable->accesses) {
            const struct ir_inst *address = (*access)->src[0];

            if (variable->size <= MAX_SHORT_ARRAY_BYTES || !is_unknowable[address->id])
                vec_push(scratch, &pending, address);
        }
    }

    ir_foreach_block (block, u->function) {
        for (const struct ir_inst *inst = block->first; block->loop && inst; inst = inst->next)
            if (inst->op == IR_SELECT && chooses_element(inst))
                vec_push(scratch, &pending, inst->src[0]->src[0]);
    }

    u->indexes_array = arena_array(scratch, bool, u->function->blocks.count);
    while (pending.count) {
        const struct ir_inst *inst = vec_pop(&pending);

        if (is_seen[inst->id] || !can_fold(inst))
            continue;
        is_seen[inst->id] = true;
        u->indexes_array[inst->block->index] |= inst->op == IR_PHI;
        ir_foreach_src (source, inst)
            vec_push(scratch, &pending, *source);
    }
}

/* The instructions that decide whether a loop repeats, each after its sources, with their present values. */
struct recurrence {
    const struct ir_counted_loop *loop;
    const struct ir_inst *steps[MAX_STEPS_TO_FOLD];
    struct ir_inst *values[MAX_STEPS_TO_FOLD];
    unsigned count, visits;
};

static struct ir_inst **place_of(struct recurrence *r, const struct ir_inst *inst)
{
    for (unsigned i = 0; i < r->count; i++)
        if (r->steps[i] == inst)
            return &r->values[i];
    return NULL;
}

/* False unless it follows from constants alone. A phi's source from the latch is left to the caller. */
static bool add_step(struct recurrence *r, const struct ir_inst *inst)
{
    bool is_state = inst->op == IR_PHI && inst->block == r->loop->header;

    if (inst->op == IR_CONST || place_of(r, inst))
        return true;
    if (++r->visits > MAX_STEPS_TO_FOLD)
        return false;
    if (is_state ? inst->src[r->loop->entry]->op != IR_CONST : !ir_has(inst, IR_PURE))
        return false;
    for (uint32_t i = 0; !is_state && i < inst->src_count; i++)
        if (!add_step(r, inst->src[i]))
            return false;
    r->values[r->count] = is_state ? inst->src[r->loop->entry] : NULL;
    r->steps[r->count++] = inst;
    return true;
}

static struct ir_inst *value_of(struct recurrence *r, struct ir_inst *inst)
{
    return inst->op == IR_CONST ? inst : *place_of(r, inst);
}

static bool fold_iteration(struct ir_function *function, struct recurrence *r)
{
    for (unsigned i = 0; i < r->count; i++) {
        struct ir_inst *sources[3], model = *r->steps[i];

        if (model.op == IR_PHI)
            continue;
        for (uint32_t n = 0; n < model.src_count; n++)
            sources[n] = value_of(r, model.src[n]);
        model.src = sources;
        r->values[i] = ir_fold_constants(function, &model);
        if (!r->values[i])
            return false;
    }
    return true;
}

static void take_back_edge(struct recurrence *r)
{
    struct recurrence before = *r;

    for (unsigned i = 0; i < r->count; i++)
        if (r->steps[i]->op == IR_PHI)
            r->values[i] = value_of(&before, r->steps[i]->src[r->loop->back]);
}

/* For a counter that doubles, halves, or is narrow or a float. Zero if the count is not found so. */
static uint32_t count_by_folding(struct ir_function *function, const struct ir_counted_loop *loop,
                                 uint32_t most)
{
    const struct ir_block *latch = loop->header->latch;
    struct recurrence r = {.loop = loop};

    if (!add_step(&r, latch->last->src[0]))
        return 0;
    for (unsigned i = 0; i < r.count; i++)
        if (r.steps[i]->op == IR_PHI && !add_step(&r, r.steps[i]->src[loop->back]))
            return 0;
    for (uint32_t count = 1; count <= most && fold_iteration(function, &r); count++) {
        bool is_taken = value_of(&r, latch->last->src[0])->value;

        if (is_taken != (latch->succ[0] == loop->header))
            return count;
        take_back_edge(&r);
    }
    return 0;
}

static bool find_trip_count(struct ir_function *function, struct ir_block *header,
                            struct ir_counted_loop *loop)
{
    if (header->latch->last->op != IR_BRANCH)
        return false;
    if (ir_find_counter(header, loop) && loop->trip_count)
        return true;
    *loop = (struct ir_counted_loop){.header = header, .back = ir_pred_index(header, header->latch)};
    loop->entry = 1 - loop->back;
    loop->trip_count = count_by_folding(function, loop, MAX_ITERATIONS_TO_FOLD);
    return loop->trip_count;
}

static bool is_demanded(const struct unroller *u, const struct ir_counted_loop *loop)
{
    uint32_t hint = loop->header->unroll_hint;

    return hint ? hint >= loop->trip_count : u->indexes_array[loop->header->index];
}

/* Whether it has a branch that counters alone decide, and lies in a small loop that is to be unrolled anyway.
 * That one then goes first, or each copy would keep both sides, and the nest might grow past the limit. */
static bool waits_for_outer_loop(struct unroller *u, const struct ir_block *header)
{
    struct ir_block *outer = header->outer_loop;
    struct ir_counted_loop loop;
    bool has_branches = header != header->latch;

    if (!has_branches || !outer || !outer->unroll_hint || !find_trip_count(u->function, outer, &loop) ||
        !is_demanded(u, &loop) || survey_loop(u->function, &loop, MAX_SIZE).size > MAX_SIZE)
        return false;
    u->is_unknowable = u->is_unknowable ?: find_unknowable_values(u->function);
    for (uint32_t i = header->index; i < header->latch->index; i++) {
        const struct ir_inst *last = u->function->blocks.items[i]->last;

        if (last->op == IR_BRANCH && !u->is_unknowable[last->src[0]->id])
            return true;
    }
    return false;
}

static bool choose_to_unroll(struct unroller *u, struct choice *choice)
{
    if (!u->indexes_array)
        find_loops_that_index_arrays(u);

    const struct ir_counted_loop *loop = &choice->loop;
    bool has_demand = is_demanded(u, loop);
    uint32_t limit = has_demand ? MIN(MAX_DEMANDED_SIZE, MAX_GROWTH - u->growth) : MAX_SIZE;

    if (loop->trip_count == 1)
        return true;
    if (loop->trip_count > limit / 4 || waits_for_outer_loop(u, loop->header))
        return false;

    struct loop_body body = survey_loop(u->function, loop, limit / loop->trip_count);
    if (body.size > limit / loop->trip_count || (body.has_loops && !has_demand))
        return false;
    choice->has_side_exits = body.has_side_exits;
    u->growth += has_demand ? body.size * loop->trip_count : 0;
    return true;
}

/* Inner loops first, and none around another that is chosen. Returns whether any was. */
static bool unroll_round(struct unroller *u)
{
    struct ir_function *function = u->function;
    uint32_t first_chosen = function->blocks.count;
    VEC(struct choice) chosen = {0};
    ir_duplicate_list duplicates = {0};

    u->indexes_array = NULL;
    u->is_unknowable = NULL;
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *header = function->blocks.items[i];
        struct choice choice = {0};

        if (header->latch && header->latch->index < first_chosen &&
            find_trip_count(function, header, &choice.loop) && choose_to_unroll(u, &choice)) {
            vec_push(function->scratch, &chosen, choice);
            first_chosen = i;
        }
    }
    if (!chosen.count)
        return false;

    struct iterations iterations = {.copier = ir_copier_new(function, function)};
    vec_foreach (choice, &chosen) {
        iterations.duplicates = choice->has_side_exits ? &duplicates : NULL;
        iterations_start(&iterations, &choice->loop);
        iterations_add(&iterations, choice->loop.trip_count - 1);
        iterations_end_in_last_iteration(&iterations);
    }
    ir_order_blocks(function);
    ir_repair_uses(function, &duplicates);
    clean_up_after_unrolling(function);
    return true;
}

bool ir_unroll_wholly(struct ir_function *function)
{
    struct unroller u = {.function = function};
    unsigned rounds = 0;

    while (rounds < MAX_ROUNDS && unroll_round(&u))
        rounds++;
    return rounds;
}
