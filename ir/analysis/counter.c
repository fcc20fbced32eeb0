#include "ir/analysis/counter.h"

#include <stdlib.h>

#include "ir/analysis/order.h"
#include "ir/analysis/range.h"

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

/* The start and the bound may be constants, or constants added to one value. Then a test by order needs to
 * know that no sum wraps, and only signed sums tell. */
static uint32_t find_trip_count(const struct ir_counted_loop *loop, enum ir_op test)
{
    const struct ir_inst *start = loop->counter->src[loop->entry];
    bool is_absolute = start->op == IR_CONST;
    bool cannot_wrap = loop->counter->src[loop->back]->no_wrap || ir_is_near_variable(start);
    int64_t distance;

    if (!ir_is_small_const(loop->step) || !loop->step->value ||
        !ir_find_difference(loop->bound, start, test == IR_EQ, &distance))
        return 0;
    if (!is_absolute && test != IR_EQ && (test != IR_SLT || !cannot_wrap))
        return 0;

    int64_t step = sign_extend(loop->step->value, ir_bits(loop->step->type));
    int64_t first = loop->tests_next ? step : 0;
    int64_t span = (loop->counts_down ? first - distance : distance - first) + !loop->is_strict;
    if (test == IR_EQ && (span < 0 || span % step))
        return 0;

    int64_t repeats = span > 0 ? (span + llabs(step) - 1) / llabs(step) : 0;
    if (test == IR_ULT) {
        int64_t origin = sign_extend(start->value, ir_bits(start->type));

        if (origin + MIN(MIN(first, distance), first + repeats * step) < 0)
            return 0;
    }
    return repeats + 1;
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
