/* Unrolls counted loops, in three ways:
 *
 * Wholly, when the trip count is known and small, so that the counter becomes constants. Inner loops go
 * first, and the result is cleaned up before the next level is measured.
 *
 * By peeling the first iteration, when its values are still uniform and an inner loop gains from that.
 *
 * In part, so that the accesses of several iterations are under way at once, and merge. With a known trip
 * count the odd iterations come first. With an unknown one, an unrolled loop runs while enough iterations are
 * sure to remain, and the original does the rest. */
#include <stdlib.h>

#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/range.h"
#include "ir/analysis/stride.h"
#include "ir/opt/iterations.h"
#include "ir/passes.h"

enum { FACTOR = 4, FACTOR_FOR_STREAMS = 8, MAX_NESTING = 3, MAX_ITERATIONS_TO_PEEL = 8 };

/* In instructions: of the whole unrolled loop, and then of one iteration. */
enum {
    MAX_WHOLE_SIZE = 400,
    MAX_SIZE_WITH_NEIGHBOURS = 96,
    MAX_SIZE_WITH_LOADS = 64,
    MAX_SIZE_OF_KNOWN_COUNT = 32,
    MAX_SIZE_OF_STREAM = 24,
    MAX_SIZE = 12,
};

struct body {
    unsigned size;
    bool has_loops, has_side_exits, has_loads, has_private_accesses;
    bool has_neighbours; /* An access goes on where that of the iteration before ended. */
    bool has_other_effects;
    bool reads_buffers;
};

struct unroller {
    struct ir_function *function;
    struct iterations iterations;
    bool *leaks; /* By header: a value of the loop is used outside it, other than by a phi at an exit. */
    struct ir_block **exits; /* By header: where phis are being added for those values. */
};

static bool has_neighbours(const struct ir_counted_loop *loop, const struct ir_inst *access)
{
    return access->op != IR_ATOMIC && access->bytes <= 8 && loop->step->op == IR_CONST &&
           ir_dominates(access->block, loop->header->latch) &&
           llabs((int64_t)ir_loop_stride(access->src[0], loop->counter) * (int32_t)loop->step->value) ==
               access->bytes;
}

static void survey_inst(const struct ir_counted_loop *loop, const struct ir_inst *inst, struct body *body)
{
    bool reads = inst->op == IR_LOAD || inst->op == IR_SAMPLE || inst->op == IR_FETCH;

    if (inst->op == IR_PHI || inst->op == IR_EXTRACT || ir_has(inst, IR_ENDS_BLOCK))
        return;
    body->size++;
    body->has_loads |= reads;
    body->reads_buffers |= inst->op == IR_LOAD && inst->divergent && ir_is_buffer(inst->space);
    body->has_other_effects |= !ir_has(inst, IR_PURE) && !reads && !ir_is_access(inst);
    if (ir_is_access(inst) && inst->space == IR_SPACE_PRIVATE)
        body->has_private_accesses = true;
    else if (ir_is_access(inst) && !body->has_neighbours)
        body->has_neighbours = has_neighbours(loop, inst);
}

static struct body survey(const struct ir_function *function, const struct ir_counted_loop *loop)
{
    const struct ir_block *header = loop->header;
    struct body body = {0};

    for (uint32_t i = header->index; i <= header->latch->index && body.size <= MAX_WHOLE_SIZE; i++) {
        const struct ir_block *block = function->blocks.items[i];

        body.size += block != header;
        body.has_loops |= block->loop != header;
        for (unsigned edge = 0; edge < ir_succ_count(block) && block != header->latch; edge++)
            body.has_side_exits |= !ir_loop_contains(header, block->succ[edge]);
        for (const struct ir_inst *inst = block->first; inst && body.size <= MAX_WHOLE_SIZE;
             inst = inst->next)
            survey_inst(loop, inst, &body);
    }
    return body;
}

static void find_leaks(struct unroller *u)
{
    u->leaks = arena_array(u->function->arena, bool, u->function->blocks.count);
    ir_foreach_block (block, u->function) {
        ir_foreach_inst (inst, block) {
            for (uint32_t i = 0; i < inst->src_count; i++)
                for (const struct ir_block *loop = inst->src[i]->block->loop;
                     !ir_loop_contains(loop, ir_use_block(inst, i)); loop = loop->outer_loop)
                    u->leaks[loop->index] = true;
        }
    }
}

static bool can_copy(struct unroller *u, const struct ir_counted_loop *loop, const struct body *body)
{
    if (body->has_side_exits && !u->leaks)
        find_leaks(u);
    return !body->has_side_exits || !u->leaks[loop->header->index];
}

static bool is_worth_unrolling_wholly(struct unroller *u, const struct ir_counted_loop *loop)
{
    if (!loop->trip_count || loop->trip_count > MAX_WHOLE_SIZE / 4)
        return false;

    struct body body = survey(u->function, loop);
    return loop->trip_count == 1 ||
           (loop->trip_count * body.size <= MAX_WHOLE_SIZE && !body.has_loops && can_copy(u, loop, &body));
}

static bool starts_uniform(const struct ir_counted_loop *loop, const struct ir_inst *value)
{
    value = value->op == IR_FNEG ? value->src[0] : value;
    return value->op == IR_PHI && value->block == loop->header && value->divergent &&
           !value->src[loop->entry]->divergent;
}

/* An inner loop is cheaper in the first iteration if it works on values that all lanes then share. */
static bool is_worth_peeling(struct unroller *u, const struct ir_counted_loop *loop)
{
    unsigned cheaper = 0;

    if (loop->trip_count < 2 || loop->trip_count > MAX_ITERATIONS_TO_PEEL)
        return false;

    struct body body = survey(u->function, loop);
    if (!body.has_loops || body.size > MAX_WHOLE_SIZE)
        return false;
    for (uint32_t i = loop->header->index; i <= loop->header->latch->index; i++) {
        ir_foreach_inst (inst, u->function->blocks.items[i]) {
            if (inst->block->loop == loop->header || inst->src_count != 2 || !ir_has(inst, IR_PURE))
                continue;
            for (unsigned n = 0; n < 2; n++)
                if (starts_uniform(loop, inst->src[n]) && !ir_other_source(inst, n)->divergent)
                    cheaper++;
        }
    }
    return cheaper > 1 && can_copy(u, loop, &body);
}

typedef VEC(struct ir_counted_loop) loop_list;

/* So that the loops around can be judged by what is left. */
static void clean_up(struct ir_function *function)
{
    ir_order_blocks(function);
    /* First, or a test that is made after a loop would be shared with one in it. */
    ir_remove_dead_code(function);
    ir_simplify(function);
    ir_estimate_divergence(function);
    if (ir_simplify_flow(function)) {
        ir_order_blocks(function);
        ir_simplify(function);
    }
    ir_remove_dead_code(function);
}

enum copying { WHOLE_LOOP, FIRST_ITERATION };

static bool is_worth_copying(struct unroller *u, const struct ir_counted_loop *loop, enum copying copying)
{
    return copying == WHOLE_LOOP ? is_worth_unrolling_wholly(u, loop) : is_worth_peeling(u, loop);
}

/* Inner loops first, and none around another that is chosen. Returns whether any was. */
static bool copy_first_iterations(struct ir_function *function, enum copying copying)
{
    struct unroller u = {.function = function};
    uint32_t first_chosen = function->blocks.count;
    loop_list chosen = {0};

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *header = function->blocks.items[i];
        struct ir_counted_loop loop;

        if (header->latch && header->latch->index < first_chosen && ir_find_counter(header, &loop) &&
            is_worth_copying(&u, &loop, copying)) {
            vec_push(function->arena, &chosen, loop);
            first_chosen = i;
        }
    }
    if (!chosen.count)
        return false;

    u.iterations.copier = ir_copier_new(function, function);
    vec_foreach (loop, &chosen) {
        iterations_start(&u.iterations, loop);
        if (copying == WHOLE_LOOP) {
            iterations_add(&u.iterations, loop->trip_count - 1);
            iterations_end_in_last_iteration(&u.iterations);
        } else {
            iterations_add(&u.iterations, 1);
            iterations_end_in_loop(&u.iterations);
        }
    }
    clean_up(function);
    return true;
}

bool ir_unroll_wholly(struct ir_function *function)
{
    unsigned levels = 0;

    while (levels < MAX_NESTING && copy_first_iterations(function, WHOLE_LOOP))
        levels++;

    bool has_peeled = copy_first_iterations(function, FIRST_ITERATION);
    return levels || has_peeled;
}

/* As in a loop over a tile's few last columns, which starts at a work-item's id. */
static bool is_surely_short(const struct ir_counted_loop *loop)
{
    if (loop->trip_count)
        return loop->trip_count < FACTOR;
    return !loop->counts_down && loop->step->op == IR_CONST && loop->bound->op == IR_CONST &&
           loop->bound->value / FACTOR < loop->step->value && ir_fits(loop->counter->src[loop->entry], 31);
}

static bool is_worth_unrolling(const struct ir_counted_loop *loop, const struct body *body)
{
    const struct ir_block *latch = loop->header->latch;

    if (body->has_loops || body->has_side_exits || body->has_other_effects || is_surely_short(loop))
        return false;
    /* After lanes have gone different distances the counter is not uniform, and so could not index registers.
     */
    if (body->has_private_accesses && latch->last->divergent)
        return false;
    if (body->has_neighbours)
        return body->size <= MAX_SIZE_WITH_NEIGHBOURS;
    if (latch != loop->header)
        return false;
    if (body->has_loads)
        return body->size <= MAX_SIZE_WITH_LOADS;
    return body->size <= (loop->trip_count ? MAX_SIZE_OF_KNOWN_COUNT : MAX_SIZE);
}

/* Makes the values of the loops that have an entry in `exits` leave through phis there. */
static void close_loops(struct unroller *u, uint32_t block_count)
{
    struct ir_inst **phis = arena_array(u->function->arena, struct ir_inst *, u->function->id_count);

    for (uint32_t i = 0; i < block_count; i++) {
        ir_foreach_inst (inst, u->function->blocks.items[i]) {
            for (uint32_t n = 0; n < inst->src_count; n++) {
                struct ir_inst *value = inst->src[n], **phi = &phis[value->id];
                const struct ir_block *loop = value->block->loop;

                if (!loop || !u->exits[loop->index] || ir_loop_contains(loop, ir_use_block(inst, n)))
                    continue;
                if (!*phi) {
                    *phi = ir_add_phi(u->function, u->exits[loop->index], value->type);
                    (*phi)->src[0] = value;
                }
                inst->src[n] = *phi;
            }
        }
    }
}

struct choice {
    struct ir_counted_loop loop;
    struct body body;
};

static void unroll_in_part(struct iterations *iterations, const struct choice *choice)
{
    iterations_start(iterations, &choice->loop);
    if (choice->loop.trip_count) {
        bool streams = choice->body.reads_buffers && choice->body.size <= MAX_SIZE_OF_STREAM &&
                       choice->loop.trip_count % FACTOR_FOR_STREAMS < FACTOR &&
                       choice->loop.trip_count >= FACTOR_FOR_STREAMS;
        unsigned factor = streams ? FACTOR_FOR_STREAMS : FACTOR;

        iterations_add(iterations, choice->loop.trip_count % factor);
        iterations_end_in_multiples(iterations, factor);
        return;
    }
    iterations_add_if_remaining(iterations, FACTOR, true);
    if (choice->body.has_neighbours)
        iterations_add_if_remaining(iterations, FACTOR / 2, false);
    iterations_end_in_loop(iterations);
}

bool ir_unroll(struct ir_function *function)
{
    uint32_t block_count = function->blocks.count;
    struct unroller u = {.function = function};
    VEC(struct choice) chosen = {0};

    ir_foreach_block (block, function) {
        struct ir_counted_loop loop;

        if (!block->latch || !ir_find_counter(block, &loop))
            continue;

        struct body body = survey(function, &loop);
        if (is_worth_unrolling(&loop, &body))
            vec_push(function->arena, &chosen, (struct choice){loop, body});
    }
    if (!chosen.count)
        return false;
    u.exits = arena_array(function->arena, struct ir_block *, block_count);
    vec_foreach (choice, &chosen)
        if (!choice->loop.trip_count)
            u.exits[choice->loop.header->index] = ir_split_exit(function, choice->loop.header);
    close_loops(&u, block_count);

    /* A bound or a step may have come out of an earlier loop, and is now a phi. */
    vec_foreach (choice, &chosen)
        ir_find_counter(choice->loop.header, &choice->loop);
    u.iterations.copier = ir_copier_new(function, function);
    vec_foreach (choice, &chosen)
        unroll_in_part(&u.iterations, choice);
    clean_up(function);
    return true;
}
