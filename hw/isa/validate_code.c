/* The rules about paths through a kernel, which only the compiler is held to.
 *
 * Each has one form: an instruction incurs a debt, another settles it, and a third must not be reached while
 * it is owed. An instruction's summary has those three sets, and what may be owed is carried along the
 * branches to a fixed point. A return leads to every call's successor. The compiler makes the summaries as it
 * emits, which costs a fifth of decoding its code again. */
#include <stdlib.h>

#include "hw/isa/rules.h"
#include "hw/messages.h"

enum { HALF_FLAG_BITS = 16 };

enum debt {
    UNREAD_FLAGS = 0xf, /* A bit for each half of a flag register. */
    UNFENCED_ACCESS = 1 << 4,
    UNSET_ADDRESSES = 1 << 5,
    UNCLEARED_NOTIFICATIONS = 1 << 6,
};

struct walk {
    const struct gen_device *device;
    struct gen_summary *summaries;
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

static void note_message(struct gen_summary *summary, const struct gen_inst *inst)
{
    bool is_fence = goes_to(inst, GEN_SFID_DATA0) && gen_unpack(GEN_DATA_TYPE, inst->desc) == GEN_DATA0_FENCE;

    if (gen_unpack(GEN_DESC_SURFACE, inst->desc) == GEN_SURFACE_LOCAL)
        return;
    if (is_fence && gen_unpack(GEN_FENCE_COMMIT, inst->desc))
        summary->settles |= UNFENCED_ACCESS;
    else if (goes_to(inst, GEN_SFID_DATA0) || goes_to(inst, GEN_SFID_DATA1))
        summary->incurs |= UNFENCED_ACCESS;
}

struct gen_summary gen_summarise(const struct gen_device *device, const struct gen_inst *inst, size_t size)
{
    struct gen_summary summary = {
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
        note_message(&summary, inst);
    if (is_arf(&inst->dst, GEN_ARF_ADDRESS) && inst->no_mask && !inst->pred &&
        inst->exec_size == device->address_registers)
        summary.settles |= UNSET_ADDRESSES;
    if (inst->src[0].vstride == GEN_VXH)
        summary.forbids |= UNSET_ADDRESSES;
    if (is_arf(&inst->dst, GEN_ARF_NOTIFY))
        summary.settles |= UNCLEARED_NOTIFICATIONS;
    if (goes_to(inst, GEN_SFID_GATEWAY) && device->needs_barrier_reset) {
        summary.forbids |= UNCLEARED_NOTIFICATIONS;
        summary.incurs |= UNCLEARED_NOTIFICATIONS;
    }
    if (ends_thread(inst))
        summary.forbids |=
            (device->needs_flags_read ? UNREAD_FLAGS : 0) | (device->needs_final_fence ? UNFENCED_ACCESS : 0);
    return summary;
}

static bool switches_thread_at(const struct walk *w, size_t at)
{
    return at < w->count && w->summaries[at].switches_thread;
}

static const char *path_rules(const struct walk *w, size_t at)
{
    const struct gen_summary *summary = &w->summaries[at];
    unsigned broken = summary->owed & summary->forbids;

    REQUIRE(!(broken & UNREAD_FLAGS), "a flag that was written must be read before the thread ends");
    REQUIRE(!(broken & UNFENCED_ACCESS),
            "on this chip a fence must commit all accesses before the thread ends");
    REQUIRE(!(broken & UNSET_ADDRESSES), "the address registers of idle channels must be set too");
    REQUIRE(!(broken & UNCLEARED_NOTIFICATIONS), "on this chip n0 must be cleared before each barrier");
    if (summary->calls && w->device->needs_call_switch)
        REQUIRE(switches_thread_at(w, at + summary->length) && switches_thread_at(w, at + summary->jip),
                "on this chip the thread must switch after a call, and at its target");
    return NULL;
}

static void carry(struct walk *w, size_t from, int32_t distance, unsigned owed)
{
    size_t to = from + distance;

    if (!distance || to >= w->count)
        return;
    w->must_repeat |= distance < 0 && owed & ~w->summaries[to].owed;
    w->summaries[to].owed |= owed;
}

static void follow(struct walk *w, size_t at)
{
    const struct gen_summary *summary = &w->summaries[at];
    unsigned owed = (summary->owed & ~summary->settles) | summary->incurs;

    carry(w, at, summary->jip, owed);
    carry(w, at, summary->uip, owed);
    if (summary->returns) {
        w->must_repeat |= owed & ~w->owed_at_return;
        w->owed_at_return |= owed;
    }
    if (summary->falls_through)
        carry(w, at, summary->length, owed | (summary->calls ? w->owed_at_return : 0));
}

const char *gen_validate_paths(const struct gen_device *device, struct gen_summary *summaries, size_t size,
                               size_t *offset)
{
    struct walk w = {device, summaries, size / GEN_COMPACT_BYTES, .must_repeat = size};

    if (size)
        summaries->owed = UNSET_ADDRESSES | UNCLEARED_NOTIFICATIONS;
    while (w.must_repeat) {
        w.must_repeat = false;
        for (size_t at = 0; at < w.count; at += summaries[at].length) {
            *offset = at * GEN_COMPACT_BYTES;
            REQUIRE_RULES(path_rules(&w, at));
            follow(&w, at);
        }
    }
    return NULL;
}

static const char *summarise_code(const struct gen_device *device, const uint8_t *code, size_t size,
                                  struct gen_summary *summaries, size_t *offset)
{
    struct gen_inst previous = {.op = GEN_NOP}, inst;

    for (size_t length; *offset < size; *offset += length, previous = inst) {
        length = gen_decode(device, code + *offset, size - *offset, &inst);
        REQUIRE(length, "the bytes are not an instruction");
        REQUIRE_RULES(gen_validate_pair(device, &previous, &inst));
        summaries[*offset / GEN_COMPACT_BYTES] = gen_summarise(device, &inst, length);
    }
    return NULL;
}

const char *gen_validate_code(const struct gen_device *device, const uint8_t *code, size_t size,
                              size_t *offset)
{
    struct gen_summary *summaries = calloc(size / GEN_COMPACT_BYTES + 1, sizeof(*summaries));

    *offset = 0;
    REQUIRE(summaries, "there is no memory to check the code");

    const char *rule = summarise_code(device, code, size, summaries, offset)
                           ?: gen_validate_paths(device, summaries, size, offset);
    free(summaries);
    return rule;
}
