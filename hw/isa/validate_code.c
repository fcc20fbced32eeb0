/* The rules about several instructions, which only the compiler is held to.
 *
 * One pass decodes the code, and checks each instruction against the one before. The other rules are about
 * paths: an instruction incurs a debt, another settles it, and a third must not be reached while it is owed.
 * So the pass notes those three sets for each instruction, and what may be owed is then carried along the
 * branches to a fixed point. A return leads to every call's successor. */
#include <stdlib.h>

#include "hw/isa/rules.h"
#include "hw/messages.h"

enum { HALF_FLAG_BITS = 16 };

enum debt {
    UNREAD_FLAGS = 0xf, /* A bit for each half of a flag register. */
    UNFENCED_ACCESS = 1 << 4,
    UNSET_ADDRESSES = 1 << 5,
};

/* There is one for each 8 bytes of code, and distances count these. */
struct place {
    uint8_t length; /* Zero within an instruction. */
    uint8_t incurs, settles, forbids, owed;
    bool switches_thread, calls, returns, falls_through;
    int32_t jip, uip;
};

struct walk {
    const struct gen_device *device;
    struct place *places;
    size_t count;
    uint8_t owed_at_return;
    bool must_repeat;
};

static unsigned halves_named(const struct gen_inst *inst, const struct gen_operand *operand)
{
    if (!is_arf(operand, GEN_ARF_FLAG))
        return 0;

    unsigned first = (operand->nr & 1) * 2 + operand->byte / sizeof(uint16_t);
    unsigned count = element_size(operand) * inst->exec_size > sizeof(uint16_t) ? 2 : 1;
    return low_mask(count) << first & UNREAD_FLAGS;
}

static unsigned halves_of_channels(const struct gen_inst *inst)
{
    unsigned first = inst->flag + inst->first_channel / HALF_FLAG_BITS;
    unsigned count = inst->exec_size > HALF_FLAG_BITS ? 2 : 1;

    return low_mask(count) << first & UNREAD_FLAGS;
}

static bool goes_to(const struct gen_inst *inst, enum gen_sfid function)
{
    return is_send(inst) && (inst->ex_desc & GEN_EX_DESC_SFID) == function;
}

static void note_message(struct place *place, const struct gen_inst *inst)
{
    bool is_fence = goes_to(inst, GEN_SFID_DATA0) && gen_unpack(GEN_DATA_TYPE, inst->desc) == GEN_DATA0_FENCE;

    if (gen_unpack(GEN_DESC_SURFACE, inst->desc) == GEN_SURFACE_LOCAL)
        return;
    if (is_fence && gen_unpack(GEN_FENCE_COMMIT, inst->desc))
        place->settles |= UNFENCED_ACCESS;
    else if (goes_to(inst, GEN_SFID_DATA0) || goes_to(inst, GEN_SFID_DATA1))
        place->incurs |= UNFENCED_ACCESS;
}

static struct place summarise(const struct gen_device *device, const struct gen_inst *inst, size_t size)
{
    struct place place = {
        .length = size / GEN_COMPACT_BYTES,
        .incurs = halves_named(inst, &inst->dst) | (writes_flag(inst) ? halves_of_channels(inst) : 0),
        .settles = halves_named(inst, &inst->src[0]) | (inst->pred ? halves_of_channels(inst) : 0),
        .switches_thread = inst->thread_control == GEN_THREAD_SWITCH && !is_send(inst) && !is_branch(inst),
        .calls = is_call(inst),
        .returns = inst->op == GEN_RET,
        .falls_through = falls_through(inst),
        .jip = inst->jip / GEN_COMPACT_BYTES,
        .uip = inst->uip / GEN_COMPACT_BYTES,
    };

    if (is_send(inst))
        note_message(&place, inst);
    if (is_arf(&inst->dst, GEN_ARF_ADDRESS) && inst->no_mask && !inst->pred &&
        inst->exec_size == ADDRESS_REGISTERS)
        place.settles |= UNSET_ADDRESSES;
    if (inst->src[0].vstride == GEN_VXH)
        place.forbids |= UNSET_ADDRESSES;
    if (ends_thread(inst))
        place.forbids |=
            (device->needs_flags_read ? UNREAD_FLAGS : 0) | (device->needs_final_fence ? UNFENCED_ACCESS : 0);
    return place;
}

static const char *neighbour_rules(const struct gen_device *device, const struct gen_inst *previous,
                                   const struct gen_inst *inst)
{
    REQUIRE(!device->needs_barrier_reset || !goes_to(inst, GEN_SFID_GATEWAY) ||
                is_arf(&previous->dst, GEN_ARF_NOTIFY),
            "on this chip n0 must be cleared just before a barrier");
    return gen_validate_pair(device, previous, inst);
}

static const char *read_code(struct walk *w, const uint8_t *code, size_t *at)
{
    struct gen_inst insts[2] = {{.op = GEN_NOP}}, *previous = &insts[0], *inst = &insts[1];

    for (*at = 0; *at < w->count; *at += w->places[*at].length) {
        size_t size =
            gen_decode(w->device, code + *at * GEN_COMPACT_BYTES, (w->count - *at) * GEN_COMPACT_BYTES, inst);

        REQUIRE(size, "the bytes are not an instruction");
        REQUIRE_RULES(neighbour_rules(w->device, previous, inst));
        w->places[*at] = summarise(w->device, inst, size);
        SWAP(previous, inst);
    }
    return NULL;
}

static bool switches_thread_at(const struct walk *w, size_t at)
{
    return at < w->count && w->places[at].switches_thread;
}

static const char *path_rules(const struct walk *w, size_t at)
{
    const struct place *place = &w->places[at];
    unsigned broken = place->owed & place->forbids;

    REQUIRE(!(broken & UNREAD_FLAGS), "a flag that was written must be read before the thread ends");
    REQUIRE(!(broken & UNFENCED_ACCESS),
            "on this chip a fence must commit all accesses before the thread ends");
    REQUIRE(!(broken & UNSET_ADDRESSES), "the address registers of idle channels must be set too");
    if (place->calls && w->device->needs_call_switch)
        REQUIRE(switches_thread_at(w, at + place->length) && switches_thread_at(w, at + place->jip),
                "on this chip the thread must switch after a call, and at its target");
    return NULL;
}

static void carry(struct walk *w, size_t from, int32_t distance, unsigned owed)
{
    size_t to = from + distance;

    if (!distance || to >= w->count)
        return;
    w->must_repeat |= distance < 0 && owed & ~w->places[to].owed;
    w->places[to].owed |= owed;
}

static void follow(struct walk *w, size_t at)
{
    const struct place *place = &w->places[at];
    unsigned owed = (place->owed & ~place->settles) | place->incurs;

    carry(w, at, place->jip, owed);
    carry(w, at, place->uip, owed);
    if (place->returns) {
        w->must_repeat |= owed & ~w->owed_at_return;
        w->owed_at_return |= owed;
    }
    if (place->falls_through)
        carry(w, at, place->length, owed | (place->calls ? w->owed_at_return : 0));
}

static const char *check_paths(struct walk *w, size_t *at)
{
    w->places[0].owed = UNSET_ADDRESSES;
    do {
        w->must_repeat = false;
        for (*at = 0; *at < w->count; *at += w->places[*at].length) {
            REQUIRE_RULES(path_rules(w, *at));
            follow(w, *at);
        }
    } while (w->must_repeat);
    return NULL;
}

const char *gen_validate_code(const struct gen_device *device, const uint8_t *code, size_t size,
                              size_t *offset)
{
    struct walk w = {.device = device, .count = size / GEN_COMPACT_BYTES};
    size_t at = 0;

    w.places = calloc(w.count + 1, sizeof(*w.places));

    const char *rule =
        w.places ? read_code(&w, code, &at) ?: check_paths(&w, &at) : "there is no memory to check the code";
    free(w.places);
    *offset = at * GEN_COMPACT_BYTES;
    return rule;
}
