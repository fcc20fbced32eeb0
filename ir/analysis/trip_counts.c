#include "ir/analysis/trip_counts.h"

#include "ir/analysis/order.h"

/* The values that the branches in question are computed from. */
struct slice {
    struct arena *arena;
    bool *contains;
    VEC(const struct ir_inst *) unvisited;
};

static void add(struct slice *slice, struct ir_inst *inst)
{
    inst = ir_resolve(inst);
    if (!slice->contains[inst->id])
        vec_push(slice->arena, &slice->unvisited, inst);
    slice->contains[inst->id] = true;
}

static bool is_data(const struct ir_inst *inst)
{
    return inst->type == IR_TUPLE || inst->op == IR_ATOMIC || inst->op == IR_BLOCK_READ ||
           inst->op == IR_PARAMETER || (ir_is(inst, IR_COMPARE) && ir_is(inst, IR_FLOAT));
}

static bool leaves_loop(const struct ir_block *block)
{
    return block->succ[1] &&
           !(ir_loop_contains(block->loop, block->succ[0]) && ir_loop_contains(block->loop, block->succ[1]));
}

bool ir_loops_depend_on_data(struct ir_function *function)
{
    struct slice slice = {.arena = function->arena,
                          .contains = arena_array(function->arena, bool, function->id_count)};
    bool *dominates_loop = arena_array(function->arena, bool, function->blocks.count);

    for (uint32_t i = function->blocks.count; i-- > 1;) {
        const struct ir_block *block = function->blocks.items[i];

        if (leaves_loop(block))
            add(&slice, block->last);
        if (block->loop != block && !dominates_loop[i])
            continue;
        dominates_loop[block->dominator->index] = true;
        if (block->preds.count == 1)
            add(&slice, block->dominator->last);
    }
    while (slice.unvisited.count) {
        const struct ir_inst *inst = vec_pop(&slice.unvisited);

        if (is_data(inst))
            return true;
        ir_foreach_src (source, inst)
            add(&slice, *source);
    }
    return false;
}
