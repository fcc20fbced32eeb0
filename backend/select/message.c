/* The registers of a payload, and those of an answer, must be neighbours. Each is a register of its own with
 * a copy in or out, and the allocator removes the copy where the value can live in that place. */
#include "backend/select/selector.h"
#include "hw/messages.h"

/* A scalar that is made just for this message can be made in a register of its own. */
static void widen_if_nearby(struct selector *s, const struct ir_inst *value, struct mir_operand operand)
{
    if (!value->divergent && !select_is_view(value) && value->op != IR_PHI && value->block == s->block->ir &&
        !s->values[value->id].is_used_elsewhere)
        mir_vreg(s->function, operand.vreg)->bytes = GEN_GRF_BYTES;
}

void message_add(struct selector *s, struct message *message, const struct ir_inst *value)
{
    struct mir_operand operand = select_value_or_imm(s, value, UNSIGNED);

    if (!message->per_lane && value->uses == 1)
        widen_if_nearby(s, value, operand);
    message->sources[message->source_count++] = operand;
}

/* Makes the extracts of `tuple` the results. Returns how many words are needed. */
unsigned message_take_tuple(struct selector *s, struct message *message, const struct ir_inst *tuple)
{
    for (const struct ir_inst *part = s->values[tuple->id].extract; part;
         part = s->values[part->id].extract) {
        message->results[part->index] = select_result(s, part, UNSIGNED);
        message->result_count = MAX(message->result_count, part->index + 1U);
    }
    if (message->result_count == 1)
        widen_if_nearby(s, s->values[tuple->id].extract, message->results[0]);
    return message->result_count;
}

static struct mir_vreg part_shape(const struct selector *s, const struct message *message, enum gen_type type)
{
    unsigned size = gen_type_size(type), lanes = message->lanes ? message->lanes : select_lanes(s);

    /* A message for one lane is one for eight, with seven of them off. */
    if (!message->per_lane)
        return (struct mir_vreg){.bytes = 8 * size, .is_part = true};
    return (struct mir_vreg){.bytes = lanes * size, .lane_bytes = size, .is_part = true};
}

static void restrict_lanes(const struct message *message, struct mir_inst *inst)
{
    if (message->lanes && (message->per_lane || inst->op == GEN_SEND)) {
        inst->lanes = message->lanes;
        inst->first_lane = message->first_lane;
    }
}

/* The register that the message uses for `operand`. */
static struct mir_operand place_of(struct selector *s, const struct message *message,
                                   struct mir_operand operand, bool stands_alone)
{
    struct mir_vreg shape = part_shape(s, message, operand.type);

    if (stands_alone && operand.file == MIR_VREG && !operand.byte &&
        mir_same_shape(mir_vreg(s->function, operand.vreg), &shape))
        return operand;
    return mir_reg(s->function, mir_add_vreg(s->function, shape), operand.type);
}

static void gather_sources(struct selector *s, const struct message *message, struct mir_inst *send)
{
    unsigned first = message->info.first_payload;

    for (unsigned i = 0; i < message->source_count; i++) {
        struct mir_operand source = message->sources[i];
        bool is_header = !i && gen_unpack(GEN_DESC_HEADER, message->info.desc);
        bool stands_alone = (i < first ? first : message->source_count - first) == 1;

        /* The two payloads of a message must not overlap. */
        if (i && source.vreg == send->src[0].vreg)
            stands_alone = false;
        send->src[i] = is_header ? source : place_of(s, message, source, stands_alone);
        if (send->src[i].vreg != source.vreg)
            restrict_lanes(message, emit(s, GEN_MOV, send->src[i], from_lane(source, message->first_lane)));
    }
}

struct mir_inst *message_send(struct selector *s, const struct message *message)
{
    struct mir_inst *send = mir_new_inst(s->function, GEN_SEND, message->result_count, message->source_count);

    send->message = message->info;
    gather_sources(s, message, send);
    restrict_lanes(message, select_append(s, send, message->per_lane));

    for (unsigned i = 0; i < message->result_count; i++) {
        struct mir_operand result = message->results[i];

        send->dst[i] = place_of(s, message, result, message->result_count == 1);
        if (result.file && send->dst[i].vreg != result.vreg) {
            struct mir_inst *copy = emit(s, GEN_MOV, from_lane(result, message->first_lane), send->dst[i]);

            restrict_lanes(message, copy);
            copy->merges = message->first_lane;
        }
    }
    return send;
}

/* Reading the answer is what waits. */
void message_await(struct selector *s, const struct mir_inst *send)
{
    struct mir_operand answer = retype(send->dst[0], GEN_UD);

    answer.stride = 1;
    emit_for_thread(emit(s, GEN_MOV, (struct mir_operand){.type = GEN_UD}, answer), 8)->both_halves =
        send->both_halves;
}

/* For the messages that have no form for sixteen lanes. */
void message_send_in_eights(struct selector *s, struct message *message)
{
    message->lanes = 8;
    for (message->first_lane = 0; message->first_lane < select_lanes(s); message->first_lane += 8)
        message_send(s, message);
}
