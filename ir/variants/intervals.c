/* One sweep in dominance order. A result that could wrap may be anything, and so may a phi of a loop, unless
 * it counts towards a bound. */
#include "ir/variants/intervals.h"

#include <stdlib.h>

#include "ir/analysis/counter.h"
#include "ir/analysis/range.h"

static const struct ir_interval anything = {INT32_MIN, INT32_MAX};

/* An image over a buffer is the longest. */
enum { MAX_IMAGE_SIZE = 1 << 27 };

static struct ir_interval hull(struct ir_interval a, struct ir_interval b)
{
    return (struct ir_interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static struct ir_interval scale(struct ir_interval a, int64_t factor)
{
    return (struct ir_interval){MIN(a.low * factor, a.high * factor), MAX(a.low * factor, a.high * factor)};
}

static bool fits_dword(struct ir_interval a)
{
    return a.low >= INT32_MIN && a.high <= INT32_MAX;
}

static struct ir_interval of_counter(const struct ir_inst *phi, const struct ir_interval *known)
{
    struct ir_counted_loop loop;

    if (!ir_find_counter(phi->block, &loop) || loop.counter != phi || !ir_is_small_const(loop.step) ||
        phi->block->latch->last->src[0]->op != IR_SLT)
        return anything;

    struct ir_interval ends = hull(known[phi->src[loop.entry]->id], known[loop.bound->id]);
    int64_t step = llabs(sign_extend(loop.step->value, 32));
    return ir_is_far_from_wrapping(ends) ? (struct ir_interval){ends.low - step, ends.high + step} : anything;
}

static struct ir_interval of_phi(const struct ir_inst *phi, const struct ir_interval *known)
{
    struct ir_interval all = known[phi->src[0]->id];

    if (phi->block->latch)
        return of_counter(phi, known);
    ir_foreach_src (source, phi)
        all = hull(all, known[(*source)->id]);
    return all;
}

static struct ir_interval of_binary(const struct ir_inst *inst, struct ir_interval x, struct ir_interval y)
{
    bool is_by_constant = inst->src[1]->op == IR_CONST;
    unsigned shift = inst->src[1]->value % 32;

    switch (inst->op) {
    case IR_ADD:
        return (struct ir_interval){x.low + y.low, x.high + y.high};
    case IR_SUB:
        return (struct ir_interval){x.low - y.high, x.high - y.low};
    case IR_MUL:
        return hull(scale(x, y.low), scale(x, y.high));
    case IR_SHL:
        return is_by_constant ? scale(x, INT64_C(1) << shift) : anything;
    case IR_SAR:
        return is_by_constant ? (struct ir_interval){x.low >> shift, x.high >> shift} : anything;
    case IR_SMIN:
        return (struct ir_interval){MIN(x.low, y.low), MIN(x.high, y.high)};
    case IR_SMAX:
        return (struct ir_interval){MAX(x.low, y.low), MAX(x.high, y.high)};
    default:
        return anything;
    }
}

static struct ir_interval interval_of(const struct ir_inst *inst, const struct ir_interval *known)
{
    if (inst->op == IR_CONST)
        return (struct ir_interval){sign_extend(inst->value, 32), sign_extend(inst->value, 32)};
    if (inst->op == IR_PHI)
        return of_phi(inst, known);
    if (inst->op == IR_SELECT)
        return hull(known[inst->src[1]->id], known[inst->src[2]->id]);
    if (inst->op == IR_SEXT)
        return (struct ir_interval){-(INT64_C(1) << (inst->bits - 1)), (int64_t)low_mask(inst->bits - 1)};
    if (inst->op == IR_PAYLOAD && inst->field.kind >= CRULLER_FIELD_IMAGE_WIDTH &&
        inst->field.kind <= CRULLER_FIELD_IMAGE_ARRAY_SIZE)
        return (struct ir_interval){0, MAX_IMAGE_SIZE};
    if (ir_is(inst, IR_INTEGER) && inst->src_count == 2)
        return of_binary(inst, known[inst->src[0]->id], known[inst->src[1]->id]);
    return anything;
}

struct ir_interval *ir_find_intervals(const struct ir_function *function)
{
    struct ir_interval *known = arena_array(function->arena, struct ir_interval, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_interval found = inst->type == IR_B32 ? interval_of(inst, known) : anything;

            found = fits_dword(found) ? found : anything;
            if (inst->type == IR_B32 && found.low == INT32_MIN && ir_fits(inst, 31))
                found = (struct ir_interval){0, (int64_t)ir_upper_bound(inst)};
            known[inst->id] = found;
        }
    }
    return known;
}

bool ir_prove_trip_counts(struct ir_function *function)
{
    const struct ir_interval *known = ir_find_intervals(function);
    bool has_count = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            inst->no_wrap = inst->type == IR_B32 && inst->op == IR_ADD && ir_is_small_const(inst->src[1]) &&
                            ir_is_far_from_wrapping(known[inst->src[0]->id]);
    }
    ir_foreach_block (block, function) {
        struct ir_counted_loop loop;

        has_count |= block->latch && ir_find_counter(block, &loop) && loop.trip_count &&
                     loop.counter->src[loop.entry]->op != IR_CONST;
    }

    /* The flags are for cleaning alone. */
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            inst->no_wrap &= has_count;
    }
    return has_count;
}
