/* A shuffle of a lane that is waiting is undefined, but under Intel's compiler it gives what that lane made
 * before it began to wait, and OpenVINO's convolutions count on that. So where lanes part between the making
 * of a value and its shuffle, the value is pinned to where it is made: no pass moves a pin or repeats it. The
 * instructions that only pack the value into a dword run there too. */
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_PACKING_DEPTH = 6 };

/* Some lanes that ran the block `after` do not run those from there up to `until`. */
struct parting {
    uint32_t after, until;
};

static bool only_packs(const struct ir_inst *inst, unsigned depth)
{
    return depth < MAX_PACKING_DEPTH && ir_is(inst, IR_RESIZE | IR_SHIFT | IR_LOGIC);
}

/* The last block that makes anything which is packed into `value`. */
static struct ir_block *origin_of(const struct ir_inst *value, unsigned depth)
{
    struct ir_block *last = NULL;

    if (!only_packs(value, depth))
        return value->block;
    ir_foreach_src (source, value) {
        struct ir_block *origin = origin_of(*source, depth + 1);

        if (!last || origin->index > last->index)
            last = origin;
    }
    return last;
}

static void raise_packing(struct ir_inst *value, struct ir_block *origin)
{
    if (value->block->index <= origin->index)
        return;
    ir_foreach_src (source, value)
        raise_packing(*source, origin);
    ir_move(origin, origin->last, value);
}

static bool pin_source(struct ir_function *function, struct ir_inst *shuffle, uint32_t parted_after,
                       struct ir_inst **pins)
{
    struct ir_inst *value = shuffle->src[0];
    struct ir_block *origin = origin_of(value, 0);

    if (!value->divergent || value->op == IR_PIN || origin->index > parted_after)
        return false;
    if (!pins[value->id]) {
        struct ir_builder b = ir_builder_before(function, origin->last);

        raise_packing(value, origin);
        pins[value->id] = ir_unary(&b, IR_PIN, value);
    }
    shuffle->src[0] = pins[value->id];
    return true;
}

bool ir_pin_shuffled(struct ir_function *function)
{
    struct ir_inst **pins = arena_array(function->scratch, struct ir_inst *, function->id_count);
    VEC(struct parting) partings = {0};
    bool progress = false;

    ir_foreach_block (block, function) {
        while (partings.count && vec_last(&partings).until <= block->index)
            partings.count--;
        if (block->lanes_leave_early)
            vec_push(function->scratch, &partings, {block->index - 1, block->latch->index + 1});
        ir_foreach_inst (inst, block)
            if (inst->op == IR_SHUFFLE && partings.count)
                progress |= pin_source(function, inst, vec_last(&partings).after, pins);
        for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
            if (block->waits[edge])
                vec_push(function->scratch, &partings, {block->index, block->succ[edge]->index});
    }
    return progress;
}
