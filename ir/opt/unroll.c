/* Unrolls counted loops of one block, so that the loads of several rounds are under way at once, and merge.
 *
 * An unrolled copy runs first, for as long as more than a copy's worth of rounds is sure to remain. The
 * original then does the last rounds, so that what it leaves behind needs no repair. */
#include "ir/analysis/order.h"
#include "ir/builder.h"
#include "ir/passes.h"

enum { FACTOR = 4, MAX_SIZE_WITH_LOADS = 64, MAX_SIZE = 12, MAX_SIZE_IN_PLACE = 32, MAX_STEP_BITS = 24 };

/* The loop goes round again at least while `counter`, or its next value, has not reached `bound`. */
struct counted_loop {
    struct ir_block *block;
    unsigned back; /* Which predecessor it is of itself. */
    struct ir_inst *counter, *step, *bound;
    bool tests_next, counts_down, is_strict;
    enum ir_op less;
};

static bool is_worth_unrolling(const struct ir_block *block, bool in_place)
{
    unsigned size = 0;
    bool loads = false;

    ir_foreach_inst (inst, block) {
        bool reads = inst->op == IR_LOAD || inst->op == IR_SAMPLE || inst->op == IR_FETCH;

        if (inst->op == IR_PHI || inst->op == IR_EXTRACT || inst == block->last)
            continue;
        if (!ir_has(inst, IR_PURE) && !reads && inst->op != IR_STORE)
            return false;
        /* After lanes have gone different distances the counter is not uniform, and so could not index
         * registers. */
        if ((inst->op == IR_LOAD || inst->op == IR_STORE) && inst->space == IR_SPACE_PRIVATE)
            return false;
        loads |= reads;
        size++;
    }
    return size <= (loads ? MAX_SIZE_WITH_LOADS : in_place ? MAX_SIZE_IN_PLACE : MAX_SIZE);
}

static bool find_counter(struct counted_loop *loop, struct ir_inst *tested)
{
    struct ir_inst *next =
        tested->op == IR_PHI && tested->block == loop->block ? tested->src[loop->back] : tested;

    for (unsigned i = 0; i < 2 && next->op == IR_ADD; i++) {
        loop->counter = next->src[i];
        loop->step = next->src[!i];
        loop->tests_next = tested == next;
        if (loop->counter->op == IR_PHI && loop->counter->block == loop->block &&
            loop->counter->src[loop->back] == next && loop->step->block != loop->block &&
            (loop->tests_next || loop->counter == tested))
            return true;
    }
    return false;
}

static bool recognise(struct counted_loop *loop)
{
    const struct ir_inst *test = loop->block->last->src[0];
    bool again_if_true = loop->block->succ[0] == loop->block;

    if (test->op != IR_SLT && test->op != IR_ULT && (test->op != IR_EQ || again_if_true))
        return false;

    unsigned side = test->src[0]->block != loop->block;
    loop->bound = test->src[!side];
    if (loop->bound->block == loop->block || !find_counter(loop, test->src[side]))
        return false;
    loop->less = test->op == IR_ULT ? IR_ULT : IR_SLT;
    loop->is_strict = test->op == IR_EQ || again_if_true;
    loop->counts_down =
        loop->step->op == IR_CONST && sign_extend(loop->step->value, ir_bits(loop->step->type)) < 0;
    return test->op == IR_EQ || loop->counts_down == (side == again_if_true);
}

/* Whether it is known to run a whole number of copies. */
static bool runs_whole_copies(const struct counted_loop *loop)
{
    const struct ir_inst *first = loop->counter->src[!loop->back];
    uint64_t span = loop->bound->value - first->value, step = loop->step->value;

    return first->op == IR_CONST && loop->bound->op == IR_CONST && loop->step->op == IR_CONST &&
           loop->is_strict && first->value < loop->bound->value && loop->bound->value <= INT32_MAX && step &&
           step <= span && (span + (loop->tests_next ? 0 : step)) % (FACTOR * step) == 0;
}

struct copier {
    struct ir_builder b;
    const struct counted_loop *loop;
    struct ir_inst **copies; /* By original. */
    struct ir_inst **phis;   /* The new ones, in the order of the old. */
    struct ir_inst **state;  /* What they hold after the rounds so far. */
};

static struct ir_inst *copy_of(const struct copier *c, struct ir_inst *value)
{
    return value->block == c->loop->block ? c->copies[value->id] : value;
}

/* Copies the instructions from `first` to the end of the loop. */
static void copy_round(struct copier *c, struct ir_inst *first)
{
    struct ir_block *block = c->loop->block;
    unsigned index = 0;

    ir_foreach_phi (phi, block)
        c->copies[phi->id] = c->state[index++];
    for (struct ir_inst *inst = first; inst != block->last; inst = inst->next) {
        struct ir_inst *copy = c->copies[inst->id] = ir_copy_inst(c->b.function, inst);

        ir_foreach_src (source, copy)
            *source = copy_of(c, *source);
        ir_insert(c->b.block, c->b.before, copy);
    }
    index = 0;
    ir_foreach_phi (phi, block)
        c->state[index++] = copy_of(c, phi->src[c->loop->back]);
}

/* The copies go before the original instructions, which read the phis' new values through `replacement`. */
static void unroll_in_place(struct copier *c)
{
    struct ir_block *block = c->loop->block;
    struct ir_inst *first = ir_first_after_phis(block);
    unsigned count = 0;

    c->b = ir_builder_before(c->b.function, first);
    ir_foreach_phi (phi, block) {
        c->state[count] = ir_copy_inst(c->b.function, phi);
        c->phis[count] = c->state[count];
        count++;
    }
    for (int round = 1; round < FACTOR; round++)
        copy_round(c, first);

    count = 0;
    ir_foreach_phi (phi, block) {
        ir_insert(block, phi, c->phis[count]);
        ir_replace(phi, c->state[count++]);
    }
}

static struct ir_inst *comes_before(struct ir_builder *b, const struct counted_loop *loop, struct ir_inst *x,
                                    struct ir_inst *y)
{
    return ir_binary(b, loop->less, loop->counts_down ? y : x, loop->counts_down ? x : y);
}

/* Gives the value that the counter must not have reached, and whether a first copy can run. */
static struct ir_inst *find_limit(struct ir_builder *b, const struct counted_loop *loop,
                                  struct ir_inst **can_start)
{
    struct ir_inst *reach = ir_binary_imm(b, IR_MUL, loop->step, FACTOR - 1 + loop->tests_next);
    struct ir_inst *limit = ir_binary(b, IR_SUB, loop->bound, reach);
    struct ir_inst *size = loop->counts_down ? ir_negate(b, loop->step) : loop->step;
    struct ir_inst *is_sound = ir_binary_imm(b, IR_ULT, size, 1 << MAX_STEP_BITS);

    is_sound = ir_binary(b, IR_AND, is_sound, comes_before(b, loop, limit, loop->bound));
    *can_start =
        ir_binary(b, IR_AND, is_sound, comes_before(b, loop, loop->counter->src[!loop->back], limit));
    return limit;
}

static void unroll_ahead(struct copier *c)
{
    const struct counted_loop *loop = c->loop;
    struct ir_function *function = c->b.function;
    struct ir_block *before = loop->block->preds.items[!loop->back];
    struct ir_block *fast = ir_add_block(function), *rest = ir_add_block(function);
    struct ir_builder b = ir_builder_before(function, before->last);
    struct ir_inst *can_start, *limit = find_limit(&b, loop, &can_start), *next_counter = NULL;
    unsigned count = 0;

    ir_end_block(function, before, can_start, fast, rest);
    for (int i = 0; i < 2; i++) {
        vec_push(function->arena, &fast->preds, i ? fast : before);
        vec_push(function->arena, &rest->preds, i ? fast : before);
    }
    ir_foreach_phi (phi, loop->block) {
        c->phis[count] = c->state[count] = ir_add_phi(function, fast, phi->type);
        count++;
    }
    c->b = (struct ir_builder){.function = function, .block = fast};
    for (int round = 0; round < FACTOR; round++)
        copy_round(c, ir_first_after_phis(loop->block));

    count = 0;
    ir_foreach_phi (phi, loop->block) {
        struct ir_inst *resumed = ir_add_phi(function, rest, phi->type);

        resumed->src[0] = c->phis[count]->src[0] = phi->src[!loop->back];
        resumed->src[1] = c->phis[count]->src[1] = c->state[count];
        phi->src[!loop->back] = resumed;
        next_counter = phi == loop->counter ? c->state[count] : next_counter;
        count++;
    }
    ir_end_block(function, fast, comes_before(&c->b, loop, next_counter, limit), fast, rest);
    ir_end_block(function, rest, NULL, loop->block, NULL);
    loop->block->preds.items[!loop->back] = rest;
}

void ir_unroll(struct ir_function *function)
{
    uint32_t block_count = function->blocks.count;
    struct copier c = {.b.function = function,
                       .copies = arena_array(function->arena, struct ir_inst *, function->id_count)};

    for (uint32_t i = 0; i < block_count; i++) {
        struct ir_block *block = function->blocks.items[i];
        struct counted_loop loop = {.block = block, .back = ir_pred_index(block, block)};
        unsigned phi_count = 0;

        if (block->latch != block || block->last->op != IR_BRANCH)
            continue;
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            phi_count += inst->op == IR_PHI;
        }
        if (!recognise(&loop) || !is_worth_unrolling(block, runs_whole_copies(&loop)))
            continue;
        c.loop = &loop;
        c.phis = arena_array(function->arena, struct ir_inst *, 2 * phi_count);
        c.state = c.phis + phi_count;
        (runs_whole_copies(&loop) ? unroll_in_place : unroll_ahead)(&c);
    }
    ir_order_blocks(function);
}
