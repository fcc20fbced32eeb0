#include "ir/build/rewrite.h"

static bool goes_second(const struct ir_inst *x, const struct ir_inst *y)
{
    if ((x->op == IR_CONST) != (y->op == IR_CONST))
        return x->op == IR_CONST;
    return x->id > y->id;
}

static struct ir_inst *rewrite_by_class(struct ir_builder b, const struct ir_inst *inst)
{
    if (inst->op == IR_SELECT || inst->type == IR_BOOL)
        return ir_rewrite_condition(&b, inst);
    if (ir_is(inst, IR_FLOAT))
        return ir_rewrite_float(&b, inst);
    if (ir_is(inst, IR_RESIZE))
        return ir_rewrite_width(&b, inst);
    return ir_rewrite_integer(&b, inst);
}

struct ir_inst *ir_rewrite(struct ir_builder *b, struct ir_inst *inst)
{
    if (!ir_has(inst, IR_PURE))
        return NULL;
    if (b->function->floats_are_settled && ir_is(inst, IR_FLOAT))
        return ir_rewrite_settled_float(b, inst);
    if (ir_has(inst, IR_COMMUTES) && goes_second(inst->src[0], inst->src[1]))
        SWAP(inst->src[0], inst->src[1]);

    struct ir_inst *folded = ir_fold_constants(b->function, inst);
    if (folded)
        return folded;

    struct ir_builder with_flags = *b;
    with_flags.flags = inst->flags;
    with_flags.no_wrap = false;

    struct ir_inst *simpler = rewrite_by_class(with_flags, inst);
    if (simpler || inst->op == IR_SELECT)
        return simpler;
    return ir_rewrite_masks(&with_flags, inst) ?: ir_rewrite_fields(&with_flags, inst) ?: ir_rewrite_digits(&with_flags, inst);
}
