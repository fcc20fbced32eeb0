/* Images: the sampler reads them, and the data port writes them. */
#include "backend/select/selector.h"
#include "hw/messages.h"

/* Only a header can switch channels off. Each kind is made once, at the start of the kernel. */
static struct mir_operand header_for(struct selector *s, unsigned channels)
{
    if (!s->sampler_headers[channels])
        s->sampler_headers[channels] = select_register(s).vreg;
    return mir_reg(s->function, s->sampler_headers[channels], GEN_UD);
}

void select_sampler_headers(struct selector *s)
{
    for (unsigned channels = 1; channels < IR_MAX_TUPLE; channels++) {
        if (!s->sampler_headers[channels])
            continue;

        struct mir_operand header = header_for(s, channels);
        s->in_bundle = false;
        select_copy_r0(s, header);
        header.byte = 4 * gen_field_dword(GEN_HEADER_CHANNELS_OFF);
        emit(s, GEN_MOV, header, mir_imm(GEN_UD, gen_pack(GEN_HEADER_CHANNELS_OFF, ~low_mask(channels))))
            ->merges = true;
    }
}

static void read_image(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    unsigned channels = message_take_tuple(s, message, inst);

    message->info.sfid = GEN_SFID_SAMPLER;
    message->info.desc |=
        gen_pack(GEN_SAMPLER_TYPE, inst->op == IR_SAMPLE ? GEN_SAMPLE_LZ : GEN_SAMPLE_LD_LZ) |
        gen_pack(GEN_SAMPLER_SIMD, select_lanes(s) == 16 ? GEN_SAMPLER_SIMD16 : GEN_SAMPLER_SIMD8);
    if (inst->op == IR_SAMPLE)
        message->info.desc |=
            gen_pack(GEN_SAMPLER_INDEX, select_sampler(s, !inst->sampler_is_literal, inst->sampler));
    if (channels < IR_MAX_TUPLE) {
        message->info.desc |= gen_pack(GEN_DESC_HEADER, 1);
        message->sources[message->source_count++] = header_for(s, channels);
    }
    ir_foreach_src (coordinate, inst)
        message_add(s, message, *coordinate);
    message_send(s, message);
}

static void write_image(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    message->info.sfid = GEN_SFID_DATA1;
    message->info.access = MIR_WRITES;
    message->info.space = MIR_SPACE_IMAGES;
    message->info.first_payload = inst->src_count - IR_MAX_TUPLE;
    message->info.desc |=
        gen_pack(GEN_DATA_TYPE, GEN_DATA1_TYPED_WRITE) | gen_pack(GEN_TYPED_SLOTS, GEN_TYPED_LOW_SLOTS);
    ir_foreach_src (source, inst)
        message_add(s, message, *source);
    message_send_in_eights(s, message);
}

void select_image(struct selector *s, const struct ir_inst *inst)
{
    struct message message = {
        .info = {.desc = select_surface(s, CRULLER_SURFACE_ARG, inst->image), .first_payload = 1},
        .per_lane = true,
    };

    if (inst->op == IR_IMAGE_WRITE)
        write_image(s, inst, &message);
    else
        read_image(s, inst, &message);
}
