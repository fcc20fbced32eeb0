#include "ir/analysis/counter.h"

#include <stdlib.h>

#include "ir/analysis/order.h"

static bool is_steady(const struct ir_counted_loop *loop, const struct ir_inst *value)
{
    return !ir_loop_contains(loop->header, value->block);
}

static bool find_step(struct ir_counted_loop *loop, struct ir_inst *tested)
{
    struct ir_inst *next =
        tested->op == IR_PHI && tested->block == loop->header ? tested->src[loop->back] : tested;

    for (unsigned i = 0; i < 2 && next->op == IR_ADD; i++) {
        loop->counter = next->src[i];
        loop->step = ir_other_source(next, i);
        loop->tests_next = tested == next;
        if (loop->counter->op == IR_PHI && loop->counter->block == loop->header &&
            loop->counter->src[loop->back] == next && is_steady(loop, loop->step) &&
            (loop->tests_next || loop->counter == tested))
            return true;
    }
    return false;
}

/* So small that nothing below overflows. */
static bool as_small_number(const struct ir_inst *value, int64_t *number)
{
    *number = sign_extend(value->value, ir_bits(value->type));
    return value->op == IR_CONST && value->type >= IR_B32 && *number > -(1 << 28) && *number < 1 << 28;
}

static uint32_t find_trip_count(const struct ir_counted_loop *loop, enum ir_op test)
{
    int64_t first, step, bound;

    if (!as_small_number(loop->counter->src[loop->entry], &first) || !as_small_number(loop->step, &step) ||
        !as_small_number(loop->bound, &bound) || !step)
        return 0;
    first += loop->tests_next ? step : 0;

    int64_t span = (loop->counts_down ? first - bound : bound - first) + !loop->is_strict;
    if (test == IR_EQ && (span < 0 || span % step))
        return 0;

    int64_t repeats = span > 0 ? (span + llabs(step) - 1) / llabs(step) : 0;
    return test == IR_ULT && (first < 0 || bound < 0 || first + repeats * step < 0) ? 0 : repeats + 1;
}

bool ir_find_counter(struct ir_block *header, struct ir_counted_loop *loop)
{
    const struct ir_block *latch = header->latch;

    if (latch->last->op != IR_BRANCH)
        return false;

    const struct ir_inst *test = latch->last->src[0];
    bool again_if_true = latch->succ[0] == header;
    if (test->op != IR_SLT && test->op != IR_ULT && (test->op != IR_EQ || again_if_true))
        return false;

    *loop = (struct ir_counted_loop){.header = header, .back = ir_pred_index(header, latch)};
    loop->entry = 1 - loop->back;

    bool bound_is_first = is_steady(loop, test->src[0]);
    struct ir_inst *tested = bound_is_first ? test->src[1] : test->src[0];
    loop->bound = bound_is_first ? test->src[0] : test->src[1];
    if (!is_steady(loop, loop->bound) || !find_step(loop, tested))
        return false;
    loop->less = test->op == IR_ULT ? IR_ULT : IR_SLT;
    loop->is_strict = test->op == IR_EQ || again_if_true;
    loop->counts_down =
        loop->step->op == IR_CONST && sign_extend(loop->step->value, ir_bits(loop->step->type)) < 0;
    loop->trip_count = find_trip_count(loop, test->op);
    return test->op == IR_EQ || loop->counts_down == (bound_is_first == again_if_true);
}
