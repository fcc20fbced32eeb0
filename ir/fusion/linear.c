/* One walk gives each integer a form: a constant, plus multiples of the group id and the local id along each
 * axis, and of the iteration. A form counts only if all its values over the grid fit a signed dword. So
 * nothing wraps on the way, and the form is the value itself, at either width. It is linear in the index if
 * along each axis a group counts as much as all its work-items, and an iteration as much as the whole range.
 */
#include "ir/fusion/linear.h"

#include "ir/analysis/range.h"

enum term {
    CONSTANT,
    ITERATION,
    GROUP_IDS,
    LOCAL_IDS = GROUP_IDS + FUSION_AXES,
    TERM_COUNT = LOCAL_IDS + FUSION_AXES
};

struct ir_form {
    bool is_known;
    int64_t terms[TERM_COUNT];
};

struct interval {
    int64_t least, greatest;
};

static const struct ir_form unknown;

static bool fits_dword(int64_t number)
{
    return number >= INT32_MIN && number <= INT32_MAX;
}

static uint32_t group_count(const struct ir_grid *grid, unsigned axis)
{
    return div_round_up(grid->end[axis], grid->local[axis]);
}

static bool stride_along(const struct ir_form *form, const struct ir_grid *grid, unsigned axis,
                         int64_t *stride)
{
    int64_t of_group = form->terms[GROUP_IDS + axis], of_item = form->terms[LOCAL_IDS + axis];

    if (grid->end[axis] == 1)
        *stride = 0;
    else
        *stride = grid->local[axis] == 1 ? of_group : of_item;
    return group_count(grid, axis) == 1 || of_group == *stride * grid->local[axis];
}

/* Adds the multiples of `factor` from zero to below `count`. One that is too large stays so. */
static void widen(struct interval *interval, int64_t factor, uint32_t count)
{
    int64_t reach = factor * (count - 1);

    if (reach < 0)
        interval->least += MAX(reach, -(int64_t)UINT32_MAX - 1);
    else
        interval->greatest += MIN(reach, (int64_t)UINT32_MAX + 1);
}

static struct interval interval_of(const struct ir_form *form, const struct ir_grid *grid)
{
    struct interval interval = {form->terms[CONSTANT], form->terms[CONSTANT]};

    if (grid->loop)
        widen(&interval, form->terms[ITERATION], grid->iterations);
    for (unsigned axis = 0; axis < FUSION_AXES; axis++) {
        int64_t stride;

        if (stride_along(form, grid, axis, &stride)) {
            widen(&interval, stride, grid->end[axis]);
        } else {
            widen(&interval, form->terms[GROUP_IDS + axis], group_count(grid, axis));
            widen(&interval, form->terms[LOCAL_IDS + axis], grid->local[axis]);
        }
    }
    return interval;
}

/* Whether it is known, and lies from zero to `greatest`. */
static bool is_within(const struct ir_form *form, const struct ir_grid *grid, uint64_t greatest)
{
    struct interval interval = interval_of(form, grid);

    return form->is_known && interval.least >= 0 && (uint64_t)interval.greatest <= greatest;
}

static struct ir_form single_term(enum term term, int64_t factor)
{
    struct ir_form form = {.is_known = fits_dword(factor)};

    form.terms[term] = form.is_known ? factor : 0;
    return form;
}

/* x + factor * y */
static struct ir_form add_multiple(const struct ir_form *x, int64_t factor, const struct ir_form *y)
{
    struct ir_form sum = {.is_known = true};

    if (!x->is_known || !y->is_known || !fits_dword(factor))
        return unknown;
    for (unsigned term = 0; term < TERM_COUNT; term++) {
        sum.terms[term] = x->terms[term] + factor * y->terms[term];
        if (!fits_dword(sum.terms[term]))
            return unknown;
    }
    return sum;
}

static struct ir_form multiple(int64_t factor, const struct ir_form *form)
{
    return add_multiple(&(struct ir_form){.is_known = true}, factor, form);
}

static int64_t signed_value(const struct ir_inst *constant)
{
    return sign_extend(constant->value, ir_bits(constant->type));
}

/* The first source less the second. They compare as that does with zero. */
static struct ir_form difference_of(const struct ir_linear_values *values, const struct ir_inst *inst)
{
    const struct ir_form *x = &values->forms[inst->src[0]->id], *y = &values->forms[inst->src[1]->id];
    bool is_unsigned = inst->op == IR_ULT || inst->op == IR_UMIN || inst->op == IR_UMAX;

    if (is_unsigned && !(is_within(x, &values->grid, INT32_MAX) && is_within(y, &values->grid, INT32_MAX)))
        return unknown;
    return add_multiple(x, -1, y);
}

static struct ir_form form_of_extreme(const struct ir_linear_values *values, const struct ir_inst *inst)
{
    struct ir_form difference = difference_of(values, inst);
    struct interval interval = interval_of(&difference, &values->grid);
    bool is_minimum = inst->op == IR_UMIN || inst->op == IR_SMIN, first_is_less = interval.greatest <= 0;

    if (!difference.is_known || (!first_is_less && interval.least < 0))
        return unknown;
    return values->forms[inst->src[is_minimum == first_is_less ? 0 : 1]->id];
}

/* Of an operation whose second source is a constant. */
static struct ir_form form_with_constant(const struct ir_linear_values *values, const struct ir_inst *inst)
{
    const struct ir_form *x = &values->forms[inst->src[0]->id], *y = &values->forms[inst->src[1]->id];
    uint64_t bits = inst->src[1]->value;

    switch (inst->op) {
    case IR_MUL:
    case IR_SMUL_WIDE:
        return multiple(signed_value(inst->src[1]), x);
    case IR_UMUL_WIDE:
        return is_within(x, &values->grid, INT32_MAX) ? multiple((int64_t)bits, x) : unknown;
    case IR_SHL:
        return bits < 31 ? multiple(1 << bits, x) : unknown;
    case IR_OR:
        return bits <= low_mask(ir_low_zeros(inst->src[0])) ? add_multiple(x, 1, y) : unknown;
    case IR_AND:
        return is_pow2(bits + 1) && is_within(x, &values->grid, bits) ? *x : unknown;
    default:
        return unknown;
    }
}

static struct ir_form form_of_resize(const struct ir_linear_values *values, const struct ir_inst *inst)
{
    const struct ir_form *source = &values->forms[inst->src[0]->id];

    if (inst->op == IR_LOW || (inst->op == IR_SEXT && inst->bits >= 32))
        return *source;
    if (inst->op != IR_ZEXT && inst->op != IR_SEXT)
        return unknown;
    return is_within(source, &values->grid, low_mask(inst->bits - (inst->op == IR_SEXT))) ? *source : unknown;
}

static struct ir_form form_of_phi(const struct ir_linear_values *values, const struct ir_inst *phi)
{
    const struct ir_block *header = phi->block;
    int64_t stride;

    if (header != values->grid.loop)
        return unknown;

    const struct ir_form *first = &values->forms[phi->src[ir_pred_index(header, header->dominator)]->id];
    if (!stride_along(first, &values->grid, 0, &stride))
        return unknown;

    struct ir_form advance = single_term(ITERATION, stride * values->grid.end[0]);
    return add_multiple(first, 1, &advance);
}

static struct ir_form form_of(const struct ir_linear_values *values, const struct ir_inst *inst)
{
    if (inst->op == IR_LOCAL_ID)
        return single_term(LOCAL_IDS + inst->axis, 1);
    if (inst->type != IR_B32 && inst->type != IR_B64)
        return unknown;
    if (inst->op == IR_GROUP_ID)
        return single_term(GROUP_IDS + inst->axis, 1);
    if (inst->op == IR_PHI)
        return form_of_phi(values, inst);
    if (inst->op == IR_CONST)
        return single_term(CONSTANT, signed_value(inst));
    if (ir_is(inst, IR_RESIZE))
        return form_of_resize(values, inst);
    if (ir_is(inst, IR_EXTREME))
        return form_of_extreme(values, inst);
    if (inst->op == IR_ADD || inst->op == IR_SUB)
        return add_multiple(&values->forms[inst->src[0]->id], inst->op == IR_ADD ? 1 : -1,
                            &values->forms[inst->src[1]->id]);
    if (ir_is(inst, IR_INTEGER) && inst->src_count == 2 && inst->src[1]->op == IR_CONST)
        return form_with_constant(values, inst);
    return unknown;
}

struct ir_linear_values ir_find_linear_values(const struct ir_function *function, const struct ir_grid *grid)
{
    struct ir_linear_values values = {*grid,
                                      arena_array(function->arena, struct ir_form, function->id_count)};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_form form = form_of(&values, inst);
            struct interval interval = interval_of(&form, grid);

            if (fits_dword(interval.least) && fits_dword(interval.greatest))
                values.forms[inst->id] = form;
        }
    }
    return values;
}

static bool make_linear(const struct ir_form *form, const struct ir_grid *grid, struct ir_linear *linear)
{
    linear->offset = form->terms[CONSTANT];
    for (unsigned axis = 0; axis < FUSION_AXES; axis++)
        if (!stride_along(form, grid, axis, &linear->stride[axis]))
            return false;
    return form->is_known && (!grid->loop || form->terms[ITERATION] == linear->stride[0] * grid->end[0]);
}

bool ir_is_linear(const struct ir_linear_values *values, const struct ir_inst *value,
                  struct ir_linear *linear)
{
    return make_linear(&values->forms[value->id], &values->grid, linear);
}

bool ir_is_decided(const struct ir_linear_values *values, const struct ir_inst *compare, bool *outcome)
{
    if (!ir_is(compare, IR_COMPARE) || ir_is(compare, IR_FLOAT))
        return false;

    struct ir_form difference = difference_of(values, compare);
    struct interval interval = interval_of(&difference, &values->grid);
    if (!difference.is_known)
        return false;
    if (compare->op == IR_EQ) {
        *outcome = !interval.least && !interval.greatest;
        return *outcome || interval.least > 0 || interval.greatest < 0;
    }
    *outcome = interval.greatest < 0;
    return *outcome || interval.least >= 0;
}

bool ir_is_threshold(const struct ir_linear_values *values, const struct ir_inst *condition, bool outcome,
                     unsigned *axis, int64_t *end)
{
    if (condition->op == IR_NOT)
        return ir_is_threshold(values, condition->src[0], !outcome, axis, end);
    if (condition->op != IR_SLT && condition->op != IR_ULT)
        return false;

    /* It is below zero exactly for this outcome. */
    struct ir_form excess = difference_of(values, condition);
    if (!outcome) {
        struct ir_form minus_one = single_term(CONSTANT, -1);

        excess = add_multiple(&minus_one, -1, &excess);
    }

    struct ir_linear linear;
    unsigned axis_count = 0;
    if (!make_linear(&excess, &values->grid, &linear))
        return false;
    for (unsigned each = 0; each < FUSION_AXES; each++) {
        if (linear.stride[each]) {
            *axis = each;
            axis_count++;
        }
    }
    if (axis_count != 1 || linear.stride[*axis] < 0)
        return false;
    *end = linear.offset < 0 ? (int64_t)div_round_up(-linear.offset, linear.stride[*axis]) : 0;
    return true;
}

int64_t ir_linear_extreme(const struct ir_linear *linear, const struct ir_grid *grid, bool is_greatest)
{
    struct interval interval = {linear->offset, linear->offset};

    for (unsigned axis = 0; axis < FUSION_AXES; axis++)
        widen(&interval, linear->stride[axis], grid->end[axis]);
    return is_greatest ? interval.greatest : interval.least;
}

struct ir_inst *ir_build_id(struct ir_builder *b, enum ir_op op, unsigned axis)
{
    struct ir_inst model = {.op = op, .type = op == IR_LOCAL_ID ? IR_B16 : IR_B32, .axis = axis};
    struct ir_inst *id = ir_leaf(b->function, &model);

    return id->type == IR_B16 ? ir_extend(b, false, 16, IR_B32, id) : id;
}

struct ir_inst *ir_build_index(struct ir_builder *b, const struct ir_grid *grid, unsigned axis)
{
    struct ir_inst *first = ir_binary_imm(b, IR_MUL, ir_build_id(b, IR_GROUP_ID, axis), grid->local[axis]);

    return ir_binary(b, IR_ADD, first, ir_build_id(b, IR_LOCAL_ID, axis));
}

struct ir_inst *ir_build_linear(struct ir_builder *b, const struct ir_grid *grid,
                                const struct ir_linear *linear)
{
    struct ir_inst *sum = ir_dword(b, 0);

    for (unsigned axis = 0; axis < FUSION_AXES; axis++) {
        if (!linear->stride[axis])
            continue;

        struct ir_inst *index = ir_build_index(b, grid, axis);
        sum = ir_binary(b, IR_ADD, sum, ir_binary_imm(b, IR_MUL, index, (uint32_t)linear->stride[axis]));
    }
    return ir_binary_imm(b, IR_ADD, sum, (uint32_t)linear->offset);
}
