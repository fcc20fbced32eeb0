/* The rules about the registers of a message. What the message means is the shared function's affair. */
#include "hw/isa/rules.h"
#include "hw/isa/spelling.h"
#include "hw/messages.h"

enum {
    FIRST_EOT_REGISTER = 112,
    MAX_RESPONSE_LENGTH = 16,
    EX_DESC_ADDRESSES = 8,
    EX_DESC_RESERVED = 0xfc10,
};

/* Consecutive general registers. */
struct block {
    unsigned first, length;
};

static bool overlap(struct block a, struct block b)
{
    return a.length && b.length && a.first < b.first + b.length && b.first < a.first + a.length;
}

static bool fits(struct block block)
{
    return block.first + MAX(block.length, 1) <= GEN_GRF_COUNT;
}

static bool is_whole_register(const struct gen_operand *operand)
{
    return (operand->file == GEN_GRF || is_null(operand)) && !operand->indirect && !operand->byte &&
           !has_modifier(operand) && !is_packed_immediate(operand->type);
}

static const char *operand_rules(const struct gen_inst *inst)
{
    bool split = form_of(inst) == GEN_FORM_SPLIT_SEND;

    REQUIRE(is_whole_register(&inst->dst) && is_whole_register(&inst->src[0]) &&
                (!split || is_whole_register(&inst->src[1])),
            "the operands of a send are whole, direct general registers");
    REQUIRE(inst->src[0].file == GEN_GRF, "a message needs a payload");
    REQUIRE(split || !(gen_unpack(GEN_EX_DESC_LENGTH, inst->ex_desc) || inst->ex_desc_in_a0),
            "only a split send has a second payload or an extended descriptor in a register");
    REQUIRE(!(inst->desc >> 31) && !(inst->desc_in_a0 && inst->desc) && !(inst->ex_desc & EX_DESC_RESERVED) &&
                inst->ex_desc_address < EX_DESC_ADDRESSES,
            "a descriptor has bits with no encoding");
    return NULL;
}

static bool has_gen7_spelling(const struct gen_device *device, const struct gen_inst *inst)
{
    uint32_t ex_desc = inst->ex_desc, desc = inst->desc;

    return gen7_spell_message(device, &ex_desc, &desc);
}

const char *gen_send_rules(const struct gen_device *device, const struct gen_inst *inst)
{
    /* A length that comes from a0 is not known here, and counts as zero. */
    struct block payload = {inst->src[0].nr, gen_unpack(GEN_DESC_MESSAGE_LENGTH, inst->desc)};
    struct block second = {inst->src[1].nr, gen_unpack(GEN_EX_DESC_LENGTH, inst->ex_desc)};
    struct block response = {inst->dst.nr, gen_unpack(GEN_DESC_RESPONSE_LENGTH, inst->desc)};

    REQUIRE_RULES(operand_rules(inst));
    REQUIRE(device->has_split_send || (form_of(inst) == GEN_FORM_SEND && inst->ex_desc <= UINT16_MAX),
            "this chip has no split send, and no upper half of the extended descriptor");
    REQUIRE(!has_gen7_encoding(device) || has_gen7_spelling(device, inst), "this chip has no such message");
    REQUIRE(payload.length || inst->desc_in_a0, "a message needs a payload");
    REQUIRE(!second.length || inst->src[1].file == GEN_GRF,
            "the second payload has a length but no register");
    REQUIRE(response.length <= MAX_RESPONSE_LENGTH, "a response has at most 16 registers");
    REQUIRE(fits(payload) && fits(second) && fits(response),
            "a payload or response runs past the last register");
    REQUIRE(!overlap(payload, second), "the two payloads cannot overlap");
    if (inst->dst.file == GEN_GRF && (overlap(response, payload) || overlap(response, second))) {
        REQUIRE(device->has_send_overlap, "on this chip a response cannot overlap its payload");
        REQUIRE(response.first + response.length < GEN_GRF_COUNT,
                "a response that overlaps its payload cannot include r127");
    }
    if (inst->ex_desc & GEN_EX_DESC_EOT) {
        REQUIRE(payload.first >= FIRST_EOT_REGISTER && (!second.length || second.first >= FIRST_EOT_REGISTER),
                "the end of a thread must be sent from r112 to r127");
        REQUIRE(!response.length, "the end of a thread has no response");
    }
    return NULL;
}
