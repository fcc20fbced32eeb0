/* Takes a send instruction to its shared function. */
#include "sim/units/message.h"

#include "sim/units/transfer.h"

enum { MAX_PART_REGISTERS = 15, MAX_RESPONSE_REGISTERS = 31 };

void message_expect(const struct message *m, unsigned payload, unsigned response)
{
    if (m->payload_registers != payload || m->response_registers != response)
        eu_stop(m->thread, "the message has %u registers of payload and %u of response, but needs %u and %u",
                m->payload_registers, m->response_registers, payload, response);
}

/* A thread that never touches its scratch is spared the cost of poisoning it. */
void message_open_scratch(const struct message *m)
{
    struct eu_thread *thread = m->thread;
    const struct dispatch *d = thread->group->dispatch;

    if (thread->has_used_scratch)
        return;
    thread->has_used_scratch = true;
    if (!d->scratch_offset && !d->heaps[GEN_HEAP_GENERAL].base) /* The launch has none. */
        return;

    uint64_t address = d->heaps[GEN_HEAP_GENERAL].base + thread->scratch_offset;
    const struct mapping *mapping = memory_find(d->memory, address);
    if (mapping && mapping_holds(mapping, address, d->scratch_bytes))
        sim_poison(mapping->data + (address - mapping->address), d->scratch_bytes);
}

struct surface *message_buffer(const struct message *m, bool is_a64, bool is_write)
{
    if (is_a64) {
        message_require(m, sim_options()->device->has_a64, "has 64-bit addresses, which this chip lacks");
        message_require(m, is_stateless(message_field(m, GEN_DESC_SURFACE)),
                        "has 64-bit addresses, but no stateless surface index");
        return surface_find(m->thread, a64_index(m->thread->inst), data_access(is_write));
    }
    if (is_stateless(message_field(m, GEN_DESC_SURFACE)))
        message_require(m, m->header || !sim_options()->device->needs_data_headers,
                        "needs a header on this chip");

    struct surface *surface =
        surface_find(m->thread, message_field(m, GEN_DESC_SURFACE), data_access(is_write));
    message_require(
        m, !surface->format || (surface->pitch == 1 && !is_write && driver_is(DRIVER_MESA | DRIVER_BEIGNET)),
        "needs a raw buffer");
    if (surface->is_general_heap)
        message_open_scratch(m);
    return surface;
}

uint32_t message_base(const struct message *m)
{
    return m->header && is_stateless(message_field(m, GEN_DESC_SURFACE))
               ? gen_get(m->header, GEN_R0_SCRATCH_POINTER)
               : 0;
}

/* Unlike block messages, these add all of dword 5 to their addresses, as Mesa found. */
void message_check_lane_header(const struct message *m, bool is_a64)
{
    unsigned index = message_field(m, GEN_DESC_SURFACE);

    message_require(m, !is_a64, "cannot have a header");
    message_require(m, index != GEN_SURFACE_LOCAL || sim_options()->device->needs_data_headers,
                    "is for local memory, and so cannot have a header on this chip");
    message_require(m, !is_stateless(index) || !gen_get(m->header, GEN_R0_THREAD_SLOT),
                    "has a header whose base address is not a multiple of 1024");
}

static _Noreturn void unknown(const struct message *m)
{
    eu_stop(m->thread, "unknown message, with descriptor %#010x", m->descriptor);
}

static void fence(struct message *m)
{
    const struct gen_device *device = sim_options()->device;
    unsigned index = message_field(m, GEN_DESC_SURFACE);

    message_require(m, m->header, "needs a header");
    message_require(m, !index || (index == GEN_SURFACE_LOCAL && device->has_local_fence),
                    "is a fence for memory that has none of its own");
    message_require(m, !message_field(m, GEN_FENCE_INVALIDATE) || (device->has_read_only_cache && !index),
                    "is a fence that invalidates a cache which its memory does not have");
    message_require(m, message_field(m, GEN_FENCE_COMMIT) || !device->needs_fence_commit,
                    "is a fence, which must commit on this chip");
    message_expect(m, 0, message_field(m, GEN_FENCE_COMMIT));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    sim_poison(m->response, m->response_registers * GEN_GRF_BYTES);
}

static void data_port_0(struct message *m, bool is_constant)
{
    enum gen_data0_type type = message_field(m, GEN_DATA_TYPE);

    if (is_constant && type > GEN_DATA0_UNALIGNED_BLOCK_READ)
        unknown(m);
    if (message_field(m, GEN_SCRATCH_MESSAGE))
        return data_scratch(m);

    switch (type) {
    case GEN_DATA0_BLOCK_READ:
    case GEN_DATA0_UNALIGNED_BLOCK_READ:
    case GEN_DATA0_BLOCK_WRITE:
        return data_block(m, type != GEN_DATA0_UNALIGNED_BLOCK_READ, type == GEN_DATA0_BLOCK_WRITE);
    case GEN_DATA0_FENCE:
        return fence(m);
    default:
        unknown(m);
    }
}

static void data_port_1(struct message *m)
{
    enum gen_data1_type type = message_field(m, GEN_DATA_TYPE);

    switch (type) {
    case GEN_DATA1_ATOMIC:
    case GEN_DATA1_FLOAT_ATOMIC:
        return data_atomic(m, false, type == GEN_DATA1_FLOAT_ATOMIC);
    case GEN_DATA1_A64_ATOMIC:
    case GEN_DATA1_A64_FLOAT_ATOMIC:
        return data_atomic(m, true, type == GEN_DATA1_A64_FLOAT_ATOMIC);
    case GEN_DATA1_A64_BLOCK_READ:
    case GEN_DATA1_A64_BLOCK_WRITE:
        return data_a64_block(m, type == GEN_DATA1_A64_BLOCK_WRITE);
    case GEN_DATA1_TYPED_READ:
    case GEN_DATA1_TYPED_WRITE:
        return data_typed(m, type == GEN_DATA1_TYPED_WRITE);
    case GEN_DATA1_MEDIA_BLOCK_READ:
    case GEN_DATA1_MEDIA_BLOCK_WRITE:
        return data_media_block(m, type == GEN_DATA1_MEDIA_BLOCK_WRITE);
    default:
        unknown(m);
    }
}

static void gateway(const struct message *m)
{
    struct group *group = m->thread->group;

    if (message_field(m, GEN_GATEWAY_FUNCTION) != GEN_GATEWAY_BARRIER)
        unknown(m);
    message_expect(m, 1, 0);
    message_require(m, group->dispatch->has_barrier,
                    "is a barrier, which the interface descriptor does not enable");
    message_require(
        m, (m->payload[GEN_R0_BARRIER] & sim_options()->device->barrier_id_mask) == group_barrier(group),
        "names another group's barrier");
    message_require(m, m->payload[GEN_R0_BARRIER] == group_barrier(group),
                    "has bits set beside its barrier's id, where a count or a predicate is asked for");
    if (++group->barrier_arrivals == group->dispatch->threads)
        group_open_barrier(group);
}

static void end_thread(const struct message *m, enum gen_sfid function)
{
    struct eu_thread *thread = m->thread;

    message_require(m, function == GEN_SFID_SPAWNER, "ends the thread, but does not go to the spawner");
    /* Mesa leaves the bit clear where it has no meaning. */
    bool may_be_bare = !sim_options()->device->has_urb_release && driver_is(DRIVER_MESA);
    unsigned request = message_field(m, GEN_SPAWNER_FUNCTION);
    if (request != GEN_SPAWNER_END_THREAD && (request || !may_be_bare))
        unknown(m);
    message_expect(m, 1, 0);
    message_require(m, gen_get(m->payload, GEN_R0_THREAD_SLOT) == thread->id,
                    "ends the thread, but its payload is not a copy of r0");
    if (thread->active != thread->dispatched)
        eu_stop(thread, "the thread ends while channels %#x wait at a branch target",
                thread->dispatched & ~thread->active);
    thread->status = EU_ENDED;
}

static void deliver(struct message *m, enum gen_sfid function)
{
    struct transfer transfer;

    if (function == GEN_SFID_CONSTANT)
        message_require(m, message_field(m, GEN_DESC_SURFACE) != GEN_SURFACE_LOCAL,
                        "asks the constant cache for local memory");
    if (transfer_decode(function, m->descriptor, &transfer))
        return transfer_run(m, &transfer);
    switch (function) {
    case GEN_SFID_DATA1:
        return data_port_1(m);
    case GEN_SFID_DATA0:
    case GEN_SFID_CONSTANT:
        return data_port_0(m, function == GEN_SFID_CONSTANT);
    case GEN_SFID_RENDER:
        if (sim_options()->device->has_data_port_1 || message_field(m, GEN_DATA_TYPE) != GEN_DATA0_FENCE)
            unknown(m);
        return fence(m);
    case GEN_SFID_SAMPLER:
        return sampler_message(m);
    case GEN_SFID_GATEWAY:
        return gateway(m);
    default:
        eu_stop(m->thread, "unknown message, to shared function %u", function);
    }
}

static uint32_t *registers_of(const struct message *m, const struct gen_operand *operand, unsigned count)
{
    message_require(m, operand->nr + count <= GEN_GRF_COUNT, "runs past the last register");
    return (uint32_t *)(m->thread->general + operand->nr * GEN_GRF_BYTES);
}

/* The copy joins the two parts, and lets the response overwrite them. */
static void gather_payload(struct message *m, const struct gen_inst *inst, uint32_t *copy)
{
    uint32_t extended =
        inst->ex_desc_in_a0 ? eu_address_dword(m->thread, inst->ex_desc_address) : inst->ex_desc;
    unsigned first = message_field(m, GEN_DESC_MESSAGE_LENGTH),
             has_header = message_field(m, GEN_DESC_HEADER);
    unsigned second = form_of(inst) == GEN_FORM_SPLIT_SEND ? gen_unpack(GEN_EX_DESC_LENGTH, extended) : 0;

    message_require(m, first, "has no payload");
    memcpy(copy, registers_of(m, &inst->src[0], first), first * GEN_GRF_BYTES);
    if (second)
        memcpy(copy + first * GEN_GRF_DWORDS, registers_of(m, &inst->src[1], second), second * GEN_GRF_BYTES);
    m->header = has_header ? copy : NULL;
    m->payload = has_header ? copy + GEN_GRF_DWORDS : copy;
    m->payload_registers = first + second - has_header;
}

const struct eu_step *message_send(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    _Alignas(64) uint32_t payload[2 * MAX_PART_REGISTERS * GEN_GRF_DWORDS];
    _Alignas(64) uint32_t discarded[MAX_RESPONSE_REGISTERS * GEN_GRF_DWORDS];
    struct eu_descriptors descriptors = eu_descriptors_of(thread, step->inst);
    struct message m = {
        .thread = thread,
        .descriptor = descriptors.desc,
        .lanes = eu_enabled(thread, &step->mask),
    };

    thread->inst = step->inst;
    if (thread->accesses)
        thread->accesses->lanes = m.lanes;
    gather_payload(&m, inst, payload);
    m.response_registers = message_field(&m, GEN_DESC_RESPONSE_LENGTH);
    m.response = inst->dst.file == GEN_GRF ? registers_of(&m, &inst->dst, m.response_registers) : discarded;

    /* With no channel enabled, nothing is sent. */
    if (!(inst->ex_desc & GEN_EX_DESC_EOT)) {
        if (m.lanes)
            deliver(&m, descriptors.ex_desc & GEN_EX_DESC_SFID);
        return step + 1;
    }
    if (!m.lanes && inst->pred)
        return step + 1;
    end_thread(&m, inst->ex_desc & GEN_EX_DESC_SFID);
    return NULL;
}

static const struct eu_step *check_local_offset(struct eu_thread *thread, const struct eu_step *step)
{
    bool is_local =
        gen_unpack(GEN_DESC_SURFACE, eu_descriptors_of(thread, step->inst).desc) == GEN_SURFACE_LOCAL;

    thread->inst = step->inst;
    if (is_local && eu_enabled(thread, &step->mask) &&
        gen_get(thread->state, GEN_SR0_LOCAL_OFFSET) != group_local_offset(thread->group))
        eu_stop(thread,
                "the message goes to another group's local memory, since sr0.1 lacks the offset from r0.0");
    return step + 1;
}

void message_add_checks(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    const struct gen_inst *gen = &inst->gen;
    bool is_scratch =
        (gen->ex_desc & GEN_EX_DESC_SFID) == GEN_SFID_DATA0 && gen_unpack(GEN_SCRATCH_MESSAGE, gen->desc);
    bool may_be_local =
        gen->desc_in_a0 || (gen_unpack(GEN_DESC_SURFACE, gen->desc) == GEN_SURFACE_LOCAL && !is_scratch);

    if (sim_options()->device->needs_local_offset && may_be_local)
        eu_add_step(kernel, inst, check_local_offset);
}
