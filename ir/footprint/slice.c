/* A backward slice from an address to the ids, arguments and constants that it is made of.
 *
 * Branches matter: `y * width + x` stays in its row only because `x < width` was tested. So a value is sliced
 * anew for each list of assumptions under which it is used, and its set is cut down by those that are about
 * it. Equal steps are shared, which leaves a plain list for the driver, with no control flow. What is loaded,
 * or changes in a loop without being its counter, can be any number. So can all that is left when a fixed
 * budget of work is spent. */
#include "ir/footprint/slice.h"

#include "ir/analysis/counter.h"
#include "ir/analysis/order.h"

enum { MAX_WORK = 4000, MAX_DEPTH = 48, MAX_CONDITION_DEPTH = 6 };

struct assumption {
    const struct assumption *next;
    uint32_t id;
    const struct ir_inst *value;

    /* Either it compares so with `other`, or the value of `next` is it plus a constant, or it extended. */
    const struct ir_inst *other;
    uint8_t op, flags;
};

uint16_t add_step(struct slicer *s, struct cruller_footprint_step step)
{
    uint64_t head;

    memcpy(&head, &step, sizeof(head));

    const void *key = (void *)(hash_mix(hash_mix(0, head), step.number) | 1);
    uintptr_t number = (uintptr_t)map_get(&s->steps_by_hash, key);
    if (number && memcmp(&s->steps.items[number], &step, sizeof(step)) == 0)
        return number;
    if (s->steps.count == UINT16_MAX)
        return ANY_STEP;
    map_set(s->arena, &s->steps_by_hash, key, (void *)(uintptr_t)s->steps.count);
    vec_push(s->arena, &s->steps, step);
    return s->steps.count - 1;
}

static uint16_t add_operation(struct slicer *s, enum footprint_op op, unsigned flags, uint16_t a, uint16_t b)
{
    return add_step(s, (struct cruller_footprint_step){.op = op, .flags = flags, .src = {a, b}});
}

uint16_t slice_constant(struct slicer *s, int32_t number)
{
    return add_step(s, (struct cruller_footprint_step){.op = FOOTPRINT_CONSTANT, .number = number});
}

uint16_t slice_field(struct slicer *s, struct cruller_field field)
{
    return add_step(s,
                    (struct cruller_footprint_step){.op = FOOTPRINT_FIELD,
                                                    .flags = field.size == 8 ? FOOTPRINT_WIDE : 0,
                                                    .src = {field.kind, field.index, field.source_offset}});
}

static unsigned width_flag(const struct ir_inst *value)
{
    return value->type == IR_B64 ? FOOTPRINT_WIDE : 0;
}

static const struct assumption *push(struct slicer *s, struct assumption assumption)
{
    assumption.id = ++s->assumption_count;
    return arena_copy(s->arena, &assumption, sizeof(assumption));
}

static bool can_be_undone(const struct ir_inst *value)
{
    return ir_is_with_const(value, IR_ADD) ||
           ((value->op == IR_ZEXT || value->op == IR_SEXT) && value->bits == 32);
}

static const struct assumption *assume_bound(struct slicer *s, struct assumption bound)
{
    if (bound.value->op == IR_CONST || bound.value->op == IR_PAYLOAD)
        return bound.next;

    const struct assumption *known = push(s, bound);
    for (unsigned i = 0; i < MAX_CONDITION_DEPTH && can_be_undone(known->value); i++)
        known = push(s, (struct assumption){.next = known, .value = known->value->src[0]});
    return known;
}

static const struct assumption *assume_comparison(struct slicer *s, const struct assumption *known,
                                                  const struct ir_inst *test, bool holds)
{
    const struct ir_inst *lesser = test->src[holds ? 0 : 1], *greater = test->src[holds ? 1 : 0];
    unsigned flags = width_flag(lesser);

    if (lesser->type < IR_B32 || (test->op == IR_EQ && !holds))
        return known;
    if (test->op != IR_ULT)
        flags |= FOOTPRINT_SIGNED;
    if (test->op != IR_EQ && holds)
        flags |= FOOTPRINT_STRICT;

    struct assumption bound = {.next = known, .value = lesser, .other = greater, .flags = flags};
    bound.op = test->op == IR_EQ ? FOOTPRINT_INTERSECTION : FOOTPRINT_BELOW;
    bound.next = assume_bound(s, bound);
    SWAP(bound.value, bound.other);
    bound.op = test->op == IR_EQ ? FOOTPRINT_INTERSECTION : FOOTPRINT_ABOVE;
    return assume_bound(s, bound);
}

static const struct assumption *assume(struct slicer *s, const struct assumption *known,
                                       const struct ir_inst *condition, bool holds, unsigned depth)
{
    if (!depth || s->assumption_count > MAX_WORK)
        return known;
    if (condition->op == IR_NOT)
        return assume(s, known, condition->src[0], !holds, depth);
    if (condition->op == (holds ? IR_AND : IR_OR)) {
        known = assume(s, known, condition->src[0], holds, depth - 1);
        return assume(s, known, condition->src[1], holds, depth - 1);
    }
    if (condition->op == IR_SLT || condition->op == IR_ULT || condition->op == IR_EQ)
        return assume_comparison(s, known, condition, holds);
    return known;
}

/* The test that ends a loop is no condition of what follows (conditions.c), so it must not cut any set. */
static const struct assumption *on_edge(struct slicer *s, const struct ir_block *from,
                                        const struct ir_block *to)
{
    const struct assumption *known = s->in_block[from->index];

    if (from->last->op != IR_BRANCH || !ir_loop_contains(from->loop, to))
        return known;
    return assume(s, known, from->last->src[0], from->succ[0] == to, MAX_CONDITION_DEPTH);
}

void slicer_init(struct slicer *s, struct arena *arena, const struct ir_function *function)
{
    *s = (struct slicer){.arena = arena,
                         .in_block = arena_array(arena, const struct assumption *, function->blocks.count)};
    s->lane_count = function->unit->kernel->required_simd_width ?: GEN_WIDEST_SIMD;
    add_step(s, (struct cruller_footprint_step){.op = FOOTPRINT_ANY});
    ir_foreach_block (block, function) {
        if (block->preds.count == 1)
            s->in_block[block->index] = on_edge(s, block->preds.items[0], block);
        else if (block->preds.count)
            s->in_block[block->index] = s->in_block[block->dominator->index];
    }
}

const struct assumption *assumptions_at(struct slicer *s, const struct ir_inst *inst)
{
    const struct assumption *known = s->in_block[inst->block->index];

    if (inst->flags & IR_GUARDED)
        return assume(s, known, inst->src[inst->src_count - 1], true, MAX_CONDITION_DEPTH);
    return known;
}

/* A set that holds the assumption's value. */
static uint16_t slice_assumption(struct slicer *s, const struct assumption *assumption)
{
    const struct assumption *earlier = assumption->next;

    if (assumption->other) {
        uint16_t value = slice_value(s, assumption->value, earlier);

        return add_operation(s, assumption->op, assumption->flags, value,
                             slice_value(s, assumption->other, earlier));
    }

    uint16_t whole = slice_assumption(s, earlier);
    if (earlier->value->op != IR_ADD)
        return whole;
    return add_operation(s, FOOTPRINT_SUBTRACT, 0, whole, slice_value(s, earlier->value->src[1], NULL));
}

static uint16_t slice_counter(struct slicer *s, const struct ir_inst *phi, const struct assumption *known)
{
    struct cruller_footprint_step step = {.op = FOOTPRINT_COUNTER, .flags = width_flag(phi)};
    struct ir_counted_loop loop;

    /* A counter could step over a bound that is tested for equality. */
    if (!ir_find_counter(phi->block, &loop) || loop.counter != phi ||
        phi->block->latch->last->src[0]->op == IR_EQ)
        return ANY_STEP;
    step.flags |= loop.less == IR_SLT ? FOOTPRINT_SIGNED : 0;
    step.flags |= loop.is_strict ? FOOTPRINT_STRICT : 0;
    step.flags |= loop.counts_down ? FOOTPRINT_COUNTS_DOWN : 0;
    step.flags |= loop.tests_next ? FOOTPRINT_TESTS_NEXT : 0;
    step.src[0] = slice_value(s, phi->src[loop.entry], known);
    step.src[1] = slice_value(s, loop.step, known);
    step.src[2] = slice_value(s, loop.bound, known);
    return add_step(s, step);
}

static uint16_t unite(struct slicer *s, uint16_t a, uint16_t b)
{
    if (a == ANY_STEP || b == ANY_STEP)
        return ANY_STEP;
    return a == b ? a : add_operation(s, FOOTPRINT_UNION, 0, a, b);
}

static uint16_t slice_phi(struct slicer *s, const struct ir_inst *phi, const struct assumption *known)
{
    uint16_t all = ANY_STEP;

    if (phi->block->loop == phi->block)
        return slice_counter(s, phi, known);
    for (uint32_t i = 0; i < phi->src_count; i++) {
        uint16_t one = slice_value(s, phi->src[i], on_edge(s, phi->block->preds.items[i], phi->block));

        all = i ? unite(s, all, one) : one;
        if (all == ANY_STEP)
            break;
    }
    return all;
}

static uint16_t slice_select(struct slicer *s, const struct ir_inst *select, const struct assumption *known)
{
    const struct ir_inst *condition = select->src[0];
    uint16_t if_true = slice_value(s, select->src[1], assume(s, known, condition, true, MAX_CONDITION_DEPTH));
    uint16_t if_false =
        slice_value(s, select->src[2], assume(s, known, condition, false, MAX_CONDITION_DEPTH));

    return unite(s, if_true, if_false);
}

/* That lane may have taken other branches. The union hides that each member has a work-item of its own. */
static uint16_t slice_other_lane(struct slicer *s, const struct ir_inst *value)
{
    uint16_t step = slice_value(s, value, NULL);

    return step == ANY_STEP ? step : add_operation(s, FOOTPRINT_UNION, 0, step, step);
}

static uint16_t extend(struct slicer *s, uint16_t source, unsigned bits, bool is_signed)
{
    return add_step(s, (struct cruller_footprint_step){.op = FOOTPRINT_EXTEND,
                                                       .flags = is_signed ? FOOTPRINT_SIGNED : 0,
                                                       .src = {source},
                                                       .number = (int32_t)bits});
}

static const struct arithmetic {
    uint8_t op, flags;
} arithmetic[IR_OP_COUNT] = {
    [IR_ADD] = {FOOTPRINT_ADD},
    [IR_SUB] = {FOOTPRINT_SUBTRACT},
    [IR_MUL] = {FOOTPRINT_MULTIPLY},
    [IR_UMUL_WIDE] = {FOOTPRINT_MULTIPLY},
    [IR_SMUL_WIDE] = {FOOTPRINT_MULTIPLY, FOOTPRINT_SIGNED},
    [IR_SHL] = {FOOTPRINT_SHIFT_LEFT},
    [IR_SHR] = {FOOTPRINT_SHIFT_RIGHT},
    [IR_SAR] = {FOOTPRINT_SHIFT_RIGHT, FOOTPRINT_SIGNED},
    [IR_UDIV] = {FOOTPRINT_DIVIDE},
    [IR_SDIV] = {FOOTPRINT_DIVIDE, FOOTPRINT_SIGNED},
    [IR_UREM] = {FOOTPRINT_REMAINDER},
    [IR_SREM] = {FOOTPRINT_REMAINDER, FOOTPRINT_SIGNED},
    [IR_UMIN] = {FOOTPRINT_MINIMUM},
    [IR_SMIN] = {FOOTPRINT_MINIMUM, FOOTPRINT_SIGNED},
    [IR_UMAX] = {FOOTPRINT_MAXIMUM},
    [IR_SMAX] = {FOOTPRINT_MAXIMUM, FOOTPRINT_SIGNED},
    [IR_AND] = {FOOTPRINT_AND, FOOTPRINT_SIGNED},
    [IR_OR] = {FOOTPRINT_OR, FOOTPRINT_SIGNED},
    [IR_XOR] = {FOOTPRINT_XOR, FOOTPRINT_SIGNED},
};

static uint16_t slice_arithmetic(struct slicer *s, const struct ir_inst *inst, const struct assumption *known)
{
    struct arithmetic row = arithmetic[inst->op];

    if (!row.op)
        return ANY_STEP;

    uint16_t a = slice_value(s, inst->src[0], known), b = slice_value(s, inst->src[1], known);
    if (inst->op == IR_UMUL_WIDE || inst->op == IR_SMUL_WIDE) {
        a = extend(s, a, 32, row.flags);
        b = extend(s, b, 32, row.flags);
    }
    if (row.op <= FOOTPRINT_SHIFT_LEFT && (a == ANY_STEP || b == ANY_STEP))
        return ANY_STEP;
    return add_operation(s, row.op, row.flags | width_flag(inst), a, b);
}

static uint16_t slice_payload(struct slicer *s, const struct ir_inst *payload)
{
    /* A launch with a pointer into the middle of an allocation has no use for the footprint. */
    if (ir_is_bias(payload))
        return slice_constant(s, 0);
    if (payload->field.kind == CRULLER_FIELD_LAUNCH)
        return ANY_STEP;
    return slice_field(s, ir_field_of(payload));
}

static uint16_t slice_definition(struct slicer *s, const struct ir_inst *value,
                                 const struct assumption *known)
{
    int64_t number = sign_extend(value->value, ir_bits(value->type));

    if (value->op == IR_LOCAL_ID || value->op == IR_GROUP_ID) {
        enum footprint_op op = value->op == IR_LOCAL_ID ? FOOTPRINT_LOCAL_ID : FOOTPRINT_GROUP_ID;

        return add_step(s, (struct cruller_footprint_step){.op = op, .number = value->axis});
    }
    if (value->op == IR_LANE)
        return add_operation(s, FOOTPRINT_AND, FOOTPRINT_SIGNED, ANY_STEP,
                             slice_constant(s, s->lane_count - 1));
    if (value->type != IR_B32 && value->type != IR_B64)
        return ANY_STEP;

    switch (value->op) {
    case IR_CONST:
        return number == (int32_t)number ? slice_constant(s, (int32_t)number) : ANY_STEP;
    case IR_PAYLOAD:
        return slice_payload(s, value);
    case IR_PHI:
        return slice_phi(s, value, known);
    case IR_SELECT:
        return slice_select(s, value, known);
    case IR_LOW:
    case IR_PIN:
    case IR_BROADCAST:
        return slice_value(s, value->src[0], known);
    case IR_SHUFFLE:
        return slice_other_lane(s, value->src[0]);
    case IR_ZEXT:
    case IR_SEXT:
        if (value->bits > 32)
            return ANY_STEP;
        return extend(s, slice_value(s, value->src[0], known), value->bits, value->op == IR_SEXT);
    default:
        return slice_arithmetic(s, value, known);
    }
}

static uint16_t apply_assumptions(struct slicer *s, const struct ir_inst *value, uint16_t step,
                                  const struct assumption *known)
{
    while (known && known->value != value)
        known = known->next;
    if (!known)
        return step;

    /* It takes in the earlier assumptions about the value, but not the later ones about its operands. */
    uint16_t within = slice_assumption(s, known);
    if (known->other && s->steps.items[within].src[0] == step)
        return within;
    return add_operation(s, FOOTPRINT_INTERSECTION, FOOTPRINT_SIGNED | width_flag(value), step, within);
}

uint16_t slice_value(struct slicer *s, const struct ir_inst *value, const struct assumption *known)
{
    const void *key = (void *)((uint64_t)(known ? known->id : 0) << 32 | (value->id + 1));
    uintptr_t found = (uintptr_t)map_get(&s->steps_by_value, key);

    if (found)
        return found - 1;
    if (s->depth == MAX_DEPTH || s->work >= MAX_WORK)
        return ANY_STEP;
    s->work++;
    s->depth++;

    uint16_t step = apply_assumptions(s, value, slice_definition(s, value, known), known);
    s->depth--;
    map_set(s->arena, &s->steps_by_value, key, (void *)(uintptr_t)(step + 1));
    return step;
}
