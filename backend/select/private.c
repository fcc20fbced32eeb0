/* Private variables that are indexed at run time.
 *
 * The frame is interleaved: it is cut into granules, and a row has one granule of each lane. Lanes that use
 * the same index then touch one row, in scratch or in registers. A granule is a dword, or in scratch the
 * largest vector whose index differs between lanes, so that this stays one message. If an access may straddle
 * granules in a way that differs between lanes, each lane's variables lie together instead. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/analysis/range.h"

struct frame_use {
    bool is_unaligned;
    bool has_straddling_vectors; /* With an index for each lane. */
    bool has_indexed_stores;
    bool has_stack, has_table; /* Places that differ between lanes: by their counters, or by their data. */
    unsigned granule;
};

/* Its address is known to be a multiple of this, which need be no more than holds all of it. */
static unsigned alignment_of(const struct ir_inst *access)
{
    unsigned log2_size = log2_ceil(access->bytes);

    return 1U << MIN(MAX(ir_low_zeros(access->src[0]), 2), log2_size);
}

/* A subroutine cannot know, but all lanes mostly pass it the same variable. */
static bool lanes_likely_differ(const struct ir_inst *address)
{
    while (address->op == IR_ADD && address->src[0]->divergent != address->src[1]->divergent)
        address = address->src[0]->divergent ? address->src[0] : address->src[1];
    return address->divergent && address->op != IR_PARAMETER;
}

static bool goes_by_counter(const struct ir_inst *address)
{
    while (ir_is(address, IR_INTEGER) && address->src_count == 2 && address->src[1]->op == IR_CONST)
        address = address->src[0];
    return address->op == IR_PHI;
}

static struct frame_use survey(const struct ir_unit *unit)
{
    struct frame_use use = {.granule = 4};

    vec_foreach (function, &unit->functions) {
        ir_foreach_block (block, *function) {
            ir_foreach_inst (inst, block) {
                if ((inst->op != IR_LOAD && inst->op != IR_STORE) || inst->space != IR_SPACE_PRIVATE)
                    continue;
                use.is_unaligned |= inst->flags & IR_UNALIGNED;
                use.has_indexed_stores |= inst->op == IR_STORE && inst->src[0]->op != IR_CONST;
                if (inst->op == IR_STORE && inst->src[0]->divergent) {
                    use.has_stack |= goes_by_counter(inst->src[0]);
                    use.has_table |= !goes_by_counter(inst->src[0]);
                }
                if (inst->bytes > 4 && lanes_likely_differ(inst->src[0])) {
                    use.has_straddling_vectors |= alignment_of(inst) < inst->bytes;
                    use.granule = MAX(use.granule, alignment_of(inst));
                }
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
    if (!source->kernel->private_bytes || source->functions.count > 1 ||
        frame_dwords(source->kernel) > IR_MAX_FRAME_IN_REGISTERS / 4 / width)
        return false;

    struct frame_use use = survey(source);

    /* The tops of the lanes' stacks share a few lines of scratch, which is cheaper than half the width. */
    if (width == GEN_NARROWEST_SIMD && use.has_stack && !use.has_table &&
        frame_dwords(source->kernel) > IR_MAX_FRAME_IN_REGISTERS / 4 / MIR_MAX_LANES)
        return false;
    return !use.is_unaligned && (!use.has_indexed_stores || source->device->has_indirect_destination);
}

unsigned select_private_granule(const struct ir_unit *source)
{
    if (!source->kernel->private_bytes)
        return 4;

    struct frame_use use = survey(source);
    return use.is_unaligned || use.has_straddling_vectors ? 0 : use.granule;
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

/* In scratch, the frame comes after the spills. Small scratch holds only those, and the frames lie apart. */
static struct mir_operand frame_of_thread(struct selector *s)
{
    struct mir_operand r0 = select_r0(s, GEN_R0_SCRATCH);

    if (s->function->device->has_small_scratch) {
        struct mir_operand id = compute(s, GEN_AND, r0, mir_imm(GEN_UD, MIR_THREAD_ID_BITS));

        return compute(s, GEN_MUL, select_private_offset(s), retype(id, GEN_UW));
    }

    struct mir_operand thread =
        compute(s, GEN_AND, r0, mir_imm(GEN_UD, gen_field_mask(GEN_R0_SCRATCH_POINTER)));
    return compute(s, GEN_ADD, thread, select_private_offset(s));
}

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

    struct mir_operand start = frame_of_thread(s);
    struct mir_operand pitch =
        select_literal(s, s->unit->private_granule ?: 4 * frame_dwords(s->function->kernel), GEN_UD);
    emit(s, GEN_ADD, s->lane_start, compute(s, GEN_MUL, pitch, select_lane_numbers(s)), start);
}

/* Where the first lane has the byte at `offset`. */
static struct mir_operand interleaved(struct selector *s, struct mir_operand offset, unsigned alignment)
{
    unsigned width = s->function->width, granule = s->unit->private_granule;

    if (offset.file == MIR_IMM)
        return mir_imm(offset.type, offset.imm / granule * granule * width + offset.imm % granule);
    if (alignment >= granule)
        return compute(s, GEN_SHL, offset, mir_imm(offset.type, log2_floor(width)));

    struct mir_operand whole = compute(s, GEN_AND, offset, mir_imm(offset.type, ~(uint64_t)(granule - 1)));
    return compute(s, GEN_ADD, offset, compute(s, GEN_MUL, whole, mir_imm(GEN_UW, width - 1)));
}

static struct mir_operand plus(struct selector *s, struct mir_operand place, unsigned bytes)
{
    if (place.file == MIR_IMM)
        return mir_imm(place.type, place.imm + bytes);
    return bytes ? compute(s, GEN_ADD, place, mir_imm(place.type, bytes)) : place;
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

    struct mir_operand place = interleaved(s, offset_in_frame(s, inst), alignment_of(inst));
    if (place.stride || (place.file != MIR_IMM && s->function->device->has_few_known_forms))
        place = compute(s, GEN_ADD, place, lane_start(s));
    if (inst->op == IR_LOAD)
        message_take_tuple(s, &parts, inst);
    for (unsigned dword = 0; dword < div_round_up(inst->bytes, 4); dword++) {
        struct mir_operand value = inst->op == IR_LOAD
                                       ? parts.results[dword]
                                       : select_value_or_imm(s, inst->src[1 + dword], UNSIGNED);

        if (value.file)
            move_dword(s, inst, plus(s, place, 4 * dword * s->function->width), value);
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

static void access_at(struct selector *s, const struct ir_inst *inst, struct mir_operand place,
                      unsigned first, unsigned dwords)
{
    bool is_start = place.file == MIR_IMM && !place.imm;

    select_access_at(s, inst, is_start ? lane_start(s) : compute(s, GEN_ADD, lane_start(s), place), first,
                     dwords);
}

/* In pieces, each of which lies within a granule. */
static void access_interleaved(struct selector *s, const struct ir_inst *inst, struct mir_operand offset)
{
    unsigned granule = s->unit->private_granule, piece = MIN(alignment_of(inst), granule);
    unsigned dwords = div_round_up(inst->bytes, 4), step = div_round_up(piece, 4);
    struct mir_operand place = interleaved(s, offset, piece);

    for (unsigned dword = 0; dword < dwords; dword += step) {
        struct mir_operand next = place;

        if (piece == granule)
            next = plus(s, place, 4 * dword * s->function->width);
        else if (dword)
            next = interleaved(s, plus(s, offset, 4 * dword), piece);
        access_at(s, inst, next, dword, MIN(step, dwords - dword));
    }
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

    struct mir_operand offset = select_value_or_imm(s, inst->src[0], UNSIGNED);
    if (s->unit->private_granule)
        access_interleaved(s, inst, offset);
    else
        access_at(s, inst, offset, 0, div_round_up(inst->bytes, 4));
}
