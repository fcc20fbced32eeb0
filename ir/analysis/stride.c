#include "ir/analysis/stride.h"

#include <stdlib.h>

#include "ir/analysis/order.h"

enum { MAX_VISITS = 64 };

struct walk {
    const struct ir_inst *counter; /* NULL for lanes. */
    unsigned axis;                 /* Along which they lie. */
    unsigned visits;
};

static int32_t bounded(int64_t stride)
{
    return llabs(stride) >= IR_STRIDE_LARGE / 2 ? IR_STRIDE_LARGE : (int32_t)stride;
}

static int32_t stride_of(struct walk *walk, const struct ir_inst *value);

static int32_t longer_stride(int32_t x, int32_t y)
{
    return abs(x) > abs(y) ? x : y;
}

static int32_t stride_of_binary(struct walk *walk, const struct ir_inst *value)
{
    const struct ir_inst *second = value->src[1];
    int32_t x = stride_of(walk, value->src[0]), y = stride_of(walk, second);

    if (longer_stride(x, y) == IR_STRIDE_NON_AFFINE || (!x && !y))
        return longer_stride(x, y);
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
        return bounded(value->op == IR_ADD ? x + y : x - y);
    case IR_MUL:
        return second->op == IR_CONST ? bounded((int64_t)x * (int32_t)second->value) : IR_STRIDE_LARGE;
    case IR_SHL:
        return second->op == IR_CONST ? bounded((int64_t)x * (INT64_C(1) << MIN(second->value, 30)))
                                      : IR_STRIDE_LARGE;
    default:
        return longer_stride(x, y);
    }
}

/* Across lanes, a counter that all of them advance alike keeps the stride of its start. */
static int32_t stride_of_phi(struct walk *walk, const struct ir_inst *phi)
{
    int32_t stride = 0;

    if (walk->counter)
        return IR_STRIDE_NON_AFFINE;
    ir_foreach_src (source, phi) {
        const struct ir_inst *start = *source;

        while (start->op == IR_ADD && (!start->src[0]->divergent || !start->src[1]->divergent))
            start = start->src[1]->divergent ? start->src[1] : start->src[0];
        if (start != phi)
            stride = longer_stride(stride, stride_of(walk, start));
    }
    return stride;
}

static int32_t stride_of(struct walk *walk, const struct ir_inst *value)
{
    if (walk->counter ? !ir_loop_contains(walk->counter->block, value->block) : !value->divergent)
        return 0;
    if (value->op == IR_LOCAL_ID)
        return value->axis == walk->axis;
    if (value == walk->counter || value->op == IR_LANE)
        return 1;
    if (++walk->visits > MAX_VISITS)
        return IR_STRIDE_NON_AFFINE;
    if (value->op == IR_PHI)
        return stride_of_phi(walk, value);
    if (value->op == IR_SELECT) {
        int32_t first = stride_of(walk, value->src[1]);

        return longer_stride(first, stride_of(walk, value->src[2]));
    }
    if (!ir_is(value, IR_INTEGER | IR_RESIZE))
        return IR_STRIDE_NON_AFFINE;
    return value->src_count == 2 ? stride_of_binary(walk, value) : stride_of(walk, value->src[0]);
}

int32_t ir_loop_stride(const struct ir_inst *value, const struct ir_inst *counter)
{
    return stride_of(&(struct walk){.counter = counter}, value);
}

int32_t ir_stride_along(const struct ir_inst *value, unsigned axis)
{
    return stride_of(&(struct walk){.axis = axis}, value);
}

int32_t ir_lane_stride(const struct ir_inst *value)
{
    return ir_stride_along(value, 0);
}
