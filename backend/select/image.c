/* Images: the sampler reads them, and the data port writes them. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "hw/state.h"

/* On Gen8 only a header can switch channels off. Later the length of the response does that too, but Gen9
 * needs a header all the same. */
static bool needs_header(const struct gen_device *device, unsigned channels)
{
    return device->needs_sampler_header || (channels < IR_MAX_TUPLE && !device->has_sample_lz);
}

/* Each kind is made once, at the start of the kernel. */
static struct mir_operand header_for(struct selector *s, unsigned channels)
{
    uint32_t *header = &s->sampler_headers[channels - 1];

    if (!*header)
        *header = select_register(s).vreg;
    return mir_reg(s->function, *header, GEN_UD);
}

static struct mir_operand dword_of(struct mir_operand header, unsigned dword)
{
    header.byte = 4 * dword;
    return header;
}

/* r0 has the size of scratch below the pointer, which Gen11 would take for the choice of another heap. */
static struct mir_inst *copy_sampler_pointer(struct selector *s, struct mir_operand dst)
{
    return emit(s, GEN_AND, dst, select_r0(s, GEN_R0_SAMPLERS),
                mir_imm(GEN_UD, gen_field_mask(GEN_R0_SAMPLER_POINTER)));
}

static uint32_t leave_on(unsigned channels)
{
    return gen_pack(GEN_HEADER_CHANNELS_OFF, ~low_mask(channels));
}

/* A descriptor can name only the first samplers of a table, so for the others the header has a later one. */
static void make_header(struct selector *s, struct mir_operand header, uint32_t channel_bits,
                        unsigned first_sampler)
{
    struct mir_operand table = dword_of(header, GEN_R0_SAMPLERS);

    select_copy_r0(s, header);
    emit(s, GEN_MOV, dword_of(header, gen_field_dword(GEN_HEADER_CHANNELS_OFF)),
         mir_imm(GEN_UD, channel_bits))
        ->merges = true;
    if (first_sampler) {
        struct mir_operand start = select_temp(s, GEN_UD, false);

        copy_sampler_pointer(s, start);
        emit(s, GEN_ADD, table, start, mir_imm(GEN_UD, first_sampler * GEN_SAMPLER_DWORDS * sizeof(uint32_t)))
            ->merges = true;
    } else if (s->function->device->has_bindless_samplers) {
        copy_sampler_pointer(s, table)->merges = true;
    }
}

static struct mir_operand sampler_header(struct selector *s, unsigned channels, unsigned gathered_channel,
                                         unsigned first_sampler)
{
    if (!gathered_channel && !first_sampler)
        return header_for(s, channels);

    struct mir_operand header = select_register(s);
    make_header(s, header, leave_on(channels) | gen_pack(GEN_HEADER_GATHERED_CHANNEL, gathered_channel),
                first_sampler);
    return header;
}

void select_sampler_headers(struct selector *s)
{
    for (unsigned channels = 1; channels <= IR_MAX_TUPLE; channels++) {
        if (!s->sampler_headers[channels - 1])
            continue;

        s->in_bundle = false;
        make_header(s, header_for(s, channels), leave_on(channels), 0);
    }
}

static enum gen_sampler_type sampler_type(const struct gen_device *device, const struct ir_inst *inst)
{
    if (inst->op == IR_GATHER)
        return GEN_SAMPLE_GATHER4;
    if (device->has_sample_lz)
        return inst->op == IR_SAMPLE ? GEN_SAMPLE_LZ : GEN_SAMPLE_LD_LZ;
    return inst->op == IR_SAMPLE ? GEN_SAMPLE_L : GEN_SAMPLE_LD;
}

static void add_coordinates(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    bool has_level = !s->function->device->has_sample_lz && inst->op != IR_GATHER;
    unsigned place_of_level = inst->op == IR_SAMPLE ? 0 : 1;

    for (unsigned i = 0; i < ir_operand_count(inst); i++) {
        if (has_level && i == place_of_level)
            message->sources[message->source_count++] = mir_imm(GEN_UD, 0);
        message_add(s, message, inst->src[i]);
    }
}

/* A guard is left out: no driver predicates these messages, and coordinates out of bounds are harmless. */
static void read_image(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    unsigned channels = message_take_tuple(s, message, inst);

    /* No driver leaves channels out on Gen7, which would not close up the others. */
    if (inst->op == IR_GATHER || s->function->device->has_gen7_layouts)
        channels = message->result_count = IR_MAX_TUPLE;
    if (channels == 1 && select_lanes(s) == 8 && s->function->device->needs_long_samples)
        channels = message->result_count = 2;
    message->info.sfid = GEN_SFID_SAMPLER;
    message->info.desc |=
        gen_pack(GEN_SAMPLER_TYPE, sampler_type(s->function->device, inst)) |
        gen_pack(GEN_SAMPLER_SIMD, select_lanes(s) == 16 ? GEN_SAMPLER_SIMD16 : GEN_SAMPLER_SIMD8);

    bool has_sampler = inst->op == IR_SAMPLE || inst->op == IR_GATHER;
    unsigned sampler = has_sampler ? select_sampler(s, !inst->sampler_is_literal, inst->sampler) : 0;
    unsigned first_sampler = sampler - sampler % GEN_SAMPLERS_PER_TABLE;
    message->info.desc |= gen_pack(GEN_SAMPLER_INDEX, sampler - first_sampler);
    /* Mesa sends every gather with a header. */
    if (inst->op == IR_GATHER || first_sampler || needs_header(s->function->device, channels)) {
        message->info.desc |= gen_pack(GEN_DESC_HEADER, 1);
        message->sources[message->source_count++] =
            sampler_header(s, channels, inst->op == IR_GATHER ? inst->channel : 0, first_sampler);
    }
    add_coordinates(s, inst, message);
    if (inst->flags & IR_INVARIANT) {
        message_send(s, message);
        return;
    }

    /* A later write goes another way, and could overtake it. */
    message->copies_later = false;
    message->info.access = MIR_READS;
    message->info.space = MIR_SPACE_IMAGES;
    message_await(s, message_send(s, message));
}

static void add_typed_header(struct selector *s, struct message *message)
{
    if (!s->function->device->needs_data_headers)
        return;

    struct mir_operand header = select_register(s), lanes = header;
    emit_for_thread(emit(s, GEN_MOV, header, mir_imm(GEN_UD, 0)), 8);
    lanes.byte = 4 * gen_field_dword(GEN_HEADER_LANE_MASK);
    emit(s, GEN_MOV, lanes, mir_imm(GEN_UD, gen_field_mask(GEN_HEADER_LANE_MASK)))->merges = true;
    message->info.desc |= gen_pack(GEN_DESC_HEADER, 1);
    message->sources[message->source_count++] = header;
}

static void write_image(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    message->info.sfid = GEN_SFID_DATA1;
    message->info.access = MIR_WRITES;
    message->info.space = MIR_SPACE_IMAGES;
    add_typed_header(s, message);
    message->info.first_payload = message->source_count + inst->src_count - IR_MAX_TUPLE;
    message->info.desc |=
        gen_pack(GEN_DATA_TYPE, GEN_DATA1_TYPED_WRITE) | gen_pack(GEN_TYPED_SLOTS, GEN_TYPED_LOW_SLOTS);
    ir_foreach_src (source, inst)
        message_add_in_place(s, message, *source);
    message_send_in_eights(s, message);
}

static unsigned surface_of(struct selector *s, const struct ir_inst *inst)
{
    if (inst->op == IR_WIDE_WRITE)
        return select_surface(s, CRULLER_SURFACE_ARG_WIDE, inst->image, true);
    return select_surface(s, CRULLER_SURFACE_ARG, inst->image, ir_has(inst, IR_EFFECT));
}

void select_image(struct selector *s, const struct ir_inst *inst)
{
    struct message message = {
        .info = {.desc = surface_of(s, inst), .first_payload = 1},
        .per_lane = true,
    };

    if (ir_has(inst, IR_EFFECT))
        write_image(s, inst, &message);
    else
        read_image(s, inst, &message);
}
