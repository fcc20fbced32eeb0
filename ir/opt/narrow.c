/* size_t makes index arithmetic 64 bits wide, at four times the cost. Where only the low dword of a result is
 * ever read, the operation is done on dwords. */
#include "ir/build/rewrite.h"
#include "ir/passes.h"
#include "support/bitset.h"

/* Whether the low dword of the result depends only on the low dwords of the sources. */
static bool can_narrow(const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_PHI:
    case IR_SELECT:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
        return inst->type == IR_B64;
    case IR_SHL:
        return inst->type == IR_B64 && inst->src[1]->op == IR_CONST && inst->src[1]->value < 32;
    default:
        return false;
    }
}

static uint64_t *find_wide_values(struct ir_function *function)
{
    uint64_t *wide = bitset_new(function->scratch, function->id_count);
    VEC(struct ir_inst *) users = {0};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op != IR_LOW && !can_narrow(inst))
                vec_push(function->scratch, &users, inst);
        }
    }
    while (users.count) {
        struct ir_inst *user = vec_pop(&users);

        ir_foreach_src (source, user) {
            if (can_narrow(*source) && !bitset_has(wide, (*source)->id)) {
                bitset_add(wide, (*source)->id);
                vec_push(function->scratch, &users, *source);
            }
        }
    }
    return wide;
}

static void narrow_sources(struct ir_function *function, struct ir_inst *inst)
{
    struct ir_builder b = ir_builder_before(function, inst);

    for (uint32_t i = 0; i < inst->src_count; i++) {
        if (inst->op == IR_PHI)
            b = ir_builder_before(function, inst->block->preds.items[i]->last);
        if (inst->src[i]->type == IR_B64)
            inst->src[i] = ir_low(&b, inst->src[i]);
    }
}

bool ir_narrow(struct ir_function *function)
{
    const uint64_t *wide = find_wide_values(function);
    VEC(struct ir_inst *) narrowed = {0};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (can_narrow(inst) && !bitset_has(wide, inst->id)) {
                inst->type = IR_B32;
                if (inst->op == IR_UMUL_WIDE || inst->op == IR_SMUL_WIDE)
                    inst->op = IR_MUL;
                vec_push(function->scratch, &narrowed, inst);
            }
        }
    }
    vec_foreach (inst, &narrowed)
        narrow_sources(function, *inst);
    return narrowed.count > 0;
}
