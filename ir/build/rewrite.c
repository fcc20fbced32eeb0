#include "ir/build/rewrite.h"

static bool goes_second(const struct ir_inst *x, const struct ir_inst *y)
{
    if ((x->op == IR_CONST) != (y->op == IR_CONST))
        return x->op == IR_CONST;
    return x->id > y->id;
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
    if (inst->op == IR_SELECT || inst->type == IR_BOOL)
        return ir_rewrite_condition(&with_flags, inst);
    if (ir_is(inst, IR_FLOAT))
        return ir_rewrite_float(&with_flags, inst);
    if (ir_is(inst, IR_RESIZE))
        return ir_rewrite_width(&with_flags, inst);
    return ir_rewrite_integer(&with_flags, inst);
}
