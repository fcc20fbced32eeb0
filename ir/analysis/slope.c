#include "ir/analysis/slope.h"

#include <stdlib.h>

#include "ir/analysis/order.h"

enum { MAX_VISITS = 64 };

struct walk {
    const struct ir_inst *counter; /* NULL for lanes. */
    unsigned visits;
};

static int32_t bounded(int64_t slope)
{
    return llabs(slope) >= IR_SLOPE_LARGE / 2 ? IR_SLOPE_LARGE : (int32_t)slope;
}

static int32_t slope_of(struct walk *walk, const struct ir_inst *value);

static int32_t steeper(int32_t x, int32_t y)
{
    return abs(x) > abs(y) ? x : y;
}

static int32_t slope_of_binary(struct walk *walk, const struct ir_inst *value)
{
    const struct ir_inst *second = value->src[1];
    int32_t x = slope_of(walk, value->src[0]), y = slope_of(walk, second);

    if (steeper(x, y) == IR_SLOPE_ERRATIC || (!x && !y))
        return steeper(x, y);
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
        return bounded(value->op == IR_ADD ? x + y : x - y);
    case IR_MUL:
        return second->op == IR_CONST ? bounded((int64_t)x * (int32_t)second->value) : IR_SLOPE_LARGE;
    case IR_SHL:
        return second->op == IR_CONST ? bounded((int64_t)x * (INT64_C(1) << MIN(second->value, 30)))
                                      : IR_SLOPE_LARGE;
    default:
        return steeper(x, y);
    }
}

/* Across lanes, a counter that all of them advance alike keeps the slope of its start. */
static int32_t slope_of_phi(struct walk *walk, const struct ir_inst *phi)
{
    int32_t slope = 0;

    if (walk->counter)
        return IR_SLOPE_ERRATIC;
    ir_foreach_src (source, phi) {
        const struct ir_inst *start = *source;

        while (start->op == IR_ADD && (!start->src[0]->divergent || !start->src[1]->divergent))
            start = start->src[start->src[1]->divergent];
        if (start != phi)
            slope = steeper(slope, slope_of(walk, start));
    }
    return slope;
}

static int32_t slope_of(struct walk *walk, const struct ir_inst *value)
{
    if (walk->counter ? !ir_loop_contains(walk->counter->block, value->block) : !value->divergent)
        return 0;
    if (value == walk->counter || value->op == IR_LANE || value->op == IR_LOCAL_ID)
        return value->op != IR_LOCAL_ID || !value->axis;
    if (++walk->visits > MAX_VISITS)
        return IR_SLOPE_ERRATIC;
    if (value->op == IR_PHI)
        return slope_of_phi(walk, value);
    if (value->op == IR_SELECT) {
        int32_t first = slope_of(walk, value->src[1]);

        return steeper(first, slope_of(walk, value->src[2]));
    }
    if (value->op < IR_ADD || value->op > IR_PACK)
        return IR_SLOPE_ERRATIC;
    return value->src_count == 2 ? slope_of_binary(walk, value) : slope_of(walk, value->src[0]);
}

int32_t ir_loop_slope(const struct ir_inst *value, const struct ir_inst *counter)
{
    return slope_of(&(struct walk){.counter = counter}, value);
}

int32_t ir_lane_slope(const struct ir_inst *value)
{
    return slope_of(&(struct walk){0}, value);
}
