/* Floats once they are settled. A variant may know a constant where the general code computes, so the only
 * folds are those that give the hardware's bits. That rules out the math unit, which rounds in its own way;
 * denormals, which it may flush; and NaNs, whose bits depend on the order of the operands. So does the
 * minimum of two zeros. */
#include <math.h>

#include "ir/build/rewrite.h"

static bool is_zero(const struct ir_inst *constant)
{
    return ir_real_value(constant) == 0;
}

static bool is_normal(const struct ir_inst *value)
{
    static const double smallest[] = {[IR_B16] = 0x1p-14, [IR_B32] = 0x1p-126, [IR_B64] = 0x1p-1022};

    /* A result that was rounded up to the smallest may have been flushed. */
    return value->op == IR_CONST && isfinite(ir_real_value(value)) &&
           fabs(ir_real_value(value)) > smallest[value->type];
}

static bool is_ordinary(const struct ir_inst *value)
{
    return is_normal(value) || (value->op == IR_CONST && is_zero(value));
}

static bool sources_fold_exactly(const struct ir_inst *inst)
{
    ir_foreach_src (source, inst)
        if (!is_ordinary(*source))
            return false;
    if (inst->op == IR_FMIN || inst->op == IR_FMAX)
        return !is_zero(inst->src[0]) || !is_zero(inst->src[1]);
    if (inst->op == IR_SATURATE)
        return !is_zero(inst->src[0]);
    return !ir_has(inst, IR_SLOW);
}

static struct ir_inst *fold_exactly(struct ir_function *function, const struct ir_inst *inst)
{
    struct ir_inst *folded = sources_fold_exactly(inst) ? ir_fold_constants(function, inst) : NULL;
    bool makes_float = inst->type != IR_BOOL && inst->op != IR_F2U && inst->op != IR_F2S;

    return !folded || !makes_float || is_ordinary(folded) ? folded : NULL;
}

struct ir_inst *ir_rewrite_settled_float(struct ir_builder *b, struct ir_inst *inst)
{
    if (inst->op == IR_U2F || inst->op == IR_S2F)
        return ir_fold_constants(b->function, inst) ?: ir_rewrite_float(b, inst);

    /* Only the second source can be an immediate. */
    if (ir_has(inst, IR_COMMUTES) && is_normal(inst->src[0]) && inst->src[1]->op != IR_CONST)
        SWAP(inst->src[0], inst->src[1]);

    struct ir_inst *folded = fold_exactly(b->function, inst);
    return folded || inst->type != IR_BOOL ? folded : ir_rewrite_condition(b, inst);
}
