/* A scratch block message has its offset in the descriptor, and so reaches 128 KiB. Beyond that, a stateless
 * oword block message has it in a copy of r0, whose scratch pointer the data port adds. Mesa divides the work
 * in the same way on Gen8 (brw_fs_reg_allocate.cpp, emit_unspill). */
#include "backend/regalloc/scratch.h"

#include "hw/messages.h"
#include "program/binary.h"
#include "support/bitset.h"

enum { AREA_REGISTERS = PROGRAM_MAX_SCRATCH_BYTES / GEN_GRF_BYTES };

struct spill_area spill_area_new(struct mir_function *function)
{
    struct spill_area area = {.function = function,
                              .free = bitset_new(function->scratch, AREA_REGISTERS),
                              .lowest_free = function->spill_end / GEN_GRF_BYTES};

    memset(area.free, 0xff, BITSET_WORDS(AREA_REGISTERS) * sizeof(*area.free));
    if (area.lowest_free < AREA_REGISTERS)
        area.free[area.lowest_free / 64] &= ~low_mask(area.lowest_free % 64);
    return area;
}

/* The places in a word of the set at which `count` members start, of those that are multiples of `count`. */
static uint64_t aligned_runs(uint64_t word, unsigned count)
{
    for (unsigned length = 1; length < count; length *= 2)
        word &= word >> length;
    return word & (UINT64_MAX / low_mask(count));
}

bool take_slot(struct spill_area *area, unsigned bytes, uint32_t *offset)
{
    struct mir_function *function = area->function;
    unsigned count = bytes / GEN_GRF_BYTES;

    area->lowest_free = bitset_next(area->free, area->lowest_free, AREA_REGISTERS);
    for (uint32_t word = area->lowest_free / 64; word < BITSET_WORDS(AREA_REGISTERS); word++) {
        uint64_t runs = aligned_runs(area->free[word], count);

        if (!runs)
            continue;

        unsigned bit = __builtin_ctzll(runs);
        area->free[word] &= ~(low_mask(count) << bit);
        *offset = (64 * word + bit) * GEN_GRF_BYTES;
        function->spill_end = MAX(function->spill_end, *offset + bytes);
        function->kernel->spill_bytes = MAX(function->kernel->spill_bytes, function->spill_end);
        return true;
    }
    return false;
}

void return_slot(struct spill_area *area, unsigned bytes, uint32_t offset)
{
    uint32_t first = offset / GEN_GRF_BYTES;

    area->free[first / 64] |= low_mask(bytes / GEN_GRF_BYTES) << first % 64;
    area->lowest_free = MIN(area->lowest_free, first);
}

static bool is_near(const struct mir_function *function, uint32_t vreg, uint32_t offset)
{
    uint32_t last_register = (offset + mir_footprint(function, vreg)) / GEN_GRF_BYTES - 1;

    if (function->device->has_small_scratch)
        return last_register < GEN_SMALL_SCRATCH_BYTES / GEN_GRF_BYTES;
    return last_register <= gen_field_mask(GEN_SCRATCH_OFFSET);
}

/* No lane is masked, so the kind of mask is free: it is the one that Intel's compiler uses. */
static uint32_t near_descriptor(unsigned registers, uint32_t offset, bool writes)
{
    return gen_pack(GEN_SCRATCH_MESSAGE, 1) | gen_pack(GEN_SCRATCH_WRITE, writes) |
           gen_pack(GEN_SCRATCH_DWORD_MASK, writes) |
           gen_pack(GEN_SCRATCH_LOG2_REGISTERS, log2_floor(registers)) |
           gen_pack(GEN_SCRATCH_OFFSET, offset / GEN_GRF_BYTES);
}

static uint32_t far_descriptor(const struct gen_device *device, unsigned registers, bool writes)
{
    unsigned surface = device->has_a64 ? GEN_SURFACE_STATELESS_INCOHERENT : GEN_SURFACE_STATELESS;

    return gen_pack(GEN_DATA_TYPE, writes ? GEN_DATA0_BLOCK_WRITE : GEN_DATA0_BLOCK_READ) |
           gen_pack(GEN_BLOCK_SIZE, GEN_BLOCK_2 + log2_floor(registers)) |
           gen_pack(GEN_DESC_SURFACE, surface);
}

static struct mir_inst *new_message(struct mir_function *function, uint32_t vreg, uint32_t offset,
                                    bool writes)
{
    struct mir_inst *send = mir_new_inst(function, GEN_SEND, writes ? 0 : 1, writes ? 2 : 1);
    unsigned registers = mir_vreg(function, vreg)->bytes / GEN_GRF_BYTES;
    bool near = is_near(function, vreg, offset);

    send->lanes = registers > 1 ? 16 : 8;
    send->both_halves = mir_has_two_halves(function, mir_vreg(function, vreg));
    send->src[0] = mir_reg(function, function->r0, GEN_UD);
    if (writes) {
        send->src[1] = mir_reg(function, vreg, GEN_UD);
        function->kernel->spill_count += mir_halves_of(send);
    } else {
        *send->dst = mir_reg(function, vreg, GEN_UD);
        function->kernel->fill_count += mir_halves_of(send);
    }
    send->message = (struct mir_message){
        .desc = gen_pack(GEN_DESC_HEADER, 1) | (near ? near_descriptor(registers, offset, writes)
                                                     : far_descriptor(function->device, registers, writes)),
        .sfid = GEN_SFID_DATA0,
        .first_payload = 1,
        .is_scratch = near,
        .is_far_spill = !near,
    };

    return send;
}

/* Puts `copy` before the message, which then sends its result in place of source number `index`. */
static void send_copy(struct mir_block *block, struct mir_inst *send, unsigned index, struct mir_inst *copy)
{
    mir_insert(block, send, copy);
    send->src[index] = *copy->dst;
}

static void give_own_header(struct mir_function *function, struct mir_block *block, struct mir_inst *send)
{
    send_copy(block, send, 0, mir_copy_header(function, send->src[0], send->both_halves));
}

static void give_far_header(struct mir_function *function, struct mir_block *block, struct mir_inst *send,
                            uint32_t vreg, uint32_t offset)
{
    give_own_header(function, block, send);
    for (unsigned half = 0; half < mir_halves_of(send); half++) {
        struct mir_inst *move = mir_new_inst(function, GEN_MOV, 1, 1);

        *move->dst = send->src[0];
        move->dst->byte = half * MIR_HALF_DISTANCE * GEN_GRF_BYTES + 4 * gen_field_dword(GEN_HEADER_OFFSET);
        *move->src = mir_imm(GEN_UD, (offset + half * mir_vreg(function, vreg)->bytes) / GEN_OWORD_BYTES);
        move->merges = true;
        mir_insert(block, send, move);
    }
}

/* Copies all of a register, whatever lanes are enabled, to where it can follow a header. */
static struct mir_inst *copy_to_part(struct mir_function *function, uint32_t vreg)
{
    struct mir_vreg shape = *mir_vreg(function, vreg);
    struct mir_inst *copy = mir_new_inst(function, GEN_MOV, 1, 1);
    enum gen_type type = shape.lane_bytes == 8 ? GEN_UQ : GEN_UD;

    shape.is_part = true;
    *copy->dst = mir_reg(function, mir_add_vreg(function, shape), type);
    *copy->src = mir_reg(function, vreg, type);
    copy->dst->stride = copy->src->stride = 1;
    copy->lanes = shape.bytes / gen_type_size(type);
    copy->both_halves = mir_has_two_halves(function, &shape);
    return copy;
}

/* Gen7's drivers write one register at a time, and read more only from near. */
static bool moves_singly(const struct mir_function *function, uint32_t vreg)
{
    return function->device->has_few_known_forms && mir_vreg(function, vreg)->bytes > GEN_GRF_BYTES;
}

static void move_singly(struct mir_function *function, struct mir_block *block, struct mir_inst *before,
                        uint32_t vreg, uint32_t offset, bool writes)
{
    for (unsigned byte = 0; byte < mir_vreg(function, vreg)->bytes; byte += GEN_GRF_BYTES) {
        uint32_t single = mir_add_vreg(function, (struct mir_vreg){.bytes = GEN_GRF_BYTES, .is_part = true});
        struct mir_inst *copy = mir_new_inst(function, GEN_MOV, 1, 1);
        struct mir_operand *part = writes ? copy->src : copy->dst;

        *copy->dst = *copy->src = (struct mir_operand){.file = MIR_VREG, .stride = 1, .vreg = single};
        part->vreg = vreg;
        part->byte = byte;
        copy->lanes = GEN_GRF_DWORDS;
        copy->merges = !writes && byte;
        if (!writes)
            insert_fill(function, block, before, single, offset + byte);
        mir_insert(block, before, copy);
        if (writes)
            insert_spill(function, block, before, single, offset + byte);
    }
}

void insert_fill(struct mir_function *function, struct mir_block *block, struct mir_inst *before,
                 uint32_t vreg, uint32_t offset)
{
    if (moves_singly(function, vreg) && !is_near(function, vreg, offset)) {
        move_singly(function, block, before, vreg, offset, false);
        return;
    }

    struct mir_inst *send = new_message(function, vreg, offset, false);

    mir_insert(block, before, send);
    if (!is_near(function, vreg, offset))
        give_far_header(function, block, send, vreg, offset);
}

void insert_spill(struct mir_function *function, struct mir_block *block, struct mir_inst *before,
                  uint32_t vreg, uint32_t offset)
{
    if (moves_singly(function, vreg)) {
        move_singly(function, block, before, vreg, offset, true);
        return;
    }

    struct mir_inst *send = new_message(function, vreg, offset, true);

    mir_insert(block, before, send);
    if (!is_near(function, vreg, offset))
        give_far_header(function, block, send, vreg, offset);
    else if (!function->device->has_split_send)
        give_own_header(function, block, send);
    if (!function->device->has_split_send) {
        send_copy(block, send, 1, copy_to_part(function, vreg));
        send->message.first_payload = 2;
    }
}
