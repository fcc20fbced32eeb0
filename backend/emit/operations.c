/* Turns each instruction into as many as the hardware needs: two halves for SIMD32, and parts for operands
 * that span too many registers. */
#include "backend/emit/emitter.h"

#include "backend/mir/qwords.h"
#include "hw/messages.h"

/* Where the operand of the part that starts `lane` lanes into the instruction lies. */
static inline unsigned address_of(struct emitter *e, const struct mir_operand *operand, unsigned lane)
{
    const struct mir_vreg *vreg = mir_vreg(e->function, operand->vreg);
    unsigned base = vreg->location;

    if (lane >= MIR_MAX_LANES && vreg->lane_bytes) {
        base += MIR_HALF_DISTANCE * GEN_GRF_BYTES;
        lane -= MIR_MAX_LANES;
    }
    e->is_named[operand->vreg] = true;
    return base + operand->byte + lane * operand->stride * gen_type_size(operand->type);
}

/* Of the bytes from one element to the next. */
static unsigned log2_pitch(const struct mir_operand *operand)
{
    return log2_floor(MAX(operand->stride, 1) * gen_type_size(operand->type));
}

/* A row of a region must stay within one register. */
static inline void set_register(struct emitter *e, struct gen_operand *result,
                                const struct mir_operand *operand, unsigned lane, unsigned lanes)
{
    unsigned address = address_of(e, operand, lane);

    result->file = GEN_GRF;
    result->nr = address / GEN_GRF_BYTES;
    result->byte = address % GEN_GRF_BYTES;
    if (operand->stride && lanes > 1) {
        result->hstride = operand->stride;
        result->width = MIN(lanes, (unsigned)GEN_GRF_BYTES >> log2_pitch(operand));
        result->vstride = result->width * operand->stride;
    }
}

/* In place, since to copy a structure that was just written byte by byte stalls the host. */
static inline void set_region(struct emitter *e, struct gen_operand *result,
                              const struct mir_operand *operand, unsigned lane, unsigned lanes)
{
    if (operand->file == MIR_IMM) {
        *result = immediate(operand->type, operand->imm);
        return;
    }
    *result = (struct gen_operand){
        .type = operand->type, .width = 1, .negate = operand->negate, .abs = operand->abs};
    if (operand->file == MIR_VREG) {
        set_register(e, result, operand, lane, lanes);
    } else if (operand->file == MIR_FLAG) {
        *result = flag_register(operand->vreg, operand->type);
    } else if (operand->file == MIR_TIMESTAMP) {
        result->nr = GEN_ARF_TIMESTAMP;
    }
}

static struct gen_operand region(struct emitter *e, const struct mir_operand *operand, unsigned lane,
                                 unsigned lanes)
{
    struct gen_operand result;

    set_region(e, &result, operand, lane, lanes);
    return result;
}

static bool is_packed(const struct mir_operand *operand, unsigned size)
{
    return operand->stride == 1 && gen_type_size(operand->type) == size;
}

/* An instruction that writes two registers runs as two halves, and each operand steps by a register between
 * them. So do the mask and the flags, by the lanes that a register of the widest source has. */
static bool halves_match(const struct mir_inst *inst, unsigned lanes)
{
    bool reads_qwords = false;

    if (lanes << log2_pitch(inst->dst) <= GEN_GRF_BYTES)
        return true;
    for (const struct mir_operand *source = inst->src; source < inst->src + inst->src_count; source++) {
        bool is_short = source->stride && lanes << log2_pitch(source) <= GEN_GRF_BYTES;
        bool widens_words = source == inst->src && is_packed(source, 2) && is_packed(inst->dst, 4);

        if (is_short && !widens_words)
            return false;
        reads_qwords |= gen_type_size(source->type) == 8;
    }
    return inst->no_mask || lanes == (reads_qwords ? 8 : 16);
}

static bool has_doubles(const struct mir_inst *inst)
{
    return inst->dst->type == GEN_DF || inst->src->type == GEN_DF;
}

static unsigned lanes_in_rigid_regions(const struct gen_device *device, const struct mir_inst *inst,
                                       unsigned lanes)
{
    if (device->counts_double_halves && has_doubles(inst))
        lanes = MIN(lanes, GEN_GRF_BYTES / sizeof(double));
    if (inst->src_count == 3 && !device->has_wide_ternary)
        lanes = MIN(lanes, 8);
    if ((inst->op == GEN_BFI1 || inst->op == GEN_BFI2) && device->needs_narrow_insertion)
        lanes = MIN(lanes, 8);
    return halves_match(inst, lanes) ? lanes : lanes / 2;
}

/* The regions that Beignet and Mesa use. */
static unsigned lanes_in_known_forms(const struct mir_inst *inst, unsigned lanes)
{
    unsigned size = gen_type_size(inst->dst->type);
    bool reads_bytes = false;

    for (const struct mir_operand *source = inst->src; source < inst->src + inst->src_count; source++)
        reads_bytes |= source->stride && gen_type_size(source->type) == 1;
    if (size == 4 && inst->dst->stride > 1 && !has_doubles(inst))
        return inst->dst->stride == 2 ? MIN(lanes, 4) : 1;
    if (size < 4 && !is_packed(inst->dst, 1) &&
        (reads_bytes || (inst->dst->stride > 1 && !inst->src->stride)))
        return MIN(lanes, 8);
    return lanes;
}

static unsigned lanes_at_once(const struct gen_device *device, const struct mir_inst *inst)
{
    unsigned lanes = inst->lanes;

    bool converts_half = inst->op == GEN_MOV && (inst->dst->type == GEN_HF) != (inst->src->type == GEN_HF);

    for (const struct mir_operand *operand = inst->dst; operand < inst->src + inst->src_count; operand++)
        lanes = MIN(lanes, (unsigned)GEN_MAX_OPERAND_BYTES >> log2_pitch(operand));
    if (mir_divides_integers(inst) || converts_half || inst->op == GEN_MACH)
        lanes = MIN(lanes, 8);
    if (device->has_few_known_forms)
        lanes = lanes_in_known_forms(inst, lanes);
    return device->has_rigid_regions ? lanes_in_rigid_regions(device, inst, lanes) : lanes;
}

/* Intel's compiler gives a compare of bytes and shorts no wider a destination, even an absent one. */
static bool compares_narrow_as_dwords(const struct gen_inst *inst)
{
    return gen_type_size(inst->dst.type) == 4 && gen_type_size(inst->src[0].type) < 4 &&
           gen_type_size(inst->src[1].type) < 4;
}

void adapt_compare(const struct gen_device *device, struct gen_inst *compare)
{
    if (compares_narrow_as_dwords(compare))
        compare->dst = (struct gen_operand){.type = GEN_W, .hstride = 1};
    if (device->needs_dword_compare && compare->exec_size == MIR_MAX_LANES &&
        gen_type_size(compare->dst.type) == 4)
        compare->dst = (struct gen_operand){.type = GEN_D, .hstride = 1};
    if (device->needs_compare_switch)
        compare->thread_control = GEN_THREAD_SWITCH;
}

/* mach takes the low part of the product from the accumulator. */
static void start_product(struct emitter *e, const struct mir_inst *inst, struct gen_inst start,
                          unsigned lane)
{
    struct mir_operand low_factor = mir_word_of(inst->src[1], 0);

    start.op = GEN_MUL;
    start.acc_write = false;
    start.dst = (struct gen_operand){.type = start.dst.type, .nr = GEN_ARF_ACC, .hstride = 1};
    if (!e->device->has_short_multiply)
        start.src[1] = region(e, &low_factor, lane, start.exec_size);
    emit_gen(e, &start);
}

/* `part` has the fields that all parts share. */
static void emit_part(struct emitter *e, const struct mir_inst *inst, struct gen_inst *part, unsigned lane)
{
    unsigned lanes = part->exec_size;

    part->first_channel =
        inst->op == GEN_MACH && e->device->needs_first_accumulator ? 0 : inst->first_lane + lane;
    if (lanes == 1 && inst->lanes > 1)
        part->first_channel = 0;
    set_region(e, &part->dst, inst->dst, lane, lanes);
    make_destination(&part->dst);
    for (unsigned i = 0; i < inst->src_count; i++)
        set_region(e, &part->src[i], &inst->src[i], inst->src[i].repeats ? 0 : lane, lanes);
    /* Even for one lane, a narrow result has the spacing of the widest source. */
    if (lanes == 1 && inst->src->type != GEN_HF)
        part->dst.hstride = MAX(gen_type_size(inst->src->type) / gen_type_size(inst->dst->type), 1);
    if (inst->op == GEN_CMP && inst->dst->file == MIR_NULL)
        adapt_compare(e->device, part);
    if (inst->op == GEN_MACH)
        start_product(e, inst, *part, lane);
    emit_gen(e, part);
}

static void emit_alu(struct emitter *e, const struct mir_inst *inst)
{
    struct gen_inst part = common_fields(inst, 0, lanes_at_once(e->device, inst));

    part.acc_write = inst->op == GEN_MACH;
    for (unsigned half = 0; half < mir_halves_of(inst); half++)
        for (unsigned lane = 0; lane < inst->lanes; lane += part.exec_size)
            emit_part(e, inst, &part, half * MIR_MAX_LANES + lane);
}

/* A plain move of doubles changes no bit. */
static void move_as_doubles(struct emitter *e, const struct mir_inst *inst)
{
    struct mir_operand operands[] = {*inst->dst, *inst->src};
    struct mir_inst move = *inst;

    operands[0].type = operands[1].type = GEN_DF;
    move.dst = operands;
    move.src = operands + 1;
    emit_alu(e, &move);
}

static void move_as_dwords(struct emitter *e, const struct mir_inst *inst)
{
    for (unsigned dword = 0; dword < 2; dword++) {
        struct mir_operand operands[] = {*inst->dst, *inst->src};
        struct mir_inst part = *inst;

        for (struct mir_operand *operand = operands; operand < operands + 2; operand++) {
            operand->type = GEN_UD;
            operand->stride *= 2;
            operand->byte += 4 * dword;
            operand->imm = (uint32_t)(operand->imm >> 32 * dword);
        }
        part.dst = operands;
        part.src = operands + 1;
        emit_alu(e, &part);
    }
}

static void emit_move(struct emitter *e, const struct mir_inst *inst)
{
    bool is_qword = inst->dst->type == GEN_UQ || inst->dst->type == GEN_Q;
    bool lacks_form = has_few_qword_forms(e->device) && inst->lanes == 1 && copies_qword(inst);

    if (!lacks_form && (e->device->has_int64 || !is_qword))
        emit_alu(e, inst);
    else if (e->device->has_doubles && inst->src->file != MIR_IMM && inst->lanes > 1)
        move_as_doubles(e, inst);
    else
        move_as_dwords(e, inst);
}

/* Returns the length in registers. */
static unsigned describe_parts(struct emitter *e, struct gen_operand *whole, const struct mir_operand *parts,
                               unsigned count, unsigned first)
{
    unsigned bytes = 0;

    for (unsigned i = count; i-- > 0;) {
        *whole = (struct gen_operand){
            .file = GEN_GRF, .type = GEN_UD, .nr = address_of(e, &parts[i], first) / GEN_GRF_BYTES};
        bytes += mir_vreg(e->function, parts[i].vreg)->bytes;
    }
    return bytes / GEN_GRF_BYTES;
}

static void emit_send(struct emitter *e, const struct mir_inst *inst, unsigned first)
{
    const struct mir_message *message = &inst->message;
    struct gen_inst send = common_fields(inst, message->is_scratch ? 0 : first, inst->lanes);
    unsigned answer = describe_parts(e, &send.dst, inst->dst, inst->dst_count, first);
    unsigned payload = describe_parts(e, &send.src[0], inst->src, message->first_payload, first);
    unsigned more = describe_parts(e, &send.src[1], inst->src + message->first_payload,
                                   inst->src_count - message->first_payload, first);

    send.op = more ? GEN_SENDS : GEN_SEND;
    send.thread_control = gen_send_thread_control(e->device, &send);
    send.dst.type = inst->lanes == MIR_MAX_LANES ? GEN_W : GEN_UD;
    send.dst.hstride = 1;
    send.desc = message->desc | gen_pack(GEN_DESC_RESPONSE_LENGTH, answer) |
                gen_pack(GEN_DESC_MESSAGE_LENGTH, payload);
    send.ex_desc =
        message->sfid | gen_pack(GEN_EX_DESC_LENGTH, more) | (message->ends_thread ? GEN_EX_DESC_EOT : 0);
    if (message->is_scratch && first)
        send.desc += gen_pack(GEN_SCRATCH_OFFSET, answer + payload - 1 + more);

    if (message->is_far_spill && e->device->has_small_scratch)
        emit_spill_apart(e, &send);
    if (message->sfid == GEN_SFID_GATEWAY && e->device->needs_barrier_reset)
        emit_gen(e, &(struct gen_inst){.op = GEN_MOV,
                                       .exec_size = 1,
                                       .no_mask = true,
                                       .thread_control = GEN_THREAD_SWITCH,
                                       .dst = as_destination(special(GEN_ARF_NOTIFY)),
                                       .src = {immediate(GEN_UD, 0)}});
    emit_gen(e, &send);
}

static struct gen_operand address_registers(void)
{
    return (struct gen_operand){.file = GEN_ARF, .type = GEN_UW, .nr = GEN_ARF_ADDRESS, .hstride = 1};
}

/* A destination has one address, so each lane gets a move of its own. Those of idle lanes go to the end of
 * the frame. */
static void emit_scatter(struct emitter *e, const struct mir_inst *inst, unsigned first)
{
    unsigned frame = address_of(e, inst->dst, 0);
    struct gen_inst address = common_fields(inst, first, inst->lanes);

    emit_gen(e, &(struct gen_inst){
                    .op = GEN_MOV,
                    .exec_size = inst->lanes,
                    .no_mask = true,
                    .dst = address_registers(),
                    .src = {immediate(GEN_UW, frame + mir_vreg(e->function, inst->dst->vreg)->bytes -
                                                  GEN_GRF_BYTES)}});
    address.op = GEN_ADD;
    address.dst = address_registers();
    address.src[0] = region(e, &inst->src[1], first, inst->lanes);
    address.src[1] = immediate(GEN_UW, frame);
    emit_gen(e, &address);
    for (unsigned i = 0; i < inst->lanes; i++) {
        /* In turn from each half, since a move waits for an earlier one to the same register. */
        unsigned lane = i / 2 + i % 2 * inst->lanes / 2;
        struct gen_operand place = {.file = GEN_GRF,
                                    .type = inst->dst->type,
                                    .hstride = inst->dst->stride,
                                    .indirect = true,
                                    .address = lane};

        emit_gen(e, &(struct gen_inst){.op = GEN_MOV,
                                       .exec_size = 1,
                                       .no_mask = true,
                                       .dst = place,
                                       .src = {region(e, inst->src, first + lane, 1)}});
    }
}

/* With an offset for each lane, each reads one element; with one for all, they reach a region. */
static void emit_indirect_part(struct emitter *e, const struct mir_inst *inst, unsigned first, unsigned lanes)
{
    const struct mir_operand *offset = &inst->src[1], *indexed = inst->op == GEN_MOVI ? inst->src : inst->dst;
    struct gen_inst move = common_fields(inst, first, lanes), address = move;
    bool by_lane = offset->stride || (e->device->has_few_known_forms && inst->no_mask);

    if (!by_lane)
        address = (struct gen_inst){.exec_size = 1, .no_mask = true};
    address.op = GEN_ADD;
    address.dst = address_registers();
    address.src[0] = region(e, offset, first, address.exec_size);
    address.src[1] = immediate(GEN_UW, address_of(e, indexed, offset->stride ? 0 : first));
    emit_gen(e, &address);

    move.op = GEN_MOV;
    move.dst = as_destination(region(e, inst->dst, first, lanes));
    move.src[0] = region(e, inst->src, first, lanes);

    struct gen_operand *through_a0 = inst->op == GEN_MOVI ? move.src : &move.dst;
    if (by_lane)
        *through_a0 =
            (struct gen_operand){.file = GEN_GRF, .type = indexed->type, .vstride = GEN_VXH, .width = 1};
    through_a0->indirect = true;
    through_a0->nr = through_a0->byte = 0;
    emit_gen(e, &move);
}

static void emit_indirect(struct emitter *e, const struct mir_inst *inst, unsigned first)
{
    unsigned lanes = MIN(inst->lanes, e->device->address_registers);

    for (unsigned lane = 0; lane < inst->lanes; lane += lanes)
        emit_indirect_part(e, inst, first + lane, lanes);
}

static void emit_half(struct emitter *e, const struct mir_inst *inst, unsigned first)
{
    if (inst->op == GEN_SEND)
        emit_send(e, inst, first);
    else if (mir_scatters(inst))
        emit_scatter(e, inst, first);
    else
        emit_indirect(e, inst, first);
}

static void emit_operation(struct emitter *e, const struct mir_inst *inst)
{
    if (inst->op == GEN_SEND || inst->op == GEN_MOVI || inst->op == GEN_SMOV) {
        for (unsigned half = 0; half < mir_halves_of(inst); half++)
            emit_half(e, inst, half * MIR_MAX_LANES);
    } else if (inst->op == GEN_MOV) {
        emit_move(e, inst);
    } else {
        emit_alu(e, inst);
    }
}

void emit_thread_switch(struct emitter *e)
{
    if (!e->device->needs_call_switch)
        return;
    emit_gen(e, &(struct gen_inst){.op = GEN_MOV,
                                   .exec_size = 1,
                                   .no_mask = true,
                                   .thread_control = GEN_THREAD_SWITCH,
                                   .dst = as_destination(special(GEN_ARF_NULL)),
                                   .src = {{.file = GEN_GRF, .width = 1}}});
}

static void emit_call_or_return(struct emitter *e, const struct mir_inst *inst)
{
    struct gen_inst branch = common_fields(inst, 0, inst->lanes);

    if (inst->callee) {
        branch.dst = as_destination(region(e, inst->dst, 0, 1));
        emit_branch_to(e, branch, &e->function_offset[inst->callee - e->unit->functions], NULL);
        emit_thread_switch(e);
    } else {
        branch.src[0] = region(e, inst->src, 0, 1);
        emit_gen(e, &branch);
    }
}

void emit_inst(struct emitter *e, const struct mir_inst *inst)
{
    emit_position(e, inst->position);
    if (inst->op == GEN_CALL || inst->op == GEN_RET)
        emit_call_or_return(e, inst);
    else if (inst->op == GEN_WAIT)
        emit_gen(e, &(struct gen_inst){
                        .op = GEN_WAIT, .exec_size = 1, .no_mask = true, .src = {special(GEN_ARF_NOTIFY)}});
    else if (!mir_does_nothing(e->function, inst))
        emit_operation(e, inst);
}

/* The address registers of idle lanes are followed too, so they must be valid. */
void emit_valid_addresses(struct emitter *e)
{
    emit_gen(e, &(struct gen_inst){.op = GEN_MOV,
                                   .exec_size = e->device->address_registers,
                                   .no_mask = true,
                                   .dst = address_registers(),
                                   .src = {immediate(GEN_UW, 0)}});
}
