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

void message_guard(struct selector *s, struct message *message, const struct ir_inst *access)
{
    if (access->flags & IR_GUARDED)
        message->guard = select_condition(s, access->src[access->src_count - 1], message->per_lane);
}

void message_add(struct selector *s, struct message *message, const struct ir_inst *value)
{
    struct mir_operand operand = select_value_or_imm(s, value, UNSIGNED);

    if (!message->per_lane && value->uses == 1)
        widen_if_nearby(s, value, operand);
    message->sources[message->source_count++] = operand;
}

/* Selects `value` here and now, and takes back its last instruction, to be aimed at the payload. */
static void add_maker(struct selector *s, struct message *message, const struct ir_inst *value)
{
    struct mir_operand unused = select_temp(s, GEN_D, true);

    select_alu(s, value, unused);

    struct mir_inst *last = s->before ? s->before->prev : s->block->last;
    mir_remove(s->block, last);
    s->in_bundle = last->continues;
    message->makers[message->source_count] = last;
    message->sources[message->source_count++] = (struct mir_operand){.type = GEN_UD};
}

/* A payload for eight lanes of sixteen cannot share a register with a value, but can be computed into. */
void message_add_in_place(struct selector *s, struct message *message, const struct ir_inst *value)
{
    if (select_lanes(s) > 8 && value->divergent && value->uses == 1 && value->block == s->block->ir &&
        ir_has(value, IR_PURE) && !ir_has(value, IR_SLOW))
        add_maker(s, message, value);
    else
        message_add(s, message, value);
}

/* An address that is a shared base plus a scalar need not wait in a register of its own. */
static bool is_worth_recomputing(const struct selector *s, const struct ir_inst *address)
{
    if (address->op != IR_ADD || address->type != IR_B32)
        return false;

    const struct ir_inst *base = address->src[0], *scalar = address->src[1];
    if (scalar->divergent)
        SWAP(base, scalar);
    if (!base->divergent || scalar->divergent || base->uses <= 1)
        return false;
    /* After a loop, a scalar from within it no longer is what it was when each lane left. */
    if (!ir_loop_contains(scalar->block->loop, s->block->ir))
        return false;
    return address->uses > 1 || address->block != s->block->ir;
}

void message_add_address(struct selector *s, struct message *message, const struct ir_inst *address)
{
    if (is_worth_recomputing(s, address) && select_saves(s, 4 * s->function->width))
        add_maker(s, message, address);
    else
        message_add(s, message, address);
}

/* Makes the extracts of `tuple` the results. Returns how many dwords are needed. */
unsigned message_take_tuple(struct selector *s, struct message *message, const struct ir_inst *tuple)
{
    for (const struct ir_inst *part = s->values[tuple->id].extract; part;
         part = s->values[part->id].extract) {
        message->results[part->index] = select_result(s, part, UNSIGNED);
        message->result_count = MAX(message->result_count, part->index + 1U);
        message->copies_later |= s->values[part->id].feeds_phi && !s->options.saves_registers;
        /* A move to a scalar would wait for the answer at once. */
        if (!part->divergent && !select_saves(s, GEN_GRF_BYTES))
            mir_vreg(s->function, message->results[part->index].vreg)->bytes = GEN_GRF_BYTES;
        widen_if_nearby(s, part, message->results[part->index]);
    }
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

    /* A block is the thread's, whatever its size. */
    if (!message->per_lane && message->lanes && operand.file == MIR_VREG)
        shape.bytes = MAX(shape.bytes, mir_vreg(s->function, operand.vreg)->bytes);
    if (stands_alone && operand.file == MIR_VREG && !operand.byte &&
        mir_same_shape(mir_vreg(s->function, operand.vreg), &shape))
        return operand;
    return mir_reg(s->function, mir_add_vreg(s->function, shape), operand.type);
}

static void make_part(struct selector *s, const struct message *message, const struct mir_inst *maker,
                      struct mir_operand part)
{
    struct mir_inst *inst =
        select_emit(s, maker->op, retype(part, maker->dst->type), maker->src_count, maker->src);

    for (unsigned i = 0; i < inst->src_count; i++)
        inst->src[i] = from_lane(inst->src[i], message->first_lane);
    inst->saturate = maker->saturate;
    inst->cond = maker->cond;
    inst->math = maker->math;
    inst->predicate = maker->predicate;
    inst->inverse = maker->inverse;
    restrict_lanes(message, inst);
}

static bool repeats_first_payload(const struct message *message, unsigned first, unsigned index)
{
    for (unsigned i = 0; i < first && index >= first; i++)
        if (message->sources[i].file == MIR_VREG && message->sources[i].vreg == message->sources[index].vreg)
            return true;
    return false;
}

static void gather_sources(struct selector *s, const struct message *message, struct mir_inst *send)
{
    unsigned first = send->message.first_payload;

    for (unsigned i = 0; i < message->source_count; i++) {
        struct mir_operand source = message->sources[i];
        bool is_header = !i && gen_unpack(GEN_DESC_HEADER, message->info.desc);
        bool stands_alone = (i < first ? first : message->source_count - first) == 1;

        if (is_header && !stands_alone) {
            send->src[i] =
                *select_append(s, mir_copy_header(s->function, source, message->per_lane), false)->dst;
            continue;
        }
        /* The two payloads must not overlap. A move that changes the type is not taken for a copy. */
        bool repeats = repeats_first_payload(message, first, i);
        send->src[i] = is_header ? source : place_of(s, message, source, stands_alone && !repeats);

        struct mir_operand part = send->src[i];
        if (repeats)
            part.type = gen_type_size(part.type) == 8 ? GEN_Q : GEN_D;
        if (message->makers[i])
            make_part(s, message, message->makers[i], send->src[i]);
        else if (send->src[i].vreg != source.vreg)
            restrict_lanes(message, emit(s, GEN_MOV, part, from_lane(source, message->first_lane)));
    }
}

/* No driver sends fewer than eight lanes to a data port on Gen7, so a predicate turns the others off. */
static void pad_to_eight_lanes(struct selector *s, struct mir_inst *send, unsigned lanes)
{
    struct mir_operand wanted = select_mask(s);

    emit(s, GEN_MOV, wanted, mir_imm(wanted.type, low_mask(lanes)));
    if (send->predicate) {
        struct mir_operand guard = mir_reg(s->function, send->predicate, wanted.type), both = select_mask(s);

        if (send->inverse) {
            struct mir_operand inverted = select_mask(s);

            emit(s, GEN_NOT, retype(inverted, GEN_UD), retype(guard, GEN_UD));
            guard = inverted;
        }
        emit(s, GEN_AND, both, wanted, guard);
        wanted = both;
    }
    send->predicate = wanted.vreg;
    send->inverse = false;
}

struct mir_inst *message_send(struct selector *s, const struct message *message)
{
    struct mir_inst *send = mir_new_inst(s->function, GEN_SEND, message->result_count, message->source_count);

    send->message = message->info;
    if (!s->function->device->has_split_send)
        send->message.first_payload = message->source_count;
    send->predicate = message->guard.mask;
    send->inverse = message->guard.inverse;
    gather_sources(s, message, send);

    bool is_padded = s->function->device->has_few_known_forms && !message->per_lane && message->lanes < 8;
    if (is_padded)
        pad_to_eight_lanes(s, send, MAX(message->lanes, 1));
    restrict_lanes(message, select_append(s, send, message->per_lane));
    if (is_padded)
        send->lanes = 8;
    if (message->copies_later && message->result_count > 1 && !message->lanes)
        s->in_bundle = false;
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
