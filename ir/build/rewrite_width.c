/* Extensions, and the halves of 64-bit values. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

static bool is_extension(const struct ir_inst *inst)
{
    return inst->op == IR_ZEXT || inst->op == IR_SEXT;
}

/* Bounds are lost a few steps into a sorting network, so its extensions stay until narrow_to_16_bits. */
static bool is_extreme_of_variables(const struct ir_inst *inst)
{
    return ir_is(inst, IR_EXTREME) && inst->src[1]->op != IR_CONST;
}

static struct ir_inst *rewrite_extension(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0];
    bool is_signed = inst->op == IR_SEXT;

    if (x->type == inst->type && inst->bits == ir_bits(x->type))
        return x;
    if (x->type == inst->type && is_extreme_of_variables(x))
        return NULL;
    if (x->type == inst->type && ir_fits(x, inst->bits - is_signed))
        return x;
    if (is_signed && ir_fits(x, inst->bits - 1))
        return ir_extend(b, false, inst->bits, inst->type, x);
    /* Gen has no conversion from bytes to 64 bits, and one form for all keeps the other rules short. */
    if (inst->type == IR_B64 && inst->bits < 32)
        return ir_extend(b, is_signed, 32, IR_B64, ir_extend(b, is_signed, inst->bits, IR_B32, x));
    if (inst->type == IR_B64)
        return NULL;
    if (x->op == IR_LOW && x->type == IR_B16)
        return ir_extend(b, is_signed, inst->bits, inst->type, x->src[0]);
    if (is_extension(x) && x->bits >= inst->bits)
        return ir_extend(b, is_signed, inst->bits, inst->type, x->src[0]);
    return x->op == IR_SEXT && is_signed ? x : NULL;
}

static struct ir_inst *rewrite_low(struct ir_builder *b, enum ir_type type, struct ir_inst *x)
{
    if (x->type == type)
        return x;
    if (x->type == IR_B64 && type == IR_B16)
        return ir_convert(b, IR_LOW, type, ir_low(b, x));
    if (x->op == IR_PACK || (is_extension(x) && x->bits >= ir_bits(type)))
        return ir_convert(b, IR_LOW, type, x->src[0]);
    if (x->op == IR_PAYLOAD && x->field.kind == CRULLER_FIELD_VALUE && type == IR_B16)
        return ir_payload(b, type, CRULLER_FIELD_VALUE, x->field.index, x->field.offset);
    return NULL;
}

static struct ir_inst *rewrite_high(struct ir_builder *b, struct ir_inst *x)
{
    if (x->op == IR_PACK)
        return x->src[1];
    if (x->op == IR_SEXT)
        return ir_binary_imm(b, IR_SAR, x->src[0], 31);
    return ir_fits(x, 32) ? ir_dword(b, 0) : NULL;
}

static struct ir_inst *rewrite_pack(struct ir_builder *b, struct ir_inst *low, struct ir_inst *high)
{
    if (low->op == IR_LOW && high->op == IR_HIGH && low->src[0] == high->src[0])
        return low->src[0];
    return ir_is_const(high, 0) ? ir_extend(b, false, 32, IR_B64, low) : NULL;
}

struct ir_inst *ir_rewrite_width(struct ir_builder *b, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_LOW:
        return rewrite_low(b, inst->type, inst->src[0]);
    case IR_HIGH:
        return rewrite_high(b, inst->src[0]);
    case IR_PACK:
        return rewrite_pack(b, inst->src[0], inst->src[1]);
    case IR_ZEXT:
    case IR_SEXT:
        return rewrite_extension(b, inst);
    default:
        return NULL;
    }
}
