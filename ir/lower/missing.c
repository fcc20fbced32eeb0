/* Operations that some chips lack. Without 64-bit integers, only addresses and the operands of atomics stay
 * that wide: each is packed from two words. */
#include "ir/lower/pairs.h"
#include "ir/passes.h"

static struct pair word_by_word(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y)
{
    struct ir_inst *low = ir_binary(b, op, x.low, y.low);

    return (struct pair){low, ir_binary(b, op, x.high, y.high)};
}

static struct pair split_binary(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y)
{
    if (op == IR_ADD || op == IR_SUB)
        return (op == IR_ADD ? pair_add : pair_subtract)(b, x, y);
    if (op >= IR_AND)
        return word_by_word(b, op, x, y);

    struct ir_inst *is_less = pair_compare(b, op == IR_UMIN || op == IR_UMAX ? IR_ULT : IR_SLT, x, y);
    return op == IR_UMIN || op == IR_SMIN ? pair_select(b, is_less, x, y) : pair_select(b, is_less, y, x);
}

/* The words are NULL if it stays as it is. */
static struct pair split(struct ir_builder *b, const struct ir_inst *inst)
{
    struct pair wide[3] = {0};
    struct ir_inst *x = inst->src[0], *y = inst->src[inst->src_count - 1], *low;

    for (uint32_t i = 0; i < inst->src_count; i++)
        if (inst->src[i]->type == IR_B64)
            wide[i] = pair_of(b, inst->src[i]);

    switch (inst->op) {
    case IR_PACK:
    case IR_ZEXT:
        return (struct pair){0};
    case IR_SEXT:
        return (struct pair){x, ir_binary_imm(b, IR_SAR, x, 31)};
    case IR_SELECT:
        return pair_select(b, x, wide[1], wide[2]);
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE:
        low = ir_binary(b, IR_MUL, x, y);
        return (struct pair){low, ir_binary(b, inst->op == IR_UMUL_WIDE ? IR_UMUL_HIGH : IR_SMUL_HIGH, x, y)};
    case IR_ABS:
        return pair_negate_if(b, ir_binary_imm(b, IR_SLT, wide[0].high, 0), wide[0]);
    case IR_NOT:
        low = ir_unary(b, IR_NOT, wide[0].low);
        return (struct pair){low, ir_unary(b, IR_NOT, wide[0].high)};
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
        return pair_shift(b, inst->op, wide[0], y);
    case IR_F2U:
    case IR_F2S:
        return pair_from_float(b, inst->op == IR_F2S, x);
    default:
        return split_binary(b, inst->op, wide[0], wide[1]);
    }
}

static struct ir_inst *without_int64(struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->type == IR_B64) {
        struct pair words = split(b, inst);

        return words.low ? ir_binary(b, IR_PACK, words.low, words.high) : NULL;
    }
    if (inst->src[0]->type != IR_B64 || inst->op == IR_LOW || inst->op == IR_HIGH)
        return NULL;

    struct pair x = pair_of(b, inst->src[0]);
    return ir_is_compare(inst) ? pair_compare(b, inst->op, x, pair_of(b, inst->src[1]))
                               : pair_to_float(b, inst->op == IR_S2F, x);
}

static struct ir_inst *in_floats(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = ir_convert(b, IR_F2F, IR_B32, inst->src[0]);

    x = inst->src_count == 1 ? ir_unary(b, inst->op, x)
                             : ir_binary(b, inst->op, x, ir_convert(b, IR_F2F, IR_B32, inst->src[1]));
    return ir_convert(b, IR_F2F, IR_B16, x);
}

struct split_phi {
    struct ir_inst *whole;
    struct pair words;
};

typedef VEC(struct split_phi) phi_list;

static void split_phis(struct ir_function *function, struct ir_block *block, phi_list *phis)
{
    ir_foreach_phi (phi, block) {
        if (phi->type == IR_B64) {
            struct ir_inst *low = ir_add_phi(function, block, IR_B32);

            vec_push(function->arena, phis,
                     (struct split_phi){phi, {low, ir_add_phi(function, block, IR_B32)}});
        }
    }
}

static void feed_words(struct ir_function *function, const struct split_phi *phi)
{
    for (uint32_t i = 0; i < phi->whole->src_count; i++) {
        struct ir_builder b = ir_builder_before(function, phi->words.low->block->preds.items[i]->last);
        struct pair source = pair_of(&b, ir_resolve(phi->whole->src[i]));

        phi->words.low->src[i] = source.low;
        phi->words.high->src[i] = source.high;
    }
}

void ir_lower_missing(struct ir_function *function)
{
    const struct gen_device *device = function->device;
    phi_list phis = {0};

    if (device->has_int64 && device->has_half_math)
        return;
    ir_foreach_block (block, function)
        if (!device->has_int64)
            split_phis(function, block, &phis);
    vec_foreach (phi, &phis) {
        struct ir_builder b = ir_builder_before(function, ir_first_after_phis(phi->whole->block));

        ir_replace(phi->whole, ir_binary(&b, IR_PACK, phi->words.low, phi->words.high));
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_builder b = ir_builder_before(function, inst);
            struct ir_inst *lowered = NULL;

            if (!ir_has(inst, IR_PURE))
                continue;
            ir_resolve_sources(inst);
            if (inst->type == IR_B16 && ir_has(inst, IR_SLOW) && !device->has_half_math)
                lowered = in_floats(&b, inst);
            else if (!device->has_int64)
                lowered = without_int64(&b, inst);
            if (lowered)
                ir_replace(inst, lowered);
        }
    }
    vec_foreach (phi, &phis)
        feed_words(function, phi);
}
