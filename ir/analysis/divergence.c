/* A forward data-flow analysis that starts with all values uniform and no lane waiting, and sweeps the blocks
 * in their order until nothing changes. Each sweep applies three rules:
 *
 * Data. A value diverges if a source does, or if it differs between lanes by nature, as a local id does.
 *
 * Control. Lanes wait on a forward edge if its branch diverges, or if it passes a block at which others wait:
 * the thread must stop there first. The target is then a join. Its phis diverge, since lanes come by
 * different edges.
 *
 * Time. A loop with a waiting exit is left by its lanes in different iterations. A value that is uniform
 * within it diverges after it, so its users there read a broadcast of it, which each lane stops writing when
 * it leaves.
 *
 * All three only ever add divergence. Another sweep is needed only when news has to go back to a loop's
 * header. */
#include "ir/analysis/divergence.h"

#include "ir/analysis/order.h"

#include "support/bitset.h"

struct analysis {
    struct ir_function *function;
    uint64_t *pending; /* Blocks ahead of the sweep at which lanes may be waiting. */
                       /* By header: a list, through `next_exit`, of the blocks that wait during its loop. */
    uint32_t *first_exit;
    uint32_t *next_exit;
    uint32_t *left_to_depth;    /* By header: lanes leave it early, and those around it down to this depth. */
    struct ir_inst **broadcast; /* By value; NULL for an estimate. */
    bool again;
};

static bool is_divergent(const struct ir_function *function, const struct ir_inst *inst)
{
    if (inst->op == IR_LOCAL_ID)
        return !inst->axis || !function->in_rows;
    if (ir_has(inst, IR_PER_LANE) || (inst->op == IR_PHI && ir_is_join(inst->block)))
        return true;
    if ((inst->op == IR_LOAD || inst->op == IR_STORE) && inst->space == IR_SPACE_PRIVATE)
        return true;
    if (ir_is(inst, IR_CROSS_LANE))
        return inst->op == IR_SHUFFLE && inst->src[0]->divergent && inst->src[1]->divergent;
    /* Only floats have a scalar form of the three-source instruction. */
    if (inst->op == IR_FMA && inst->type != IR_B32)
        return true;
    ir_foreach_src (source, inst)
        if ((*source)->divergent)
            return true;
    return false;
}

static bool lanes_bring_it_at_different_times(const struct ir_inst *value, const struct ir_block *user)
{
    for (const struct ir_block *loop = value->block->loop; !ir_loop_contains(loop, user);
         loop = loop->outer_loop)
        if (loop->lanes_leave_early)
            return true;
    return false;
}

static struct ir_inst *broadcast(struct analysis *a, struct ir_inst *value)
{
    struct ir_inst *copy = a->broadcast[value->id];

    if (!copy) {
        struct ir_inst model = {.op = IR_BROADCAST, .type = value->type, .src = &value, .src_count = 1};
        struct ir_inst *next = ir_first_place_after(value);

        model.position = next->position;
        copy = a->broadcast[value->id] = ir_copy_inst(a->function, &model);
        copy->divergent = true;
        ir_insert(next->block, next, copy);
        value->uses++;
    }
    value->uses--;
    copy->uses++;
    return copy;
}

static void visit_inst(struct analysis *a, struct ir_inst *inst)
{
    ir_resolve_sources(inst);
    for (uint32_t i = 0; i < inst->src_count; i++) {
        struct ir_inst *source = inst->src[i];

        if (source->divergent || !lanes_bring_it_at_different_times(source, ir_use_block(inst, i)))
            continue;
        if (a->broadcast)
            inst->src[i] = broadcast(a, source);
        else
            inst->divergent = true;
    }
    inst->divergent |= is_divergent(a->function, inst);
}

/* Marks the loops from `loop` out to `outermost`, up to one from which an earlier call has marked the rest.
 */
static void mark_left_early(struct analysis *a, struct ir_block *loop, const struct ir_block *outermost)
{
    for (; loop != outermost->outer_loop; loop = loop->outer_loop) {
        if (loop->lanes_leave_early && a->left_to_depth[loop->index] <= outermost->loop_depth)
            return;
        a->again |= !loop->lanes_leave_early;
        loop->lanes_leave_early = true;
        a->left_to_depth[loop->index] = outermost->loop_depth;
    }
}

static void wait_on_edge(struct analysis *a, struct ir_block *block, unsigned edge)
{
    struct ir_block *target = block->succ[edge];
    const struct ir_block *left = ir_outermost_loop_without(block->loop, target);
    uint32_t from = left ? left->index : block->index;

    if (left) {
        a->again |= from < target->waiting_from;
        mark_left_early(a, block->loop, left);
    }
    block->waits[edge] = true;
    target->waiting_from = MIN(target->waiting_from, from);
    bitset_add(a->pending, target->index);
}

/* A plain jump must not pass a block at which lanes wait. */
static void visit_edges(struct analysis *a, struct ir_block *block)
{
    uint32_t next_join = bitset_next(a->pending, block->index + 1, a->function->blocks.count);
    bool is_latch = block->loop && block->loop->latch == block;

    for (unsigned edge = 0; edge < ir_succ_count(block); edge++) {
        uint32_t target = block->succ[edge]->index;
        bool falls_through = target == block->index + 1 && !is_latch;

        if (target > block->index && !falls_through && (block->last->divergent || next_join < target))
            wait_on_edge(a, block, edge);
    }
    if (is_latch) {
        ir_foreach_phi (phi, block->loop)
            a->again |= !phi->divergent && is_divergent(a->function, phi);
    }
}

static void list_loop_exits(struct analysis *a)
{
    memset(a->first_exit, 0, a->function->blocks.count * sizeof(*a->first_exit));
    ir_foreach_block (block, a->function) {
        if (ir_is_join(block) && a->function->blocks.items[block->waiting_from]->latch) {
            a->next_exit[block->index] = a->first_exit[block->waiting_from];
            a->first_exit[block->waiting_from] = block->index;
        }
    }
}

static void sweep(struct analysis *a)
{
    list_loop_exits(a);
    memset(a->pending, 0, BITSET_WORDS(a->function->blocks.count) * sizeof(*a->pending));
    ir_foreach_block (block, a->function) {
        for (uint32_t exit = a->first_exit[block->index]; exit; exit = a->next_exit[exit])
            bitset_add(a->pending, exit);
        ir_foreach_inst (inst, block)
            visit_inst(a, inst);
        visit_edges(a, block);
    }
}

static void analyse(struct ir_function *function, struct ir_inst **broadcasts)
{
    uint32_t count = function->blocks.count;
    struct analysis a = {
        .function = function,
        .pending = bitset_new(function->scratch, count),
        .first_exit = arena_array(function->scratch, uint32_t, count),
        .next_exit = arena_array(function->scratch, uint32_t, count),
        .left_to_depth = arena_array(function->scratch, uint32_t, count),
        .broadcast = broadcasts,
    };

    ir_foreach_block (block, function) {
        block->waiting_from = block->index;
        block->waits[0] = block->waits[1] = block->lanes_leave_early = false;
        ir_foreach_inst (inst, block)
            inst->divergent = false;
    }
    do {
        a.again = false;
        sweep(&a);
    } while (a.again);
}

void ir_analyse_divergence(struct ir_function *function)
{
    analyse(function, arena_array(function->scratch, struct ir_inst *, function->id_count));
}

void ir_estimate_divergence(struct ir_function *function)
{
    analyse(function, NULL);
}
