/* Networks of minima and maxima on bytes and shorts, as in median filters, run on 16 bits: at twice the rate,
 * in half the registers.
 *
 * One sweep finds the range of each minimum and maximum from those of its sources, however deep the network
 * is, and drops the extensions that this shows to do nothing. */
#include "ir/analysis/range.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MIN_NETWORK = 8 };

/* As signed numbers. */
struct range {
    int32_t least, most;
};

static struct range range_of_bits(unsigned bits, bool is_signed)
{
    if (is_signed)
        return (struct range){(int32_t)~low_mask(bits - 1), (int32_t)low_mask(bits - 1)};
    return (struct range){0, (int32_t)low_mask(bits)};
}

static bool is_within(struct range inner, struct range outer)
{
    return inner.least >= outer.least && inner.most <= outer.most;
}

/* `extremes` has, by value, the ranges of the minima and maxima so far. */
static struct range range_of(const struct range *extremes, const struct ir_inst *value)
{
    if (ir_is(value, IR_EXTREME))
        return extremes[value->id];
    if (value->op == IR_SEXT)
        return range_of_bits(value->bits, true);
    if (ir_is_with_const(value, IR_SAR))
        return range_of_bits(32 - value->src[1]->value % 32, true);

    uint64_t bound = ir_upper_bound(value);
    return bound <= INT32_MAX ? (struct range){0, (int32_t)bound} : range_of_bits(32, true);
}

static bool is_signed(const struct ir_inst *inst)
{
    return inst->op == IR_SMIN || inst->op == IR_SMAX || inst->op == IR_SEXT;
}

static struct range range_of_sources(const struct range *extremes, const struct ir_inst *inst)
{
    struct range x = range_of(extremes, inst->src[0]), y = range_of(extremes, inst->src[1]);

    return (struct range){MIN(x.least, y.least), MAX(x.most, y.most)};
}

static bool extends_nothing(const struct range *extremes, const struct ir_inst *inst)
{
    if ((inst->op != IR_ZEXT && inst->op != IR_SEXT) || inst->src[0]->type != IR_B32 ||
        !ir_is(inst->src[0], IR_EXTREME))
        return false;

    const struct ir_inst *extreme = inst->src[0];
    return is_within(extremes[extreme->id], range_of_bits(inst->bits, is_signed(inst))) ||
           ir_fits(extreme, inst->bits - is_signed(inst));
}

static void narrow(struct ir_builder *b, struct ir_inst *inst)
{
    b->block = inst->block;
    b->before = inst;

    struct ir_inst *x = ir_convert(b, IR_LOW, IR_B16, inst->src[0]);
    struct ir_inst *y = ir_convert(b, IR_LOW, IR_B16, inst->src[1]);
    ir_replace(inst, ir_extend(b, is_signed(inst), 16, IR_B32, ir_binary(b, inst->op, x, y)));
}

bool ir_narrow_to_16_bits(struct ir_function *function)
{
    struct range *extremes = arena_array(function->scratch, struct range, function->id_count);
    VEC(struct ir_inst *) network = {0};
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            if (inst->type != IR_B32)
                continue;
            if (ir_is(inst, IR_EXTREME)) {
                extremes[inst->id] = range_of_sources(extremes, inst);
                if (inst->src[1]->op != IR_CONST &&
                    is_within(extremes[inst->id], range_of_bits(16, is_signed(inst))))
                    vec_push(function->scratch, &network, inst);
            } else if (extends_nothing(extremes, inst)) {
                ir_replace(inst, inst->src[0]);
                progress = true;
            }
        }
    }
    if (network.count < MIN_NETWORK)
        return progress;

    struct ir_table known = {0};
    struct ir_builder b = {.function = function, .known = &known};
    vec_foreach (inst, &network)
        narrow(&b, *inst);
    return true;
}
