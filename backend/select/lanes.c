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

/* In bytes from the first lane's element. */
static struct mir_operand offset_of_lane(struct selector *s, const struct ir_inst *lane, unsigned lane_bytes)
{
    struct mir_operand number = retype(select_value(s, lane, UNSIGNED), GEN_UW);
    struct mir_operand offset = select_temp(s, GEN_UW, lane->divergent);

    emit(s, GEN_SHL, offset, number, mir_imm(GEN_UW, log2_floor(lane_bytes)));
    if (s->function->width <= MIR_MAX_LANES)
        return offset;

    struct mir_operand half = select_temp(s, GEN_UW, lane->divergent),
                       gap = select_temp(s, GEN_UW, lane->divergent);
    struct mir_operand sum = select_temp(s, GEN_UW, lane->divergent);
    emit(s, GEN_SHR, half, number, mir_imm(GEN_UW, log2_floor(MIR_MAX_LANES)));
    emit(s, GEN_MUL, gap, half,
         mir_imm(GEN_UW, MIR_HALF_DISTANCE * GEN_GRF_BYTES - lane_bytes * MIR_MAX_LANES));
    emit(s, GEN_ADD, sum, offset, gap);
    return sum;
}

static void shuffle(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand dst = select_result(s, inst, UNSIGNED),
                       value = select_value(s, inst->src[0], UNSIGNED);

    if (value.stride && inst->src[1]->op != IR_CONST) {
        emit(s, GEN_MOVI, dst, value, offset_of_lane(s, inst->src[1], gen_type_size(value.type)));
        return;
    }
    value = from_lane(value, inst->src[1]->value);
    value.stride = 0;
    emit(s, GEN_MOV, dst, value);
}

static uint32_t identity_of(enum ir_op combiner)
{
    static const uint32_t identities[IR_OP_COUNT] = {
        [IR_AND] = UINT32_MAX,  [IR_UMIN] = UINT32_MAX, [IR_SMIN] = INT32_MAX,  [IR_SMAX] = 0x80000000,
        [IR_FADD] = 0x80000000, [IR_FMUL] = 0x3f800000, [IR_FMIN] = 0x7f800000, [IR_FMAX] = 0xff800000,
    };

    return identities[combiner];
}

static struct mir_operand dwords_from(struct mir_operand row, unsigned first, unsigned stride)
{
    row.byte = 4 * first;
    row.stride = stride;
    return row;
}

/* All lanes' dwords side by side, with the identity for those that do not run. */
static struct mir_operand gather_row(struct selector *s, const struct ir_inst *inst)
{
    struct mir_vreg shape = {.bytes = 4 * s->function->width, .is_part = true};
    struct mir_operand row =
        dwords_from(mir_reg(s->function, mir_add_vreg(s->function, shape), GEN_UD), 0, 1);

    emit_for_thread(emit(s, GEN_MOV, row, mir_imm(GEN_UD, identity_of(inst->combiner))), s->function->width);
    emit(s, GEN_MOV, row, select_value_or_imm(s, inst->src[0], UNSIGNED))->merges = true;
    return row;
}

static void combine_into(struct selector *s, const struct ir_inst *inst, unsigned count,
                         struct mir_operand dwords, struct mir_operand others)
{
    struct mir_inst *step =
        emit_for_thread(select_on_dwords(s, inst->combiner, dwords, others, dwords), count);

    step->dst->stride = dwords.stride;
    step->merges = true;
}

static void reduce(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand row = gather_row(s, inst);

    for (unsigned half = s->function->width / 2; half > 1; half /= 2)
        combine_into(s, inst, half, row, dwords_from(row, half, 1));
    select_on_dwords(s, inst->combiner, select_result(s, inst, UNSIGNED), dwords_from(row, 0, 0),
                     dwords_from(row, 1, 0));
}

/* Each step adds the last dword of a run to all of the next run (Sklansky, 1960). */
static void scan(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand row = gather_row(s, inst);
    unsigned width = s->function->width, lanes = select_lanes(s);

    for (unsigned first = 0; first < width; first += lanes) {
        combine_into(s, inst, lanes / 2, dwords_from(row, first + 1, 2), dwords_from(row, first, 2));
        for (unsigned dword = 2; dword < 4; dword++)
            combine_into(s, inst, lanes / 4, dwords_from(row, first + dword, 4),
                         dwords_from(row, first + 1, 4));
    }
    for (unsigned run = 4; run < width; run *= 2)
        for (unsigned first = run; first < width; first += 2 * run)
            combine_into(s, inst, run, dwords_from(row, first, 1), dwords_from(row, first - 1, 0));
    emit(s, GEN_MOV, select_result(s, inst, UNSIGNED), row);
}

void select_lanes_op(struct selector *s, const struct ir_inst *inst)
{
    if (inst->op == IR_BALLOT)
        ballot(s, inst);
    else if (inst->op == IR_SHUFFLE)
        shuffle(s, inst);
    else if (inst->op == IR_REDUCE)
        reduce(s, inst);
    else
        scan(s, inst);
}
