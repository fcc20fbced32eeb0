/* How often each block runs in a known launch, so that codes whose loops have different shapes can be
 * compared.
 *
 * It interprets what the branches depend on, for the first work-item of the middle group. Blocks are walked
 * in running order, and each passes control along one edge, or along both if its condition is unknown or
 * differs between lanes. A loop goes on while its exits are known not to be taken. Once no exit of an
 * iteration was known, one more iteration, with unknown phis, stands for the usual guess at the rest. */
#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"
#include "ir/variants/variants.h"

enum { MAX_STEPS = 1 << 20, GUESSED_ITERATIONS = 8, MAX_FOLDED_SOURCES = 2 };

/* Zero would mean that the count is not known. */
#define NEVER 1e-6F

struct block_state {
    VEC(const struct ir_inst *) steps; /* The instructions that some branch depends on, phis first. */
    bool passes_control[2];
    bool saw_known_exit; /* Of a header, in this iteration. */
};

struct counter {
    struct ir_function *function;
    struct ir_typical *values, *phi_values; /* By id. */
    struct block_state *blocks;
    uint32_t steps_left;
};

static bool is_interpreted(const struct ir_inst *inst)
{
    return inst->op == IR_PHI || inst->op == IR_BROADCAST || inst->op == IR_PIN ||
           (ir_has(inst, IR_PURE) && !ir_is(inst, IR_FLOAT));
}

static void list_steps(struct counter *c, struct arena *arena)
{
    bool *is_needed = arena_array(arena, bool, c->function->id_count);
    VEC(const struct ir_inst *) unvisited = {0};

    ir_foreach_block (block, c->function)
        if (block->last->op == IR_BRANCH)
            vec_push(arena, &unvisited, block->last->src[0]);
    while (unvisited.count) {
        const struct ir_inst *inst = vec_pop(&unvisited);

        if (is_needed[inst->id] || !is_interpreted(inst))
            continue;
        is_needed[inst->id] = true;
        ir_foreach_src (source, inst)
            vec_push(arena, &unvisited, *source);
    }
    ir_foreach_block (block, c->function) {
        ir_foreach_inst (inst, block)
            if (is_needed[inst->id])
                vec_push(arena, &c->blocks[block->index].steps, inst);
    }
}

static bool *edge_state(const struct counter *c, const struct ir_block *from, const struct ir_block *to)
{
    return &c->blocks[from->index].passes_control[from->succ[0] == to ? 0 : 1];
}

static struct ir_typical merge(const struct counter *c, const struct ir_inst *phi)
{
    const struct ir_typical *only = NULL;

    for (uint32_t i = 0; i < phi->src_count; i++) {
        const struct ir_typical *value = &c->values[phi->src[i]->id];

        if (!*edge_state(c, phi->block->preds.items[i], phi->block))
            continue;
        if (!value->is_known || (only && only->bits != value->bits))
            return (struct ir_typical){0};
        only = value;
    }
    return only ? *only : (struct ir_typical){0};
}

static struct ir_typical evaluate(const struct ir_typical *values, const struct ir_inst *inst)
{
    struct ir_typical first = values[inst->src[0]->id], result = {0};

    if (!first.is_known || inst->op == IR_BROADCAST || inst->op == IR_PIN)
        return first;
    if (inst->op == IR_SELECT)
        return values[inst->src[first.bits ? 1 : 2]->id];
    if (inst->src_count > MAX_FOLDED_SOURCES)
        return result;

    uint64_t sources[MAX_FOLDED_SOURCES];
    for (uint32_t i = 0; i < inst->src_count; i++) {
        if (!values[inst->src[i]->id].is_known)
            return result;
        sources[i] = values[inst->src[i]->id].bits;
    }
    result.is_known = ir_fold_with(inst, sources, &result.bits);
    return result;
}

struct ir_typical *ir_find_typical_values(const struct ir_facts *facts, const struct ir_function *function)
{
    struct ir_typical *values = arena_array(function->arena, struct ir_typical, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (ir_has(inst, IR_LEAF))
                values[inst->id].is_known = ir_typical_value(facts, inst, &values[inst->id].bits);
            else if (ir_has(inst, IR_PURE) && is_interpreted(inst))
                values[inst->id] = evaluate(values, inst);
        }
    }
    return values;
}

/* Phis take their values all at once. */
static void interpret(struct counter *c, const struct block_state *state, bool forgets_phis)
{
    vec_foreach (step, &state->steps)
        if ((*step)->op == IR_PHI)
            c->phi_values[(*step)->id] = forgets_phis ? (struct ir_typical){0} : merge(c, *step);
    vec_foreach (step, &state->steps)
        c->values[(*step)->id] =
            (*step)->op == IR_PHI ? c->phi_values[(*step)->id] : evaluate(c->values, *step);
    c->steps_left -= MIN(c->steps_left, state->steps.count + 1);
}

static void pass_control(struct counter *c, const struct ir_block *block)
{
    bool *passes = c->blocks[block->index].passes_control;

    if (block->last->op != IR_BRANCH) {
        passes[0] = true;
        return;
    }

    struct ir_typical condition = c->values[block->last->src[0]->id];
    bool is_exit =
        !ir_loop_contains(block->loop, block->succ[0]) || !ir_loop_contains(block->loop, block->succ[1]);
    bool is_known = condition.is_known && (is_exit || !block->last->src[0]->divergent);
    passes[0] |= !is_known || condition.bits;
    passes[1] |= !is_known || !condition.bits;
    if (is_known && is_exit)
        c->blocks[block->loop->index].saw_known_exit = true;
}

static bool is_reached(const struct counter *c, const struct ir_block *block)
{
    vec_foreach (pred, &block->preds)
        if (*edge_state(c, *pred, block))
            return true;
    return !block->index;
}

static void run_block(struct counter *c, struct ir_block *block, float weight, bool forgets_phis)
{
    block->runs += weight;
    interpret(c, &c->blocks[block->index], forgets_phis);
    vec_foreach (pred, &block->preds)
        *edge_state(c, *pred, block) = false;
    pass_control(c, block);
}

static void run_loop(struct counter *c, struct ir_block *header, float weight);

static void run_blocks(struct counter *c, uint32_t first, uint32_t last, float weight)
{
    for (uint32_t i = first; i <= last && c->steps_left; i++) {
        struct ir_block *block = c->function->blocks.items[i];
        bool is_header = block->loop == block;

        if (is_reached(c, block) && is_header)
            run_loop(c, block, weight);
        else if (is_reached(c, block))
            run_block(c, block, weight, false);
        if (is_header)
            i = block->latch->index;
    }
}

static void run_loop(struct counter *c, struct ir_block *header, float weight)
{
    struct block_state *state = &c->blocks[header->index];
    bool *goes_back = edge_state(c, header->latch, header);

    do {
        state->saw_known_exit = false;
        run_block(c, header, weight, false);
        run_blocks(c, header->index + 1, header->latch->index, weight);
    } while (*goes_back && state->saw_known_exit && c->steps_left);
    if (!*goes_back)
        return;
    weight *= GUESSED_ITERATIONS - 1;
    run_block(c, header, weight, true);
    run_blocks(c, header->index + 1, header->latch->index, weight);
    *goes_back = false;
}

static float count_calls(const struct ir_unit *unit, uint32_t callee)
{
    float calls = 0;

    for (uint32_t i = callee + 1; i < unit->functions.count; i++) {
        ir_foreach_block (block, unit->functions.items[i]) {
            ir_foreach_inst (inst, block)
                if (inst->op == IR_CALL && inst->subroutine == callee)
                    calls += block->runs;
        }
    }
    return calls;
}

static bool count_in_function(const struct ir_facts *facts, struct ir_function *function, float weight)
{
    struct arena *arena = function->arena;
    struct counter c = {
        .function = function,
        .values = arena_array(arena, struct ir_typical, function->id_count),
        .phi_values = arena_array(arena, struct ir_typical, function->id_count),
        .blocks = arena_array(arena, struct block_state, function->blocks.count),
        .steps_left = MAX_STEPS,
    };

    list_steps(&c, arena);
    ir_foreach_inst (inst, function->blocks.items[0])
        if (ir_has(inst, IR_LEAF))
            c.values[inst->id].is_known = ir_typical_value(facts, inst, &c.values[inst->id].bits);
    ir_foreach_block (block, function)
        block->runs = NEVER;
    run_blocks(&c, 0, function->blocks.count - 1, weight);
    return c.steps_left;
}

bool ir_count_runs(const struct ir_facts *facts)
{
    const struct ir_unit *unit = facts->unit;

    for (uint32_t i = unit->functions.count; i-- > 0;) {
        float calls = i + 1 == unit->functions.count ? 1 : count_calls(unit, i);

        if (!count_in_function(facts, unit->functions.items[i], calls))
            return false;
    }
    return true;
}
