/* 64-bit integer operations become operations on dwords, where that is faster or the chip has no others.
 * Addresses and the operands of atomics stay wide: each is packed from two dwords. */
#include "ir/lower/pairs.h"
#include "ir/lower/wide_choice.h"
#include "ir/passes.h"
#include "support/bitset.h"

static struct pair dword_by_dword(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y)
{
    struct ir_inst *low = ir_binary(b, op, x.low, y.low);

    return (struct pair){low, ir_binary(b, op, x.high, y.high)};
}

static struct pair split_binary(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y)
{
    if (op == IR_ADD)
        return pair_add(b, x, y);
    if (op == IR_SUB)
        return pair_subtract(b, x, y);
    if (ir_ops[op].classes & IR_LOGIC)
        return dword_by_dword(b, op, x, y);

    struct ir_inst *is_less = pair_compare(b, op == IR_UMIN || op == IR_UMAX ? IR_ULT : IR_SLT, x, y);
    return op == IR_UMIN || op == IR_SMIN ? pair_select(b, is_less, x, y) : pair_select(b, is_less, y, x);
}

/* The dwords are NULL if it stays as it is. */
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
    default:
        return split_binary(b, inst->op, wide[0], wide[1]);
    }
}

/* Of the operations on floats and doubles, only conversions may need it. */
static struct ir_inst *convert_on_dwords(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0];

    if ((inst->op == IR_F2U || inst->op == IR_F2S) && inst->type == IR_B64) {
        struct pair dwords = pair_from_float(b, inst->op == IR_F2S, x);

        return ir_binary(b, IR_PACK, dwords.low, dwords.high);
    }
    if (x->type != IR_B64)
        return NULL;
    if (inst->op == IR_F2F && b->function->device->truncates_doubles)
        return pair_round_to_float(b, pair_of(b, x));
    if (inst->op != IR_U2F && inst->op != IR_S2F)
        return NULL;
    return inst->type == IR_B64 ? pair_to_double(b, inst->op == IR_S2F, pair_of(b, x))
                                : pair_to_float(b, inst->op == IR_S2F, pair_of(b, x));
}

static struct ir_inst *on_dwords(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_is(inst, IR_FLOAT))
        return convert_on_dwords(b, inst);
    if (inst->type == IR_B64) {
        struct pair dwords = split(b, inst);

        return dwords.low ? ir_binary(b, IR_PACK, dwords.low, dwords.high) : NULL;
    }
    if (inst->src[0]->type != IR_B64 || !ir_is(inst, IR_COMPARE))
        return NULL;

    struct pair x = pair_of(b, inst->src[0]);
    return pair_compare(b, inst->op, x, pair_of(b, inst->src[1]));
}

struct split_phi {
    struct ir_inst *whole;
    struct pair dwords;
};

typedef VEC(struct split_phi) phi_list;

struct splitter {
    struct ir_function *function;
    const uint64_t *chosen; /* NULL: all. */
    uint32_t id_count;
    bool progress;
    phi_list phis;
};

static bool is_chosen(const struct splitter *s, const struct ir_inst *inst)
{
    return inst->id < s->id_count && (!s->chosen || bitset_has(s->chosen, inst->id));
}

static void split_phis(struct splitter *s, struct ir_block *block)
{
    ir_foreach_phi (phi, block) {
        if (phi->type == IR_B64 && is_chosen(s, phi)) {
            struct ir_inst *low = ir_add_phi(s->function, block, IR_B32);

            vec_push(s->function->arena, &s->phis,
                     (struct split_phi){phi, {low, ir_add_phi(s->function, block, IR_B32)}});
        }
    }
}

static void feed_dwords(struct ir_function *function, const struct split_phi *phi)
{
    for (uint32_t i = 0; i < phi->whole->src_count; i++) {
        struct ir_builder b = ir_builder_before(function, phi->dwords.low->block->preds.items[i]->last);
        struct pair source = pair_of(&b, ir_resolve(phi->whole->src[i]));

        phi->dwords.low->src[i] = source.low;
        phi->dwords.high->src[i] = source.high;
    }
}

bool ir_split_wide(struct ir_function *function)
{
    struct splitter s = {.function = function, .id_count = function->id_count};

    if (function->device->has_int64) {
        s.chosen = ir_choose_splits(function);
        if (!s.chosen)
            return false;
    } else if (function->device->has_doubles) {
        s.chosen = ir_choose_all_but_doubles(function);
    }
    ir_foreach_block (block, function)
        split_phis(&s, block);
    vec_foreach (phi, &s.phis) {
        struct ir_builder b = ir_builder_before(function, ir_first_after_phis(phi->whole->block));

        ir_replace(phi->whole, ir_binary(&b, IR_PACK, phi->dwords.low, phi->dwords.high));
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!ir_has(inst, IR_PURE))
                continue;
            ir_resolve_sources(inst);

            struct ir_builder b = ir_builder_before(function, inst);
            struct ir_inst *lowered = is_chosen(&s, inst) ? on_dwords(&b, inst) : NULL;
            if (lowered) {
                ir_replace(inst, lowered);
                s.progress = true;
            }
        }
    }
    vec_foreach (phi, &s.phis)
        feed_dwords(function, phi);
    return s.progress || function->id_count > s.id_count;
}
