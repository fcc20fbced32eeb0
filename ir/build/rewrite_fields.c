/* Vectors of bytes and halves travel packed in dwords, through memory and casts. Where only some bits of such
 * a dword are read, these rules go back to the part that has them. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

enum { MAX_PARTS = 8 };

static bool has_no_bits(const struct ir_inst *x, uint64_t mask)
{
    uint64_t lowest = mask & -mask;

    return mask <= low_mask(ir_low_zeros(x)) || ir_upper_bound(x) < lowest;
}

/* A simpler value that has the same bits under `mask`, or else `x`. */
static struct ir_inst *source_of_bits(struct ir_inst *x, uint64_t mask)
{
    for (unsigned step = 0; step < MAX_PARTS; step++) {
        bool joins = x->op == IR_OR || x->op == IR_XOR;
        bool extends = (x->op == IR_ZEXT || x->op == IR_SEXT) && x->src[0]->type == x->type;

        if ((joins && has_no_bits(x->src[1], mask)) || (extends && mask <= low_mask(x->bits)) ||
            (ir_is_with_const(x, IR_AND) && (x->src[1]->value & mask) == mask))
            x = x->src[0];
        else if (joins && has_no_bits(x->src[0], mask))
            x = x->src[1];
        else
            break;
    }
    return x;
}

/* A sum of narrow integers need not be cut to its width after each term. */
static struct ir_inst *without_inner_wrapping(struct ir_builder *b, struct ir_inst *sum, uint64_t mask)
{
    for (unsigned i = 0; i < 2; i++) {
        struct ir_inst *term = source_of_bits(sum->src[i], mask);

        if (term != sum->src[i] && term->op == IR_ADD)
            return ir_binary(b, IR_ADD, term, ir_other_source(sum, i));
    }
    return sum;
}

/* Like source_of_bits, but also through a sum or a shift to the right. */
static struct ir_inst *build_source_of_bits(struct ir_builder *b, struct ir_inst *x, uint64_t mask)
{
    x = source_of_bits(x, mask);
    if (x->op == IR_ADD && x->uses == 1 && !(mask & (mask + 1)))
        return without_inner_wrapping(b, x, mask);
    if (!ir_is_with_const(x, IR_SHR) || (x->src[0]->op != IR_OR && x->src[0]->op != IR_XOR))
        return x;

    struct ir_inst *whole = x->src[0];
    uint64_t shifted_mask = mask << x->src[1]->value % ir_bits(x->type) & low_mask(ir_bits(x->type));
    struct ir_inst *part = shifted_mask ? source_of_bits(whole, shifted_mask) : whole;
    return part == whole ? x : ir_binary(b, IR_SHR, part, x->src[1]);
}

/* The bits of its first source on which the result depends, or zero if that is all of them. */
static uint64_t bits_read(const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_ZEXT:
    case IR_SEXT:
        return inst->bits < ir_bits(inst->src[0]->type) ? low_mask(inst->bits) : 0;
    case IR_LOW:
        return low_mask(ir_bits(inst->type));
    case IR_AND:
        return inst->src[1]->op == IR_CONST && inst->type != IR_BOOL ? inst->src[1]->value : 0;
    case IR_SHR:
        return inst->src[1]->op == IR_CONST ? low_mask(ir_bits(inst->type)) & ~low_mask(inst->src[1]->value)
                                            : 0;
    case IR_SHL:
        return inst->src[1]->op == IR_CONST ? low_mask(ir_bits(inst->type)) >> inst->src[1]->value : 0;
    default:
        return 0;
    }
}

struct ir_inst *ir_rewrite_fields(struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t mask = bits_read(inst);
    struct ir_inst *sources[] = {inst->src[0], inst->src[inst->src_count - 1]}, model = *inst;

    if (!mask)
        return NULL;
    sources[0] = build_source_of_bits(b, sources[0], mask);
    model.src = sources;
    return sources[0] == inst->src[0] ? NULL : ir_build(b, &model);
}
