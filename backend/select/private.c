/* Private variables that are indexed at run time.
 *
 * Where it can be, the frame is interleaved: a row for each dword, with a column for each lane. Lanes that
 * use the same index then touch one row, in scratch or in registers. Otherwise each lane's variables lie
 * together. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/analysis/range.h"

struct frame_use {
    bool is_unaligned, has_scattered_vectors;
};

static struct frame_use survey(const struct ir_unit *unit)
{
    struct frame_use use = {0};

    vec_foreach (function, &unit->functions) {
        ir_foreach_block (block, *function) {
            ir_foreach_inst (inst, block) {
                if ((inst->op != IR_LOAD && inst->op != IR_STORE) || inst->space != IR_SPACE_PRIVATE)
                    continue;
                use.is_unaligned |= inst->flags & IR_UNALIGNED;
                use.has_scattered_vectors |= inst->src[0]->divergent && inst->bytes > 4;
            }
        }
    }
    return use;
}

static unsigned frame_dwords(const struct cruller_kernel *kernel)
{
    return div_round_up(kernel->private_bytes, 4);
}

bool select_can_keep_private(const struct ir_unit *source, unsigned width)
{
    return source->kernel->private_bytes && source->functions.count == 1 &&
           frame_dwords(source->kernel) <= IR_MAX_FRAME_IN_REGISTERS / 4 / width &&
           !survey(source).is_unaligned;
}

bool select_can_interleave_private(const struct ir_unit *source)
{
    struct frame_use use = source->kernel->private_bytes ? survey(source) : (struct frame_use){0};

    return !use.is_unaligned && !use.has_scattered_vectors;
}

static struct mir_operand compute(struct selector *s, enum gen_opcode op, struct mir_operand x,
                                  struct mir_operand y)
{
    struct mir_operand result = select_temp(s, x.type, x.stride || y.stride);

    emit(s, op, result, x, y);
    return result;
}

static struct mir_operand lane_start(struct selector *s)
{
    if (!s->lane_start.file)
        s->lane_start = select_temp(s, s->options.private_in_registers ? GEN_UW : GEN_UD, true);
    return s->lane_start;
}

/* In scratch, the frame comes after the spills. */
void select_frame_start(struct selector *s)
{
    s->in_bundle = false;
    if (s->frame.file)
        select_emit(s, GEN_NOP, s->frame, 0, &s->frame);
    if (!s->lane_start.file)
        return;

    s->in_bundle = false;
    if (s->options.private_in_registers) {
        emit(s, GEN_SHL, s->lane_start, select_lane_numbers(s), mir_imm(GEN_UW, 2));
        return;
    }

    struct mir_operand pointer_bits = mir_imm(GEN_UD, gen_field_mask(GEN_R0_SCRATCH_POINTER));
    struct mir_operand thread = compute(s, GEN_AND, select_r0(s, GEN_R0_SCRATCH), pointer_bits);
    struct mir_operand start = compute(s, GEN_ADD, thread, select_private_offset(s));
    struct mir_operand pitch =
        select_literal(s, s->interleaves_private ? 4 : 4 * frame_dwords(s->function->kernel), GEN_UD);
    emit(s, GEN_ADD, s->lane_start, compute(s, GEN_MUL, pitch, select_lane_numbers(s)), start);
}

/* Where the first lane has the byte at `offset`. */
static struct mir_operand interleaved(struct selector *s, struct mir_operand offset, unsigned bytes)
{
    unsigned width = s->function->width;

    if (offset.file == MIR_IMM)
        return mir_imm(offset.type, offset.imm / 4 * 4 * width + offset.imm % 4);
    if (bytes >= 4)
        return compute(s, GEN_SHL, offset, mir_imm(offset.type, log2_floor(width)));

    struct mir_operand dword = compute(s, GEN_AND, offset, mir_imm(offset.type, ~UINT64_C(3)));
    return compute(s, GEN_ADD, offset, compute(s, GEN_MUL, dword, mir_imm(GEN_UW, width - 1)));
}

static struct mir_operand rows_further(struct selector *s, struct mir_operand place, unsigned rows)
{
    unsigned bytes = rows * 4 * s->function->width;

    if (place.file == MIR_IMM)
        return mir_imm(place.type, place.imm + bytes);
    if (!rows)
        return place;
    return compute(s, GEN_ADD, place, mir_imm(place.type, bytes));
}

static void move_dword(struct selector *s, const struct ir_inst *inst, struct mir_operand place,
                       struct mir_operand value)
{
    struct mir_operand row = s->frame;

    row.stride = 1;
    row = retype(row, integer_type(MIN(inst->bytes, 4), false));
    row.byte = place.file == MIR_IMM ? place.imm : 0;
    if (inst->op == IR_STORE && value.file != MIR_IMM)
        value = retype(value, row.type);
    else if (inst->op == IR_STORE && inst->bytes == 2)
        value = mir_imm(GEN_UW, value.imm);
    else if (inst->op == IR_STORE && inst->bytes == 1) /* Only a byte can go to any byte of a row. */
        value = select_literal(s, value.imm, GEN_UB);

    struct mir_inst *move;
    if (inst->op == IR_STORE)
        move = place.file == MIR_IMM ? emit(s, GEN_MOV, row, value) : emit(s, GEN_SMOV, row, value, place);
    else
        move = place.file == MIR_IMM ? emit(s, GEN_MOV, value, row) : emit(s, GEN_MOVI, value, row, place);
    move->merges = inst->op == IR_STORE;
    move->message =
        (struct mir_message){.access = move->merges ? MIR_WRITES : MIR_READS, .space = IR_SPACE_PRIVATE};
}

/* An index that is out of range must not reach other registers. */
static struct mir_operand offset_in_frame(struct selector *s, const struct ir_inst *inst)
{
    uint32_t size = 4 * frame_dwords(s->function->kernel), last = size - MIN(size, inst->bytes);

    if (inst->src[0]->op == IR_CONST || inst->src[0]->op == IR_UNDEF)
        return mir_imm(GEN_UW, MIN(inst->src[0]->value, last));

    struct mir_operand offset = retype(select_value(s, inst->src[0], UNSIGNED), GEN_UW);
    if (ir_upper_bound(inst->src[0]) <= last)
        return offset;

    struct mir_operand within = select_temp(s, GEN_UW, offset.stride);
    emit(s, GEN_SEL, within, offset, mir_imm(GEN_UW, last))->cond = GEN_COND_LT;
    return within;
}

static void access_registers(struct selector *s, const struct ir_inst *inst)
{
    struct message parts = {.per_lane = true};

    if (!s->frame.file) {
        /* One more register takes what idle lanes scatter. */
        struct mir_vreg frame = {.bytes = 4 * frame_dwords(s->function->kernel) * s->function->width +
                                          GEN_GRF_BYTES,
                                 .is_part = true};

        s->frame = mir_reg(s->function, mir_add_vreg(s->function, frame), GEN_UD);
    }

    struct mir_operand place = interleaved(s, offset_in_frame(s, inst), inst->bytes);
    if (place.stride)
        place = compute(s, GEN_ADD, place, lane_start(s));
    if (inst->op == IR_LOAD)
        message_take_tuple(s, &parts, inst);
    for (unsigned dword = 0; dword < div_round_up(inst->bytes, 4); dword++) {
        struct mir_operand value = inst->op == IR_LOAD
                                       ? parts.results[dword]
                                       : select_value_or_imm(s, inst->src[1 + dword], UNSIGNED);

        if (value.file)
            move_dword(s, inst, rows_further(s, place, dword), value);
    }
}

/* Without variables there is no scratch, and the private arm of a generic pointer is never taken. */
static void access_nothing(struct selector *s, const struct ir_inst *inst)
{
    struct message parts = {.per_lane = true};
    unsigned dwords = inst->op == IR_LOAD ? message_take_tuple(s, &parts, inst) : 0;

    for (unsigned dword = 0; dword < dwords; dword++)
        if (parts.results[dword].file)
            emit(s, GEN_MOV, parts.results[dword], mir_imm(GEN_UD, 0));
}

void select_private(struct selector *s, const struct ir_inst *inst)
{
    if (!s->function->kernel->private_bytes) {
        access_nothing(s, inst);
        return;
    }
    if (s->options.private_in_registers) {
        access_registers(s, inst);
        return;
    }

    struct mir_operand place = select_value_or_imm(s, inst->src[0], UNSIGNED);
    unsigned dwords = div_round_up(inst->bytes, 4), step = s->interleaves_private ? 1 : dwords;
    if (s->interleaves_private)
        place = interleaved(s, place, inst->bytes);
    for (unsigned dword = 0; dword < dwords; dword += step)
        select_access_at(s, inst, compute(s, GEN_ADD, lane_start(s), rows_further(s, place, dword)), dword,
                         step);
}
