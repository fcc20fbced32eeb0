/* Edge tests leave the interior. They are found among the values that follow from the ids and the launch
 * alone, which can all be made at the start. Three things are assumed of them, and tested for each cell:
 *
 * - The items agree on a comparison of values that change steadily with the ids. It is then made once, and
 *   branches on it are shared.
 * - A clamp, which chooses between such a value and one of the launch, keeps the first. Neighbours then read
 *   neighbouring places, and windows have their full size.
 * - The guard of an access holds, if it is made of such comparisons.
 *
 * Nothing is proved, so a poor guess costs only time. */
#include "ir/analysis/range.h"
#include "ir/variants/cells.h"

/* A greater factor is more likely a hash. */
enum { MAX_STEADY_FACTOR = 1 << 16 };

enum course {
    UNKNOWN,
    FIXED,  /* By the launch. */
    STEADY, /* An integer that changes slowly with the ids, or a bool that seldom does. */
};

struct assumer {
    struct ir_builder *b;
    const struct ir_interleaver *items;
    const struct ir_typical *typical;
    enum course *courses;
    uint8_t *axes; /* By id: a mask of those whose ids a value follows. */
    struct ir_inst *all_hold;
    unsigned clamped_axes;
    bool has_guessed;
};

static enum course course_of(const struct assumer *a, const struct ir_inst *value)
{
    return a->courses[value->id];
}

/* Of a minimum, a maximum or a select, the number of the source that the interior keeps; else -1. */
static int kept_source(const struct assumer *a, const struct ir_inst *inst)
{
    int first = inst->op == IR_SELECT;

    if ((inst->op != IR_SELECT && !ir_is(inst, IR_EXTREME)) ||
        course_of(a, inst->src[first]) == course_of(a, inst->src[first + 1]))
        return -1;
    return course_of(a, inst->src[first]) == STEADY ? first : first + 1;
}

static bool typical_item_is_clamped(const struct assumer *a, const struct ir_inst *clamp, int kept)
{
    struct ir_typical result = a->typical[clamp->id], source = a->typical[clamp->src[kept]->id];

    return result.is_known && source.is_known && result.bits != source.bits;
}

/* Its sources are all fixed or steady. */
static bool stays_steady(const struct assumer *a, const struct ir_inst *inst)
{
    int kept = kept_source(a, inst);

    if (kept >= 0)
        return !typical_item_is_clamped(a, inst, kept);
    if (inst->type == IR_BOOL || inst->op == IR_ADD || inst->op == IR_SUB)
        return true;
    if (inst->op == IR_SELECT)
        return course_of(a, inst->src[1]) == STEADY;
    if (inst->op == IR_ZEXT || inst->op == IR_SEXT)
        return inst->bits == 32;
    if (ir_is_with_const(inst, IR_SHL))
        return inst->src[1]->value < log2_floor(MAX_STEADY_FACTOR);
    if (ir_is_with_const(inst, IR_MUL))
        return inst->src[1]->value < MAX_STEADY_FACTOR;
    if (inst->op == IR_MUL)
        return course_of(a, inst->src[0]) != course_of(a, inst->src[1]);
    return ir_is_with_const(inst, IR_SAR) || ir_is_with_const(inst, IR_SHR);
}

static enum course find_course(const struct assumer *a, const struct ir_inst *inst)
{
    enum course course = FIXED;

    if (inst->op == IR_PARAMETER)
        return inst->index == IR_ITEM_NUMBER ? UNKNOWN : STEADY;
    if (ir_has(inst, IR_LEAF))
        return ir_has(inst, IR_PER_LANE) ? UNKNOWN : FIXED;
    if (!ir_has(inst, IR_PURE) || ir_has(inst, IR_SLOW) || ir_is(inst, IR_FLOAT))
        return UNKNOWN;
    ir_foreach_src (source, inst) {
        if (course_of(a, *source) == UNKNOWN)
            return UNKNOWN;
        course = MAX(course, course_of(a, *source));
    }
    return course == STEADY && !stays_steady(a, inst) ? UNKNOWN : course;
}

static struct ir_inst *make_for_item(const struct assumer *a, const struct ir_inst *inst, unsigned item)
{
    struct ir_inst *sources[3], model = *inst;

    for (uint32_t i = 0; i < inst->src_count; i++)
        sources[i] = *ir_item_value(a->items, inst->src[i], item);
    model.src = sources;
    return ir_build(a->b, &model);
}

/* Whether it is fixed, or else grows with one id and cannot wrap. */
static bool is_monotone(const struct assumer *a, const struct ir_inst *value, bool is_signed)
{
    if (value->op == IR_ADD && ir_is_small_const(value->src[1]) && (is_signed || ir_fits(value->src[1], 31)))
        return value->src[0]->op == IR_PARAMETER;
    return value->op == IR_PARAMETER || course_of(a, value) == FIXED;
}

/* From one item that must be tested to the next. Where an order is monotone, the two corners speak for all.
 */
static unsigned step_between_tests(const struct assumer *a, const struct ir_inst *inst)
{
    bool is_signed = inst->op == IR_SLT || inst->op == IR_SMIN || inst->op == IR_SMAX;
    bool has_one_id = course_of(a, inst->src[0]) != course_of(a, inst->src[1]);

    if (inst->op != IR_EQ && has_one_id && is_monotone(a, inst->src[0], is_signed) &&
        is_monotone(a, inst->src[1], is_signed))
        return MAX(a->items->count - 1, 1);
    return 1;
}

static void require(struct assumer *a, struct ir_inst *condition, bool holds)
{
    a->all_hold = ir_binary(a->b, IR_AND, a->all_hold, holds ? condition : ir_unary(a->b, IR_NOT, condition));
}

static void assume_agreement(struct assumer *a, const struct ir_inst *comparison)
{
    struct ir_inst *first = make_for_item(a, comparison, 0);
    unsigned step = step_between_tests(a, comparison);

    for (unsigned item = step; item < a->items->count; item += step)
        require(a, ir_binary(a->b, IR_XOR, first, make_for_item(a, comparison, item)), false);
    for (unsigned item = 0; item < a->items->count; item++)
        *ir_item_value(a->items, comparison, item) = first;
}

static void require_within_limit(struct assumer *a, const struct ir_inst *extreme, unsigned kept)
{
    enum ir_op less = extreme->op == IR_SMIN || extreme->op == IR_SMAX ? IR_SLT : IR_ULT;
    bool is_minimum = extreme->op == IR_SMIN || extreme->op == IR_UMIN;

    for (unsigned item = 0; item < a->items->count; item += step_between_tests(a, extreme)) {
        struct ir_inst *value = *ir_item_value(a->items, extreme->src[kept], item);
        struct ir_inst *limit = *ir_item_value(a->items, ir_other_source(extreme, kept), item);

        require(a, is_minimum ? ir_binary(a->b, less, limit, value) : ir_binary(a->b, less, value, limit),
                false);
    }
}

static void assume_no_clamp(struct assumer *a, const struct ir_inst *clamp, unsigned kept)
{
    a->clamped_axes |= a->axes[clamp->id];
    if (clamp->op != IR_SELECT)
        require_within_limit(a, clamp, kept);
    for (unsigned item = 0; item < a->items->count; item++) {
        if (clamp->op == IR_SELECT)
            require(a, *ir_item_value(a->items, clamp->src[0], item), kept == 1);
        *ir_item_value(a->items, clamp, item) = *ir_item_value(a->items, clamp->src[kept], item);
    }
}

static void make_values(struct assumer *a, const struct ir_inst *inst)
{
    bool is_steady = course_of(a, inst) == STEADY;

    if (is_steady && ir_is(inst, IR_COMPARE))
        assume_agreement(a, inst);
    else if (is_steady && kept_source(a, inst) >= 0)
        assume_no_clamp(a, inst, kept_source(a, inst));
    else
        for (unsigned item = 0; item < a->items->count; item++)
            *ir_item_value(a->items, inst, item) = make_for_item(a, inst, item);
}

/* Guarded accesses do not merge. Of guards whose outcome is not known, a second may contradict the first. */
static void assume_guard_holds(struct assumer *a, const struct ir_inst *guard)
{
    struct ir_typical typical = a->typical[guard->id];

    if (course_of(a, guard) != STEADY || (typical.is_known ? !typical.bits : a->has_guessed))
        return;
    a->has_guessed |= !typical.is_known;
    for (unsigned item = 0; item < a->items->count; item++) {
        require(a, *ir_item_value(a->items, guard, item), true);
        *ir_item_value(a->items, guard, item) = ir_const(a->b->function, IR_BOOL, true);
    }
}

struct ir_interior ir_assume_interior(struct ir_builder *b, const struct ir_interleaver *items,
                                      const struct ir_facts *launch)
{
    const struct ir_function *from = items->from;
    struct assumer a = {b,
                        items,
                        ir_find_typical_values(launch, from),
                        arena_array(from->arena, enum course, from->id_count),
                        .axes = arena_array(from->arena, uint8_t, from->id_count),
                        .all_hold = ir_const(b->function, IR_BOOL, true)};

    ir_foreach_block (block, from) {
        ir_foreach_inst (inst, block) {
            a.axes[inst->id] = inst->op == IR_PARAMETER ? 1U << inst->index : 0;
            ir_foreach_src (source, inst)
                a.axes[inst->id] |= a.axes[(*source)->id];
            a.courses[inst->id] = find_course(&a, inst);
            if (a.courses[inst->id] != UNKNOWN && inst->op != IR_PARAMETER)
                make_values(&a, inst);
            if (inst->flags & IR_GUARDED)
                assume_guard_holds(&a, inst->src[inst->src_count - 1]);
        }
    }
    return (struct ir_interior){a.all_hold, a.clamped_axes};
}
