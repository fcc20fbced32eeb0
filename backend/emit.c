/* One pass over the blocks turns each instruction into as many as the hardware needs: two halves for SIMD32,
 * and parts for operands of over two registers. Each is validated and encoded at once, compacted where it can
 * be. Branches are never compacted, so their sizes are known, and they are encoded last, when their targets
 * are too. */
#include "backend/emit.h"

#include "hw/messages.h"
#include "ir/analysis/divergence.h"
#include "program/binary.h"
#include "support/bitset.h"

/* A branch is written again once its targets are known. */
struct branch {
    struct gen_inst inst;
    uint32_t offset;
    const uint32_t *jip, *uip; /* Where their offsets will be noted; NULL for the next instruction. */
};

struct emitter {
    struct mir_unit *unit;
    struct mir_function *function;
    const struct gen_device *device;
    struct text *log;
    bool failed;

    VEC(uint64_t) code;
    VEC(struct gen_summary) summaries; /* One for each qword of the code. */
    VEC(struct branch) branches;
    VEC(struct cruller_line) lines;
    uint32_t *function_offset, *block_offset;
    /* By block: the offset of the nearest one after it at which lanes may be waiting. */
    const uint32_t **next_join;
    struct gen_inst previous;
    bool *is_named; /* By register of the function. */
    uint64_t used_registers[BITSET_WORDS(GEN_GRF_COUNT)];
};

static uint32_t code_size(const struct emitter *e)
{
    return e->code.count * sizeof(*e->code.items);
}

static void refuse(struct emitter *e, const char *problem, const struct gen_inst *inst, uint32_t offset)
{
    if (e->failed)
        return;
    log_error(e->log, "%s: internal fault: an instruction is illegal: %s", e->function->kernel->name,
              problem);
    gen_print(e->device, inst, offset, e->log);
    text_printf(e->log, "\n");
    e->failed = true;
}

static void check_paths(struct emitter *e)
{
    const uint8_t *code = (const uint8_t *)e->code.items;
    size_t offset;
    const char *problem = gen_validate_paths(e->device, e->summaries.items, code_size(e), &offset);
    struct gen_inst inst;

    if (!problem)
        return;
    gen_decode(e->device, code + offset, code_size(e) - offset, &inst);
    refuse(e, problem, &inst, offset);
}

/* Writes it over the qwords at `offset`, and returns its size. */
static size_t encode(struct emitter *e, const struct gen_inst *inst, bool compact, uint32_t offset)
{
    const char *problem = gen_validate(e->device, inst) ?: gen_validate_precautions(e->device, inst);
    size_t qword = offset / sizeof(*e->code.items);

    if (problem) {
        refuse(e, problem, inst, offset);
        return GEN_INST_BYTES;
    }

    size_t size = gen_encode(e->device, inst, compact, (uint8_t *)&e->code.items[qword]);
    e->summaries.items[qword] = gen_summarise(e->device, inst, size);
    return size;
}

/* Returns the offset of room for an instruction that is not compacted. */
static uint32_t make_room(struct emitter *e, const struct gen_inst *inst)
{
    uint32_t offset = code_size(e);

    while (code_size(e) < offset + GEN_INST_BYTES) {
        vec_push(e->function->arena, &e->code, 0);
        vec_push(e->function->arena, &e->summaries, (struct gen_summary){0});
    }
    e->function->kernel->instruction_count++;
    e->previous = *inst;
    return offset;
}

static void append(struct emitter *e, const struct gen_inst *inst)
{
    if (gen_validate_pair(e->device, &e->previous, inst))
        append(e, &(struct gen_inst){.op = GEN_NOP, .exec_size = 1});
    if (encode(e, inst, true, make_room(e, inst)) == GEN_COMPACT_BYTES) {
        e->code.count--;
        e->summaries.count--;
    }
}

static void append_branch(struct emitter *e, struct gen_inst inst, const uint32_t *jip, const uint32_t *uip)
{
    struct branch branch = {.inst = inst, .offset = make_room(e, &inst), .jip = jip, .uip = uip};

    vec_push(e->function->arena, &e->branches, branch);
}

static int32_t distance(const struct branch *branch, const uint32_t *target)
{
    return target ? (int32_t)(*target - branch->offset) : GEN_INST_BYTES;
}

static void resolve_branches(struct emitter *e)
{
    vec_foreach (branch, &e->branches) {
        branch->inst.jip = distance(branch, branch->jip);
        branch->inst.uip = branch->inst.op == GEN_GOTO ? distance(branch, branch->uip) : 0;
        encode(e, &branch->inst, false, branch->offset);
    }
}

static struct gen_operand special(enum gen_arf nr)
{
    return (struct gen_operand){.file = GEN_ARF, .type = GEN_UD, .nr = nr, .width = 1};
}

static void make_destination(struct gen_operand *operand)
{
    operand->hstride = MAX(operand->hstride, 1);
    operand->vstride = operand->width = 0;
}

static struct gen_operand as_destination(struct gen_operand operand)
{
    make_destination(&operand);
    return operand;
}

static struct gen_operand immediate(enum gen_type type, uint64_t bits)
{
    return (struct gen_operand){.file = GEN_IMM, .type = type, .imm = bits};
}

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
        result->nr = GEN_ARF_FLAG + operand->vreg / 2;
        result->byte = operand->vreg % 2 * sizeof(uint16_t);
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

static inline struct gen_inst common_fields(const struct mir_inst *inst, unsigned lane, unsigned lanes)
{
    return (struct gen_inst){
        .op = inst->op,
        .exec_size = lanes,
        .first_channel = inst->first_lane + lane,
        .pred = inst->is_predicated ? GEN_PRED_NORMAL : GEN_PRED_NONE,
        .pred_inverse = inst->inverse,
        .cond = inst->cond,
        .flag = inst->flag,
        .math = inst->math,
        .no_mask = inst->no_mask,
        .saturate = inst->saturate,
    };
}

static unsigned lanes_at_once(const struct mir_inst *inst)
{
    unsigned lanes = inst->lanes;

    bool converts_half = inst->op == GEN_MOV && (inst->dst->type == GEN_HF) != (inst->src->type == GEN_HF);

    for (const struct mir_operand *operand = inst->dst; operand < inst->src + inst->src_count; operand++)
        lanes = MIN(lanes, (unsigned)GEN_MAX_OPERAND_BYTES >> log2_pitch(operand));
    return mir_divides_integers(inst) || converts_half || inst->op == GEN_MACH ? MIN(lanes, 8) : lanes;
}

/* Intel's compiler gives a compare of bytes and shorts no wider a destination, even an absent one. */
static bool compares_narrow_as_dwords(const struct gen_inst *inst)
{
    return inst->op == GEN_CMP && inst->dst.file != GEN_GRF && gen_type_size(inst->dst.type) == 4 &&
           gen_type_size(inst->src[0].type) < 4 && gen_type_size(inst->src[1].type) < 4;
}

/* mach takes the low part of the product from the accumulator. */
static void start_product(struct emitter *e, const struct mir_inst *inst, struct gen_inst start,
                          unsigned lane)
{
    struct mir_operand low_factor = mir_word_of(inst->src[1], 0);

    start.op = GEN_MUL;
    start.acc_write = false;
    start.dst = (struct gen_operand){.type = start.dst.type, .nr = GEN_ARF_ACC, .hstride = 1};
    start.src[1] = region(e, &low_factor, lane, start.exec_size);
    append(e, &start);
}

/* `part` has the fields that all parts share. */
static void emit_part(struct emitter *e, const struct mir_inst *inst, struct gen_inst *part, unsigned lane)
{
    unsigned lanes = part->exec_size;

    part->first_channel = inst->first_lane + lane;
    set_region(e, &part->dst, inst->dst, lane, lanes);
    make_destination(&part->dst);
    for (unsigned i = 0; i < inst->src_count; i++)
        set_region(e, &part->src[i], &inst->src[i], inst->src[i].repeats ? 0 : lane, lanes);
    /* Even for one lane, a narrow result has the spacing of the widest source. */
    if (lanes == 1 && inst->src->type != GEN_HF)
        part->dst.hstride = MAX(gen_type_size(inst->src->type) / gen_type_size(inst->dst->type), 1);
    if (compares_narrow_as_dwords(part))
        part->dst = (struct gen_operand){.type = GEN_W, .hstride = 1};
    if (inst->op == GEN_MACH)
        start_product(e, inst, *part, lane);
    append(e, part);
}

static void emit_alu(struct emitter *e, const struct mir_inst *inst)
{
    struct gen_inst part = common_fields(inst, 0, lanes_at_once(inst));

    part.acc_write = inst->op == GEN_MACH;
    for (unsigned half = 0; half < mir_halves_of(inst); half++)
        for (unsigned lane = 0; lane < inst->lanes; lane += part.exec_size)
            emit_part(e, inst, &part, half * MIR_MAX_LANES + lane);
}

static void emit_move(struct emitter *e, const struct mir_inst *inst)
{
    if (e->device->has_int64 || gen_type_size(inst->dst->type) < 8) {
        emit_alu(e, inst);
        return;
    }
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

    if (message->sfid == GEN_SFID_GATEWAY && e->device->needs_barrier_reset)
        append(e, &(struct gen_inst){.op = GEN_MOV,
                                     .exec_size = 1,
                                     .no_mask = true,
                                     .thread_control = GEN_THREAD_SWITCH,
                                     .dst = as_destination(special(GEN_ARF_NOTIFY)),
                                     .src = {immediate(GEN_UD, 0)}});
    append(e, &send);
}

/* JIP is where the thread goes when no lane is left to run; UIP is where the lanes that branch go. */
static void emit_branch(struct emitter *e, const struct mir_block *block, const struct mir_inst *inst)
{
    struct gen_inst branch = common_fields(inst, 0, inst->lanes);
    uint32_t index = block->ir->index;
    const uint32_t *target = &e->block_offset[inst->target->index];

    branch.branch_control = inst->op == GEN_GOTO && inst->target->index <= index;
    append_branch(e, branch, inst->op == GEN_JMPI ? target : e->next_join[index], target);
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

    append(e, &(struct gen_inst){
                  .op = GEN_MOV,
                  .exec_size = inst->lanes,
                  .no_mask = true,
                  .dst = address_registers(),
                  .src = {immediate(GEN_UW,
                                    frame + mir_vreg(e->function, inst->dst->vreg)->bytes - GEN_GRF_BYTES)}});
    address.op = GEN_ADD;
    address.dst = address_registers();
    address.src[0] = region(e, &inst->src[1], first, inst->lanes);
    address.src[1] = immediate(GEN_UW, frame);
    append(e, &address);
    for (unsigned i = 0; i < inst->lanes; i++) {
        /* In turn from each half, since a move waits for an earlier one to the same register. */
        unsigned lane = i / 2 + i % 2 * inst->lanes / 2;
        struct gen_operand place = {.file = GEN_GRF,
                                    .type = inst->dst->type,
                                    .hstride = inst->dst->stride,
                                    .indirect = true,
                                    .address = lane};

        append(e, &(struct gen_inst){.op = GEN_MOV,
                                     .exec_size = 1,
                                     .no_mask = true,
                                     .dst = place,
                                     .src = {region(e, inst->src, first + lane, 1)}});
    }
}

/* With an offset for each lane, each reads one element; with one for all, they reach a region. */
static void emit_indirect(struct emitter *e, const struct mir_inst *inst, unsigned first)
{
    const struct mir_operand *offset = &inst->src[1], *indexed = inst->op == GEN_MOVI ? inst->src : inst->dst;
    struct gen_inst move = common_fields(inst, first, inst->lanes), address = move;

    if (!offset->stride)
        address = (struct gen_inst){.exec_size = 1, .no_mask = true};
    address.op = GEN_ADD;
    address.dst = address_registers();
    address.src[0] = region(e, offset, first, address.exec_size);
    address.src[1] = immediate(GEN_UW, address_of(e, indexed, offset->stride ? 0 : first));
    append(e, &address);

    move.op = GEN_MOV;
    move.dst = as_destination(region(e, inst->dst, first, inst->lanes));
    move.src[0] = region(e, inst->src, first, inst->lanes);

    struct gen_operand *through_a0 = inst->op == GEN_MOVI ? move.src : &move.dst;
    if (offset->stride)
        *through_a0 =
            (struct gen_operand){.file = GEN_GRF, .type = indexed->type, .vstride = GEN_VXH, .width = 1};
    through_a0->indirect = true;
    through_a0->nr = through_a0->byte = 0;
    append(e, &move);
}

/* After a call, and at its target. */
static void emit_thread_switch(struct emitter *e)
{
    if (!e->device->needs_call_switch)
        return;
    append(e, &(struct gen_inst){.op = GEN_MOV,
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
        append_branch(e, branch, &e->function_offset[inst->callee - e->unit->functions], NULL);
        emit_thread_switch(e);
    } else {
        branch.src[0] = region(e, inst->src, 0, 1);
        append(e, &branch);
    }
}

static void note_position(struct emitter *e, uint32_t position)
{
    if (position && e->lines.count && vec_last(&e->lines).offset == code_size(e))
        e->lines.count--;
    if (position && (!e->lines.count || vec_last(&e->lines).line != position))
        vec_push(e->function->arena, &e->lines,
                 (struct cruller_line){.offset = code_size(e), .line = position});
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

static void emit_block(struct emitter *e, const struct mir_block *block)
{
    e->block_offset[block->ir->index] = code_size(e);
    if (ir_is_join(block->ir))
        append_branch(e, (struct gen_inst){.op = GEN_JOIN, .exec_size = e->function->width},
                      e->next_join[block->ir->index], NULL);

    mir_foreach_inst (inst, block) {
        note_position(e, inst->position);
        if (inst->target) {
            emit_branch(e, block, inst);
        } else if (inst->op == GEN_CALL || inst->op == GEN_RET) {
            emit_call_or_return(e, inst);
        } else if (inst->op == GEN_WAIT) {
            append(e, &(struct gen_inst){
                          .op = GEN_WAIT, .exec_size = 1, .no_mask = true, .src = {special(GEN_ARF_NOTIFY)}});
        } else if (!mir_does_nothing(e->function, inst)) {
            emit_operation(e, inst);
        }
    }
}

static void find_next_joins(struct emitter *e)
{
    const struct mir_block *blocks = e->function->blocks;
    uint32_t *stack = arena_array(e->function->arena, uint32_t, e->function->block_count), depth = 0;

    for (uint32_t i = e->function->block_count; i-- > 0;) {
        while (depth && blocks[stack[depth - 1]].ir->waiting_from > i)
            depth--;
        e->next_join[i] = depth ? &e->block_offset[stack[depth - 1]] : NULL;
        if (ir_is_join(blocks[i].ir))
            stack[depth++] = i;
    }
}

static bool describe_kernel(struct emitter *e)
{
    struct cruller_kernel *kernel = e->function->kernel;
    uint64_t scratch = kernel->spill_bytes;

    if (e->unit->private_offset) {
        e->unit->private_offset->index = kernel->spill_bytes;
        scratch += align_up(kernel->private_bytes, MAX(e->unit->private_granule, 4)) * e->function->width;
    }
    kernel->scratch_bytes = scratch;
    kernel->code = (const uint8_t *)e->code.items;
    kernel->code_size = code_size(e);
    kernel->lines = e->lines.items;
    kernel->line_count = e->lines.count;
    for (size_t i = 0; i < ARRAY_SIZE(e->used_registers); i++)
        kernel->register_count += __builtin_popcountll(e->used_registers[i]);
    return scratch <= PROGRAM_MAX_SCRATCH_BYTES ||
           log_error(e->log,
                     "kernel '%s' needs %u bytes of private memory for each work-item; the limit is %u",
                     kernel->name, kernel->private_bytes,
                     (PROGRAM_MAX_SCRATCH_BYTES - kernel->spill_bytes) / e->function->width);
}

static void emit_function(struct emitter *e)
{
    struct mir_function *function = e->function;

    e->block_offset = arena_array(function->arena, uint32_t, function->block_count);
    e->next_join = arena_array(function->arena, const uint32_t *, function->block_count);
    e->is_named = arena_array(function->arena, bool, function->vregs.count);
    find_next_joins(e);
    e->function_offset[function - e->unit->functions] = code_size(e);
    if (function->is_subroutine)
        emit_thread_switch(e);
    else if (e->unit->float_mode)
        append(e,
               &(struct gen_inst){.op = GEN_OR,
                                  .exec_size = 1,
                                  .no_mask = true,
                                  .thread_control = GEN_THREAD_SWITCH,
                                  .dst = as_destination(special(GEN_ARF_CONTROL)),
                                  .src = {special(GEN_ARF_CONTROL), immediate(GEN_UW, e->unit->float_mode)}});
    /* The address registers of idle lanes are followed too, so they must be valid. */
    if (!function->is_subroutine && e->unit->gathers_registers)
        append(e, &(struct gen_inst){.op = GEN_MOV,
                                     .exec_size = MIR_MAX_LANES,
                                     .no_mask = true,
                                     .dst = address_registers(),
                                     .src = {immediate(GEN_UW, 0)}});
    mir_foreach_block (block, function)
        emit_block(e, block);
    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++)
        if (e->is_named[vreg])
            mir_add_registers(function, vreg, e->used_registers);
}

bool emit_code(struct mir_unit *unit, const struct gen_device *device, struct text *log)
{
    struct emitter e = {
        .unit = unit,
        .device = device,
        .log = log,
        .function_offset = arena_array(unit->functions->arena, uint32_t, unit->function_count),
    };

    for (uint32_t i = unit->function_count; i-- > 0;) {
        e.function = &unit->functions[i];
        emit_function(&e);
    }
    resolve_branches(&e);
    if (!e.failed)
        check_paths(&e);
    return !e.failed && describe_kernel(&e);
}
