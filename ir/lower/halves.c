/* A chip without halves can only convert them. libocl still computes with them, as it rounds the numbers that
 * vstore_half stores. Each such operation becomes one on floats, which have over twice the precision, so that
 * rounding twice gives what rounding once does. Only a fused product could differ, and no program can ask for
 * one there.
 *
 * The instructions are made by hand, since the builder would narrow them again. */
#include "ir/passes.h"

static struct ir_inst *insert(struct ir_function *function, struct ir_inst *before,
                              const struct ir_inst *model)
{
    struct ir_inst *inst = ir_copy_inst(function, model);

    ir_insert(before->block, before, inst);
    return inst;
}

static struct ir_inst *convert(struct ir_function *function, struct ir_inst *before, enum ir_type type,
                               struct ir_inst *x)
{
    return insert(function, before, &(struct ir_inst){.op = IR_F2F, .type = type, .src = &x, .src_count = 1});
}

/* These keep the other bits of a NaN. */
static void change_sign_bit(struct ir_function *function, struct ir_inst *inst)
{
    enum { SIGN = 0x8000 };
    bool negates = inst->op == IR_FNEG;
    struct ir_inst *sources[] = {inst->src[0], ir_const(function, IR_B16, negates ? SIGN : SIGN - 1)};
    struct ir_inst model = {.op = negates ? IR_XOR : IR_AND, .type = IR_B16, .src = sources, .src_count = 2};

    ir_replace(inst, insert(function, inst, &model));
}

static void widen(struct ir_function *function, struct ir_inst *inst)
{
    ir_foreach_src (source, inst)
        *source = convert(function, inst, IR_B32, *source);
    if (inst->type != IR_B16)
        return;

    struct ir_inst model = *inst;
    model.type = IR_B32;
    ir_replace(inst, convert(function, inst, IR_B16, insert(function, inst, &model)));
}

bool ir_widen_halves(struct ir_function *function)
{
    uint32_t id_count = function->id_count;

    if (function->device->has_halves)
        return false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            if (!ir_is(inst, IR_FLOAT) || inst->op == IR_F2F || inst->src[0]->type != IR_B16)
                continue;
            if (inst->op == IR_FNEG || inst->op == IR_FABS)
                change_sign_bit(function, inst);
            else
                widen(function, inst);
        }
    }
    return function->id_count > id_count;
}
