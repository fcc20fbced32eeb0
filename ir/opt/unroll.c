/* Unrolls inner counted loops in part, so that the accesses of several iterations are under way at once, and
 * merge: first as often as the source asks, and later by the size of the body.
 *
 * With a known trip count the odd iterations come first. With an unknown one, an unrolled loop runs while
 * enough iterations are sure to remain, and the original does the rest. */
#include "ir/analysis/order.h"
#include "ir/analysis/range.h"
#include "ir/opt/iterations.h"
#include "ir/opt/loop_body.h"
#include "ir/passes.h"

enum { FACTOR = 4, FACTOR_FOR_STREAMS = 8 };

/* In instructions: what a hint may add to one loop and to one function, and then sizes of one iteration. */
enum {
    MAX_HINTED_SIZE = 16384,
    MAX_HINTED_GROWTH = 4 * MAX_HINTED_SIZE,
    MAX_SIZE_WITH_NEIGHBOURS = 96,
    MAX_SIZE_WITH_LOADS = 64,
    MAX_SIZE_OF_KNOWN_COUNT = 32,
    MAX_SIZE_OF_STREAM = 24,
    MAX_SIZE = 12,
};

struct unroller {
    struct ir_function *function;
    struct ir_block **exits; /* By header: where phis are being added for the values that leave. */
};

/* As in a loop over a tile's few last columns, which starts at a work-item's id. */
static bool is_surely_short(const struct ir_counted_loop *loop)
{
    if (loop->trip_count)
        return loop->trip_count < FACTOR;
    return !loop->counts_down && loop->step->op == IR_CONST && loop->bound->op == IR_CONST &&
           loop->bound->value / FACTOR < loop->step->value && ir_fits(loop->counter->src[loop->entry], 31);
}

static bool is_worth_unrolling(const struct ir_counted_loop *loop, const struct loop_body *body)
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
    unsigned factor;
    bool halves_rest; /* Half as many iterations follow once, if as many remain. */
};

typedef VEC(struct choice) choice_list;

static void unroll_in_part(struct iterations *iterations, const struct choice *choice)
{
    choice->loop.header->unroll_hint = 0;
    iterations_start(iterations, &choice->loop);
    if (choice->loop.trip_count) {
        iterations_add(iterations, choice->loop.trip_count % choice->factor);
        iterations_end_in_multiples(iterations, choice->factor);
        return;
    }
    iterations_add_if_remaining(iterations, choice->factor, true);
    if (choice->halves_rest)
        iterations_add_if_remaining(iterations, choice->factor / 2, false);
    iterations_end_in_loop(iterations);
}

static bool unroll_chosen(struct ir_function *function, const choice_list *chosen)
{
    uint32_t block_count = function->blocks.count;
    struct unroller u = {.function = function};

    if (!chosen->count)
        return false;
    u.exits = arena_array(function->arena, struct ir_block *, block_count);
    vec_foreach (choice, chosen)
        if (!choice->loop.trip_count)
            u.exits[choice->loop.header->index] = ir_split_exit(function, choice->loop.header);
    close_loops(&u, block_count);

    /* A bound or a step may have come out of an earlier loop, and is now a phi. */
    vec_foreach (choice, chosen) {
        uint32_t trip_count = choice->loop.trip_count;

        ir_find_counter(choice->loop.header, &choice->loop);
        choice->loop.trip_count = trip_count;
    }

    struct iterations iterations = {.copier = ir_copier_new(function, function)};
    vec_foreach (choice, chosen)
        unroll_in_part(&iterations, choice);
    clean_up_after_unrolling(function);
    return true;
}

bool ir_unroll_as_hinted(struct ir_function *function)
{
    choice_list chosen = {0};
    uint32_t growth = 0;

    ir_foreach_block (block, function) {
        struct ir_counted_loop loop;
        uint32_t hint = block->unroll_hint;

        if (!block->latch || hint < 2 || hint == IR_UNROLL_WHOLLY || !ir_find_counter(block, &loop))
            continue;

        struct loop_body body = survey_loop(function, &loop, MAX_HINTED_SIZE);
        uint32_t room = MIN(MAX_HINTED_SIZE, MAX_HINTED_GROWTH - growth);
        uint32_t factor = MIN(MIN(hint, loop.trip_count ?: hint), 1 + room / (body.size + 1));
        if (factor < 2 || body.has_loops || body.has_side_exits)
            continue;
        growth += (factor - 1) * (body.size + 1);
        vec_push(function->scratch, &chosen, {loop, factor, false});
    }
    return unroll_chosen(function, &chosen);
}

static unsigned factor_for(const struct ir_counted_loop *loop, const struct loop_body *body)
{
    bool streams = body->reads_buffers && body->size <= MAX_SIZE_OF_STREAM &&
                   loop->trip_count % FACTOR_FOR_STREAMS < FACTOR && loop->trip_count >= FACTOR_FOR_STREAMS;

    return streams ? FACTOR_FOR_STREAMS : FACTOR;
}

bool ir_unroll(struct ir_function *function)
{
    choice_list chosen = {0};

    ir_foreach_block (block, function) {
        struct ir_counted_loop loop;

        if (!block->latch || !ir_find_counter(block, &loop))
            continue;

        struct loop_body body = survey_loop(function, &loop, MAX_SIZE_WITH_NEIGHBOURS);
        if (is_worth_unrolling(&loop, &body))
            vec_push(function->scratch, &chosen, {loop, factor_for(&loop, &body), body.has_neighbours});
    }
    return unroll_chosen(function, &chosen);
}
