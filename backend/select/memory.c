/* Loads, stores and atomics, as messages to the data ports; fences and barriers. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/analysis/alias.h"

/* Intel's compiler too takes the byte message for one lane's one dword. */
static bool moves_bytes(const struct selector *s, const struct ir_inst *access)
{
    if (access->op == IR_ATOMIC)
        return false;
    if (access->bytes < 4 || access->flags & IR_UNALIGNED)
        return true;
    return access->bytes == 4 && !access->divergent && !s->function->device->has_slow_bytes;
}

static bool is_a64(const struct selector *s, const struct ir_inst *access)
{
    return access->space == IR_SPACE_GLOBAL && s->function->device->has_a64;
}

static unsigned surface_of(struct selector *s, const struct ir_inst *access)
{
    bool writes = access->op == IR_STORE || access->op == IR_ATOMIC;

    switch (access->space) {
    case IR_SPACE_GLOBAL:
        return is_a64(s, access) ? GEN_SURFACE_STATELESS
                                 : select_surface(s, CRULLER_SURFACE_ADDRESS_SPACE, 0, writes);
    case IR_SPACE_PRIVATE:
        return s->function->device->has_stateless_bytes
                   ? GEN_SURFACE_STATELESS
                   : select_surface(s, CRULLER_SURFACE_SCRATCH, 0, false);
    case IR_SPACE_LOCAL:
        s->unit->uses_local_memory = true;
        return GEN_SURFACE_LOCAL;
    case IR_SPACE_DATA:
        return select_surface(s, CRULLER_SURFACE_DATA, 0, writes);
    case IR_SPACE_PRINTF:
        return select_surface(s, CRULLER_SURFACE_PRINTF, 0, writes);
    default:
        return select_surface(s, CRULLER_SURFACE_ARG, access->space - IR_SPACE_ARG, writes);
    }
}

static void describe_dwords(const struct selector *s, struct message *message, const struct ir_inst *inst,
                            unsigned count, bool is_simd16)
{
    bool writes = inst->op == IR_STORE;
    unsigned type = writes ? GEN_DATA1_UNTYPED_WRITE : GEN_DATA1_UNTYPED_READ;

    if (is_a64(s, inst))
        type = writes ? GEN_DATA1_A64_UNTYPED_WRITE : GEN_DATA1_A64_UNTYPED_READ;

    /* i915 makes the two stateless surfaces alike. Each message gets the one that other drivers give it. */
    if (is_a64(s, inst) && count != 3)
        gen_set(&message->info.desc, GEN_DESC_SURFACE, GEN_SURFACE_STATELESS_INCOHERENT);
    message->info.desc |= gen_pack(GEN_DATA_TYPE, type) | gen_pack(GEN_CHANNELS_OFF, ~low_mask(count)) |
                          gen_pack(GEN_UNTYPED_SIMD, is_simd16 ? GEN_UNTYPED_SIMD16 : GEN_UNTYPED_SIMD8);
}

static void describe_bytes(const struct selector *s, struct message *message, const struct ir_inst *inst,
                           bool is_simd16)
{
    bool writes = inst->op == IR_STORE;

    message->info.desc |= gen_pack(GEN_SCATTERED_LOG2_COUNT, log2_floor(inst->bytes));
    if (is_a64(s, inst)) {
        message->info.desc |=
            gen_pack(GEN_DATA_TYPE, writes ? GEN_DATA1_A64_SCATTERED_WRITE : GEN_DATA1_A64_SCATTERED_READ) |
            gen_pack(GEN_A64_SCATTERED_SIMD16, is_simd16);
    } else {
        message->info.sfid = GEN_SFID_DATA0;
        message->info.desc |= gen_pack(GEN_DATA_TYPE, writes ? GEN_DATA0_BYTE_WRITE : GEN_DATA0_BYTE_READ) |
                              gen_pack(GEN_SCATTERED_SIMD16, is_simd16);
    }
}

/* Moves those dwords of the access. */
static void load_or_store(struct selector *s, const struct ir_inst *inst, struct message *message,
                          unsigned first, unsigned dwords)
{
    bool in_eights = message->per_lane && is_a64(s, inst) && !s->function->device->has_a64_simd16;
    bool is_simd16 = message->per_lane && select_lanes(s) == 16 && !in_eights;

    if (inst->op == IR_LOAD) {
        message_take_tuple(s, message, inst);
        memmove(message->results, message->results + first, dwords * sizeof(*message->results));
        if (!(inst->flags & IR_VOLATILE)) {
            message->info.access = inst->flags & IR_INVARIANT ? MIR_UNORDERED : MIR_READS;
            while (dwords && !message->results[dwords - 1].file)
                dwords--;
        }
        message->result_count = dwords;
    }
    if (inst->op == IR_STORE && inst->bytes == 1 &&
        select_saturated_byte(s, inst->src[1], &message->sources[message->source_count]))
        message->source_count++;
    else
        for (unsigned i = 0; inst->op == IR_STORE && i < dwords; i++)
            message_add(s, message, inst->src[1 + first + i]);

    if (moves_bytes(s, inst))
        describe_bytes(s, message, inst, is_simd16);
    else
        describe_dwords(s, message, inst, dwords, is_simd16);
    if (dwords && in_eights)
        message_send_in_eights(s, message);
    else if (dwords)
        message_send(s, message);
}

static enum gen_atomic atomic_op(const struct ir_inst *inst)
{
    static const uint8_t ops[] = {
        [IR_ATOMIC_ADD] = GEN_ATOMIC_ADD,
        [IR_ATOMIC_SUB] = GEN_ATOMIC_SUB,
        [IR_ATOMIC_AND] = GEN_ATOMIC_AND,
        [IR_ATOMIC_OR] = GEN_ATOMIC_OR,
        [IR_ATOMIC_XOR] = GEN_ATOMIC_XOR,
        [IR_ATOMIC_SMIN] = GEN_ATOMIC_IMIN,
        [IR_ATOMIC_SMAX] = GEN_ATOMIC_IMAX,
        [IR_ATOMIC_UMIN] = GEN_ATOMIC_UMIN,
        [IR_ATOMIC_UMAX] = GEN_ATOMIC_UMAX,
        [IR_ATOMIC_EXCHANGE] = GEN_ATOMIC_MOV,
        [IR_ATOMIC_COMPARE_EXCHANGE] = GEN_ATOMIC_CMPWR,
    };

    if (inst->operation <= IR_ATOMIC_SUB && ir_is_const(inst->src[1], 1))
        return inst->operation == IR_ATOMIC_ADD ? GEN_ATOMIC_INC : GEN_ATOMIC_DEC;
    return ops[inst->operation];
}

static struct mir_operand negated_dword(struct selector *s, const struct ir_inst *value)
{
    struct mir_operand dword = select_value_or_imm(s, value, SIGNED);

    if (dword.file == MIR_IMM)
        return mir_imm(GEN_UD, -dword.imm);

    struct mir_operand result = select_temp(s, GEN_D, dword.stride);
    dword.negate = true;
    emit(s, GEN_MOV, result, dword);
    return retype(result, GEN_UD);
}

static void atomic(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    enum gen_atomic op = atomic_op(inst);

    /* Intel's compiler and Mesa subtract only at 64-bit addresses. */
    if (op == GEN_ATOMIC_SUB && !is_a64(s, inst)) {
        op = GEN_ATOMIC_ADD;
        message->sources[message->source_count++] = negated_dword(s, inst->src[1]);
    } else {
        for (unsigned i = 0; i < gen_atomic_operands(op); i++)
            message_add(s, message, inst->src[1 + i]);
    }
    if (s->values[inst->id].place.file)
        message->results[message->result_count++] = select_result(s, inst, UNSIGNED);
    message->info.desc |= gen_pack(GEN_ATOMIC_OP, op) | gen_pack(GEN_ATOMIC_RETURNS, message->result_count);

    if (is_a64(s, inst)) {
        message->info.desc |= gen_pack(GEN_DATA_TYPE, GEN_DATA1_A64_ATOMIC) |
                              gen_pack(GEN_A64_ATOMIC_QWORD, inst->type == IR_B64);
    } else {
        message->info.desc |= gen_pack(GEN_DATA_TYPE, GEN_DATA1_ATOMIC) |
                              gen_pack(GEN_ATOMIC_SIMD8, !message->per_lane || select_lanes(s) == 8);
    }
    if (is_a64(s, inst) && message->per_lane)
        message_send_in_eights(s, message);
    else
        message_send(s, message);
}

/* On Gen8 no driver writes four bytes to a surface without one. */
static void add_byte_header(struct selector *s, struct message *message, const struct ir_inst *access)
{
    bool is_surface = access->space != IR_SPACE_GLOBAL && access->space != IR_SPACE_LOCAL;

    if (!s->function->device->needs_byte_header || !is_surface || access->op != IR_STORE ||
        access->bytes != 4 || !moves_bytes(s, access))
        return;

    struct mir_operand header = select_register(s);
    emit_for_thread(emit(s, GEN_MOV, header, mir_imm(GEN_UD, 0)), 8);
    message->info.desc |= gen_pack(GEN_DESC_HEADER, 1);
    message->sources[message->source_count++] = header;
}

static struct message new_access(struct selector *s, const struct ir_inst *inst)
{
    bool is_plain = (inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & IR_VOLATILE);
    struct message message = {
        .info = {.desc = surface_of(s, inst),
                 .sfid = GEN_SFID_DATA1,
                 .first_payload = 1,
                 .access = MIR_WRITES,
                 .space = inst->space,
                 .is_restrict = inst->flags & IR_RESTRICT,
                 .ir = is_plain ? inst : NULL},
        .per_lane = inst->divergent,
    };

    message_guard(s, &message, inst);
    add_byte_header(s, &message, inst);
    return message;
}

void select_access_at(struct selector *s, const struct ir_inst *inst, struct mir_operand address,
                      unsigned first_dword, unsigned dwords)
{
    struct message message = new_access(s, inst);

    message.sources[message.source_count++] = address;
    load_or_store(s, inst, &message, first_dword, dwords);
}

static void ask_for_owords(struct selector *s, const struct ir_inst *inst, struct message *message,
                           enum gen_block_size size)
{
    struct mir_operand offset = message->sources[0];
    const struct ir_inst *address = inst->src[0];

    offset.byte = 4 * gen_field_dword(GEN_HEADER_OFFSET);
    if (address->uses == 1 && address->block == inst->block &&
        (address->op == IR_ADD || address->op == IR_SHL))
        select_alu(s, address, offset);
    else
        emit(s, GEN_MOV, offset, select_value_or_imm(s, address, UNSIGNED));
    message->info.desc |= gen_pack(GEN_DESC_HEADER, 1) |
                          gen_pack(GEN_DATA_TYPE, GEN_DATA0_UNALIGNED_BLOCK_READ) |
                          gen_pack(GEN_BLOCK_SIZE, size);
    message->info.sfid = GEN_SFID_DATA0;
}

struct message select_block_read(struct selector *s, const struct ir_inst *inst, enum gen_block_size size)
{
    struct message message = new_access(s, inst);

    message.per_lane = false;
    message.info.access = inst->flags & IR_INVARIANT ? MIR_UNORDERED : MIR_READS;
    message.sources[message.source_count++] = select_register(s);
    ask_for_owords(s, inst, &message, size);
    return message;
}

/* Local memory has no block read, but a lane can read each dword. */
static void ask_for_dwords(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    struct mir_operand start = select_value_or_imm(s, inst->src[0], UNSIGNED);

    message->lanes = inst->bytes / sizeof(uint32_t);
    message->sources[message->source_count++] = select_registers(s, inst->bytes);
    emit_for_thread(emit(s, GEN_ADD, message->sources[0], select_dword_offsets(s, message->lanes), start),
                    message->lanes);
    describe_dwords(s, message, inst, 1, message->lanes == MIR_MAX_LANES);
}

static void load_block(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    if (inst->space == IR_SPACE_LOCAL) {
        ask_for_dwords(s, inst, message);
    } else {
        message->sources[message->source_count++] = select_register(s);
        message->lanes = 8;
        ask_for_owords(s, inst, message, gen_block_size_of(inst->bytes));
    }
    message->info.access = inst->flags & IR_INVARIANT ? MIR_UNORDERED : MIR_READS;
    message->results[message->result_count++] = s->values[inst->id].place;
    message_send(s, message);
}

/* Without 64-bit messages an address is its low dword, and the other need not be computed. */
static void add_address(struct selector *s, struct message *message, const struct ir_inst *access)
{
    const struct ir_inst *address = access->src[0];

    if (address->type != IR_B64 || is_a64(s, access))
        message_add_address(s, message, address);
    else if (address->op == IR_PACK && address->divergent == address->src[0]->divergent)
        message_add(s, message, address->src[0]);
    else
        message->sources[message->source_count++] = retype(select_value(s, address, UNSIGNED), GEN_UD);
}

void select_memory(struct selector *s, const struct ir_inst *inst)
{
    struct message message = new_access(s, inst);

    if (ir_is_block_load(inst)) {
        load_block(s, inst, &message);
        return;
    }

    add_address(s, &message, inst);
    if (inst->op == IR_ATOMIC)
        atomic(s, inst, &message);
    else
        load_or_store(s, inst, &message, 0, div_round_up(inst->bytes, 4));
}

static void send_and_wait(struct selector *s, enum gen_sfid sfid, uint32_t desc, struct mir_operand header)
{
    struct message message = {
        .info = {.desc = desc | gen_pack(GEN_DESC_HEADER, 1),
                 .sfid = sfid,
                 .first_payload = 1,
                 .access = MIR_FENCES},
        .lanes = 8,
        .sources = {header},
        .source_count = 1,
        .result_count = 1,
    };

    message_await(s, message_send(s, &message));
}

static void commit(struct selector *s, uint32_t options)
{
    uint32_t fence = gen_pack(GEN_DATA_TYPE, GEN_DATA0_FENCE) | gen_pack(GEN_FENCE_COMMIT, 1);

    send_and_wait(s, GEN_SFID_DATA0, fence | options, select_r0(s, 0));
}

static void flush_sampler(struct selector *s)
{
    struct mir_operand header = select_r0(s, 0);

    if (s->function->device->has_bindless_samplers) {
        struct mir_operand pointer = header = select_register(s);

        select_copy_r0(s, header);
        pointer.byte = 4 * GEN_R0_SAMPLERS;
        emit(s, GEN_AND, pointer, select_r0(s, GEN_R0_SAMPLERS),
             mir_imm(GEN_UD, gen_field_mask(GEN_R0_SAMPLER_POINTER)))
            ->merges = true;
    }
    send_and_wait(s, GEN_SFID_SAMPLER,
                  gen_pack(GEN_SAMPLER_TYPE, GEN_SAMPLE_CACHE_FLUSH) |
                      gen_pack(GEN_SAMPLER_SIMD, GEN_SAMPLER_SIMD32),
                  header);
}

void select_final_fence(struct selector *s)
{
    if (s->function->device->needs_final_fence)
        commit(s, 0);
}

void select_fence(struct selector *s, const struct ir_inst *inst)
{
    bool images = inst->memory & IR_MEMORY_IMAGE && s->function->device->has_sampler_flush;
    uint32_t acquire = gen_pack(GEN_FENCE_INVALIDATE, s->function->device->has_read_only_cache);

    /* Where local memory keeps a thread's accesses in order, only the scheduler has to be held back. */
    if (inst->memory & ~IR_MEMORY_LOCAL)
        commit(s, acquire | gen_pack(GEN_FENCE_FLUSH_DATA, images));
    if (inst->memory & IR_MEMORY_LOCAL && s->function->device->has_local_fence)
        commit(s, GEN_SURFACE_LOCAL);
    else if (!(inst->memory & ~IR_MEMORY_LOCAL))
        select_append(s, mir_new_inst(s->function, GEN_NOP, 0, 0), false)->message.access = MIR_FENCES;
    if (images)
        flush_sampler(s);
}

void select_barrier(struct selector *s)
{
    struct message message = {
        .info = {.desc = GEN_GATEWAY_BARRIER,
                 .sfid = GEN_SFID_GATEWAY,
                 .first_payload = 1,
                 .access = MIR_FENCES},
        .lanes = s->function->device->has_few_known_forms ? 8 : 0,
        .sources = {select_register(s)},
        .source_count = 1,
    };

    emit_for_thread(emit(s, GEN_AND, message.sources[0], select_r0(s, GEN_R0_BARRIER),
                         mir_imm(GEN_UD, s->function->device->barrier_id_mask)),
                    8);
    message_send(s, &message);
    select_append(s, mir_new_inst(s->function, GEN_WAIT, 0, 0), false);
    s->function->kernel->uses_barrier = true;
}

void select_timestamp(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand clock = {.file = MIR_TIMESTAMP, .type = GEN_UD};

    emit(s, GEN_MOV, select_value(s, inst, UNSIGNED), clock)->message.access = MIR_SCHEDULING_BARRIER;
}
