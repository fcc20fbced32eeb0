#include "sim/units/transfer.h"

#include "sim/check/checker.h"
#include "sim/units/lanes.h"

static struct transfer untyped(uint32_t descriptor, bool is_a64, bool is_write)
{
    unsigned simd = gen_unpack(GEN_UNTYPED_SIMD, descriptor);
    struct transfer transfer = {
        .width = simd == GEN_UNTYPED_SIMD8 ? 8 : 16,
        .is_write = is_write,
        .is_a64 = is_a64,
        .is_untyped = true,
        .elements = ~gen_unpack(GEN_CHANNELS_OFF, descriptor) & low_mask(COLOUR_CHANNELS),
        .size = sizeof(uint32_t),
        .alignment = sizeof(uint32_t),
        .scale = 1,
    };

    if (simd != GEN_UNTYPED_SIMD8 && simd != GEN_UNTYPED_SIMD16)
        transfer.complaint = "is neither SIMD8 nor SIMD16";
    else if (!transfer.elements)
        transfer.complaint = "has no channel";
    else if (is_write && !is_pow2(transfer.elements + 1))
        transfer.complaint = "writes channels that do not follow on from the first";
    return transfer;
}

static struct transfer scattered(uint32_t descriptor, unsigned element_size, bool is_write)
{
    unsigned size = element_size << gen_unpack(GEN_SCATTERED_LOG2_COUNT, descriptor);

    return (struct transfer){
        .complaint = size > sizeof(uint32_t) ? "has a reserved size" : NULL,
        .width = 8 << gen_unpack(GEN_SCATTERED_SIMD16, descriptor),
        .is_write = is_write,
        .elements = 1,
        .size = size,
        .alignment = 1,
        .scale = element_size,
    };
}

static struct transfer a64_scattered(uint32_t descriptor, bool is_write)
{
    enum gen_a64_element element = gen_unpack(GEN_A64_SCATTERED_ELEMENT, descriptor);
    unsigned count = 1 << gen_unpack(GEN_SCATTERED_LOG2_COUNT, descriptor);
    unsigned size = element == GEN_A64_QWORDS ? sizeof(uint64_t) : sizeof(uint32_t);

    return (struct transfer){
        .complaint = element > GEN_A64_QWORDS ? "has a reserved kind of element" : NULL,
        .width = 8 << gen_unpack(GEN_A64_SCATTERED_SIMD16, descriptor),
        .is_write = is_write,
        .is_a64 = true,
        .elements = element == GEN_A64_BYTES ? 1 : low_mask(count),
        .size = element == GEN_A64_BYTES ? count : size,
        .alignment = element == GEN_A64_BYTES ? 1 : size,
        .scale = 1,
    };
}

static const char *chip_complaint(const struct transfer *transfer, uint32_t descriptor)
{
    const struct gen_device *device = sim_options()->device;
    bool moves_bytes = !transfer->is_untyped && transfer->scale == 1;

    if (transfer->is_a64 && !device->has_a64)
        return "has 64-bit addresses, which this chip lacks";
    if (transfer->is_a64)
        return transfer->width > 8 && !device->has_a64_simd16
                   ? "has 64-bit addresses, which this chip takes only as SIMD8"
                   : NULL;
    /* Mesa reaches its scratch so, against the Broadwell manual. */
    if (moves_bytes && is_stateless(gen_unpack(GEN_DESC_SURFACE, descriptor)) &&
        !device->has_stateless_bytes && !driver_is(DRIVER_MESA))
        return "scatters bytes at 32-bit stateless addresses, which this chip cannot";
    return NULL;
}

bool transfer_decode(enum gen_sfid function, uint32_t descriptor, struct transfer *transfer)
{
    unsigned type = gen_unpack(GEN_DATA_TYPE, descriptor);
    bool is_port_0 = function == GEN_SFID_DATA0, is_port_1 = function == GEN_SFID_DATA1;

    if (is_port_1 && (type == GEN_DATA1_UNTYPED_READ || type == GEN_DATA1_UNTYPED_WRITE))
        *transfer = untyped(descriptor, false, type == GEN_DATA1_UNTYPED_WRITE);
    else if (is_port_1 && (type == GEN_DATA1_A64_UNTYPED_READ || type == GEN_DATA1_A64_UNTYPED_WRITE))
        *transfer = untyped(descriptor, true, type == GEN_DATA1_A64_UNTYPED_WRITE);
    else if (is_port_1 && (type == GEN_DATA1_A64_SCATTERED_READ || type == GEN_DATA1_A64_SCATTERED_WRITE))
        *transfer = a64_scattered(descriptor, type == GEN_DATA1_A64_SCATTERED_WRITE);
    else if (is_port_0 && (type == GEN_DATA0_BYTE_READ || type == GEN_DATA0_BYTE_WRITE))
        *transfer = scattered(descriptor, 1, type == GEN_DATA0_BYTE_WRITE);
    else if (is_port_0 && type == GEN_DATA0_DWORD_WRITE)
        *transfer = scattered(descriptor, sizeof(uint32_t), true);
    else if ((is_port_0 || function == GEN_SFID_CONSTANT) && type == GEN_DATA0_DWORD_READ)
        *transfer = scattered(descriptor, sizeof(uint32_t), false);
    else
        return false;
    transfer->complaint = transfer->complaint ?: chip_complaint(transfer, descriptor);
    return true;
}

static void move_plane(const struct message *m, const struct transfer *t, const struct lanes *lanes,
                       unsigned offset, uint8_t *plane)
{
    unsigned slot = transfer_plane_bytes(t) / t->width;

    eu_foreach_lane (lane, lanes->enabled) {
        uint64_t address = lane_address(m, lanes, lane, t->alignment) + offset;
        uint8_t *memory = surface_at(m->thread, lanes->surface, address, t->size),
                *data = plane + lane * slot;

        if (!t->is_write)
            memset(data, 0, slot);
        if (memory && t->is_write)
            memcpy(memory, data, t->size);
        else if (memory)
            memcpy(data, memory, t->size);
    }
}

static unsigned span_of(const struct transfer *t)
{
    return (log2_floor(t->elements) + 1) * t->size;
}

static void record_lanes(const struct message *m, const struct transfer *t, const struct lanes *lanes)
{
    struct accesses *accesses = m->thread->accesses;

    if (!accesses || span_of(t) <= sizeof(uint32_t))
        return;
    accesses->lanes = lanes->enabled;
    accesses->lane_bytes = span_of(t);
    eu_foreach_lane (lane, lanes->enabled)
        accesses->lane_offsets[lane] = lane_address(m, lanes, lane, t->alignment);
}

static bool may_reach_mailboxes(const struct transfer *t)
{
    return t->is_a64 || (!sim_options()->device->has_a64 && sim_options()->check_path);
}

/* Returns false if the message is for memory. */
static bool reach_mailboxes(struct eu_thread *thread, const struct transfer *t, uint32_t lanes,
                            const void *payload, uint32_t *data)
{
    const uint64_t *addresses = payload;
    uint64_t widened[MESSAGE_LANES];

    if (!may_reach_mailboxes(t) || t->size != sizeof(uint32_t) || !lanes)
        return false;
    if (!t->is_a64) {
        eu_foreach_lane (lane, lanes)
            widened[lane] = CHECK_MAILBOXES + ((const uint32_t *)payload)[lane] - CHECK_NARROW_MAILBOXES;
        addresses = widened;
    }
    if (!checker_is_mailbox(addresses[__builtin_ctz(lanes)]))
        return false;
    if (t->is_write)
        checker_receive(thread, lanes, addresses, data, log2_floor(t->elements) + 1, t->width);
    else
        checker_answer(thread, lanes, addresses, data);
    return true;
}

void transfer_run(const struct message *m, const struct transfer *t)
{
    message_require(m, !t->complaint, t->complaint);

    unsigned data_registers = transfer_data_registers(t);
    struct lanes lanes = lanes_of(m, t->width, t->is_a64, t->is_write);
    message_expect(m, transfer_address_registers(t) + (t->is_write ? data_registers : 0),
                   t->is_write ? 0 : data_registers);
    if (reach_mailboxes(m->thread, t, lanes.enabled, lanes.addresses,
                        t->is_write ? (uint32_t *)lanes.data : m->response))
        return;
    lanes.scale = t->scale;
    if (t->is_untyped)
        lanes.enabled &= header_lanes(m);
    else if (m->header)
        lanes.base += t->scale * gen_get(m->header, GEN_HEADER_OFFSET);
    record_lanes(m, t, &lanes);

    uint8_t *plane = t->is_write ? (uint8_t *)lanes.data : (uint8_t *)m->response;
    eu_foreach_lane (element, t->elements) {
        move_plane(m, t, &lanes, element * t->size, plane);
        plane += transfer_plane_bytes(t);
    }
}

/* The operand that holds all of the data, or NULL if the lengths are wrong or split it. */
static const struct gen_operand *data_operand(const struct gen_inst *inst, const struct transfer *t)
{
    unsigned first = gen_unpack(GEN_DESC_MESSAGE_LENGTH, inst->desc);
    unsigned second =
        form_of(inst) == GEN_FORM_SPLIT_SEND ? gen_unpack(GEN_EX_DESC_LENGTH, inst->ex_desc) : 0;
    unsigned response = gen_unpack(GEN_DESC_RESPONSE_LENGTH, inst->desc);
    const struct gen_operand *operand = t->is_write ? &inst->src[1] : &inst->dst;

    if (t->is_write)
        SWAP(second, response);
    return first == transfer_address_registers(t) && !second && response == transfer_data_registers(t) &&
                   operand->file == GEN_GRF
               ? operand
               : NULL;
}

/* Most messages of a checked kernel are events. */
static const struct eu_step *checked_transfer(struct eu_thread *thread, const struct eu_step *step)
{
    const struct direct_transfer *direct = step->transfer;
    uint32_t lanes = eu_enabled(thread, &step->mask);

    if (!lanes || reach_mailboxes(thread, &direct->transfer, lanes, thread->general + direct->addresses,
                                  (uint32_t *)(thread->general + direct->data)))
        return step + 1;
    return direct->vector_step(thread, step);
}

static eu_handler *const vector_steps[] = {
    [EU_LEVEL_v1] = transfer_step_v1,
    [EU_LEVEL_v3] = transfer_step_v3,
    [EU_LEVEL_v4] = transfer_step_v4,
};

bool transfer_vectorize(struct eu_kernel *kernel, const struct eu_inst *inst,
                        const struct eu_vectors *vectors)
{
    const struct gen_inst *gen = &inst->gen;
    unsigned index = gen_unpack(GEN_DESC_SURFACE, gen->desc);
    struct transfer t;

    if (gen->desc_in_a0 || gen->ex_desc_in_a0 || gen->ex_desc & GEN_EX_DESC_EOT ||
        gen_unpack(GEN_DESC_HEADER, gen->desc) ||
        !transfer_decode(gen->ex_desc & GEN_EX_DESC_SFID, gen->desc, &t) || t.complaint || t.scale != 1 ||
        (t.is_a64 && !is_stateless(index)) || !data_operand(gen, &t))
        return false;

    struct direct_transfer direct = {
        .transfer = t,
        .addresses = gen->src[0].nr * GEN_GRF_BYTES,
        .data = data_operand(gen, &t)->nr * GEN_GRF_BYTES,
        .surface = t.is_a64 ? a64_index(inst) : index,
        .span = span_of(&t),
        .vector_step = vector_steps[vectors->level],
    };
    struct eu_step *step = eu_add_step(
        kernel, inst,
        may_reach_mailboxes(&t) && sim_options()->check_path ? checked_transfer : direct.vector_step);
    step->transfer = arena_copy(&kernel->arena, &direct, sizeof(direct));
    step->mask.lanes &= low_mask(t.width);
    return true;
}
