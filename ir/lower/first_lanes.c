/* The value of the first running lane is the value itself where the lanes agree, and otherwise a shuffle: of
 * lane 0 where no lane can be waiting, and elsewhere of the lowest in a ballot. What all lanes add to a value
 * is added after the shuffle, so that neighbouring block reads share one. */
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"
#include "support/map.h"

enum { MAX_DEPTH = 8 };

struct lowering {
    struct ir_builder b;
    bool lanes_may_wait;
    struct ir_inst *lane; /* The first that runs in this block, once it is needed. */
    struct map shuffled;  /* By value: the latest shuffle of it. */
};

static struct ir_inst *first_running_lane(struct lowering *l)
{
    if (!l->lanes_may_wait)
        return ir_dword(&l->b, 0);
    if (!l->lane) {
        struct ir_inst *running = ir_unary(&l->b, IR_BALLOT, ir_const(l->b.function, IR_BOOL, true));

        l->lane = ir_unary(&l->b, IR_LOWEST_BIT, running);
    }
    return l->lane;
}

static struct ir_inst *shuffle(struct lowering *l, struct ir_inst *value)
{
    if (value->type != IR_B64)
        return ir_binary(&l->b, IR_SHUFFLE, value, first_running_lane(l));

    struct ir_inst *low = shuffle(l, ir_low(&l->b, value));
    struct ir_inst *high = shuffle(l, ir_unary(&l->b, IR_HIGH, value));
    return ir_binary(&l->b, IR_PACK, low, high);
}

/* Lanes may have left a loop with values that agree only while they are in it. */
static bool lanes_agree(const struct lowering *l, const struct ir_inst *value)
{
    return !value->divergent && ir_loop_contains(value->block->loop, l->b.block);
}

static struct ir_inst *of_first_lane(struct lowering *l, struct ir_inst *value, unsigned depth)
{
    value = ir_resolve(value);
    if (lanes_agree(l, value))
        return value;
    for (unsigned i = 0; depth && value->op == IR_ADD && i < 2; i++)
        if (lanes_agree(l, ir_resolve(value->src[i])))
            return ir_binary(&l->b, IR_ADD, of_first_lane(l, ir_other_source(value, i), depth - 1),
                             value->src[i]);

    struct ir_inst *result = map_get(&l->shuffled, value);
    if (!result || result->block != l->b.block) {
        result = shuffle(l, value);
        map_set(l->b.function->arena, &l->shuffled, value, result);
    }
    return result;
}

bool ir_lower_first_lanes(struct ir_function *function)
{
    struct lowering l = {0};
    uint32_t waiting_from = function == vec_last(&function->unit->functions) ? UINT32_MAX : 0;

    bool progress = false;

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *block = function->blocks.items[i];

        l.lanes_may_wait = waiting_from <= i;
        l.lane = NULL;
        ir_foreach_inst (inst, block) {
            if (inst->op != IR_FIRST_LANE)
                continue;
            l.b = ir_builder_before(function, inst);
            ir_replace(inst, of_first_lane(&l, inst->src[0], MAX_DEPTH));
            progress = true;
        }
        if (ir_is_join(block))
            waiting_from = MIN(waiting_from, block->waiting_from);
    }
    return progress;
}
