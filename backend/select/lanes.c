/* Operations across the lanes of a thread. */
#include "backend/select/selector.h"

/* A compare that always holds sets the bits of the lanes that run, and leaves the rest clear. */
static struct mir_operand running_lanes(struct selector *s)
{
    struct mir_operand none = select_mask(s), running = select_mask(s);
    struct mir_inst *compare = mir_new_inst(s->function, GEN_CMP, 1, 2);

    emit(s, GEN_MOV, none, mir_imm(none.type, 0));
    compare->src[0] = compare->src[1] = select_r0(s, 0);
    compare->cond = GEN_COND_EQ;
    compare->predicate = none.vreg;
    compare->inverse = true;
    compare->condition = running.vreg;
    select_append(s, compare, true);
    return running;
}

static void ballot(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand lanes = running_lanes(s);

    if (!ir_is_const(inst->src[0], true)) {
        struct mir_operand running = lanes;

        lanes = select_mask(s);
        emit(s, GEN_AND, lanes, running, select_mask_source(s, inst->src[0], true));
    }
    emit(s, GEN_MOV, select_result(s, inst, UNSIGNED), lanes);
}

/* In bytes from the first lane's word. */
static struct mir_operand offset_of_lane(struct selector *s, const struct ir_inst *lane)
{
    struct mir_operand number = retype(select_value(s, lane, UNSIGNED), GEN_UW);
    struct mir_operand offset = select_temp(s, GEN_UW, lane->divergent);

    emit(s, GEN_SHL, offset, number, mir_imm(GEN_UW, 2));
    if (s->function->width <= MIR_MAX_LANES)
        return offset;

    struct mir_operand half = select_temp(s, GEN_UW, lane->divergent),
                       gap = select_temp(s, GEN_UW, lane->divergent);
    struct mir_operand sum = select_temp(s, GEN_UW, lane->divergent);
    emit(s, GEN_SHR, half, number, mir_imm(GEN_UW, log2_floor(MIR_MAX_LANES)));
    emit(s, GEN_MUL, gap, half, mir_imm(GEN_UW, MIR_HALF_DISTANCE * GEN_GRF_BYTES - 4 * MIR_MAX_LANES));
    emit(s, GEN_ADD, sum, offset, gap);
    return sum;
}

static void shuffle(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand dst = select_result(s, inst, UNSIGNED),
                       value = select_value(s, inst->src[0], UNSIGNED);

    if (value.stride && inst->src[1]->op != IR_CONST) {
        emit(s, GEN_MOVI, dst, value, offset_of_lane(s, inst->src[1]));
        return;
    }
    value = from_lane(value, inst->src[1]->value);
    value.stride = 0;
    emit(s, GEN_MOV, dst, value);
}

void select_lanes_op(struct selector *s, const struct ir_inst *inst)
{
    (inst->op == IR_BALLOT ? ballot : shuffle)(s, inst);
}
