/* Skylake workaround 0262: a thread must read each flag register that it has written, before it ends. Without
 * that, the write may land in the next thread that takes its place. */
#include <stdlib.h>

#include "hw/isa/tables.h"

struct search {
    uint8_t *unread; /* At each 8 bytes of code, a bit for each register whose write may be unread. */
    size_t size;
    uint8_t at_return;
    bool must_repeat;
};

static unsigned flag_bit(const struct gen_operand *operand)
{
    return is_arf(operand, GEN_ARF_FLAG) ? 1u << (operand->nr & 1) : 0;
}

static unsigned unread_after(const struct gen_inst *inst, unsigned unread)
{
    unsigned own = 1u << inst->flag / 2;

    if (inst->pred)
        unread &= inst->pred == GEN_PRED_ANYV || inst->pred == GEN_PRED_ALLV ? 0 : ~own;
    unread &= ~flag_bit(&inst->src[0]);
    return unread | flag_bit(&inst->dst) | (writes_flag(inst) ? own : 0);
}

static void flow(struct search *s, size_t from, int64_t distance, unsigned unread)
{
    size_t to = from + distance;

    if (to >= s->size)
        return;
    s->must_repeat |= distance <= 0 && unread & ~s->unread[to / GEN_COMPACT_BYTES];
    s->unread[to / GEN_COMPACT_BYTES] |= unread;
}

static void follow(struct search *s, const struct gen_inst *inst, size_t at, size_t length, unsigned unread)
{
    if (inst->op == GEN_RET) {
        s->must_repeat |= unread & ~s->at_return;
        s->at_return |= unread;
    } else if (is_branch(inst)) {
        flow(s, at, inst->jip, unread);
        flow(s, at, inst->uip, unread);
    }
    if (falls_through(inst))
        flow(s, at, length, unread | (is_call(inst) ? s->at_return : 0));
}

/* Gives the offset of an end of thread that is reached with an unread flag, or the size of the code. */
static size_t sweep(struct search *s, const struct gen_device *device, const uint8_t *code)
{
    struct gen_inst inst;

    for (size_t at = 0, length; at < s->size && (length = gen_decode(device, code + at, s->size - at, &inst));
         at += length) {
        unsigned unread = unread_after(&inst, s->unread[at / GEN_COMPACT_BYTES]);

        if (ends_thread(&inst) && unread)
            return at;
        follow(s, &inst, at, length, unread);
    }
    return s->size;
}

const char *gen_validate_flags(const struct gen_device *device, const uint8_t *code, size_t size,
                               size_t *offset)
{
    if (!device->needs_flags_read)
        return NULL;

    struct search s = {calloc(size / GEN_COMPACT_BYTES + 1, 1), size, .must_repeat = true};
    *offset = 0;
    if (!s.unread)
        return "there is no memory to follow the flags";
    for (*offset = size; *offset == size && s.must_repeat;) {
        s.must_repeat = false;
        *offset = sweep(&s, device, code);
    }
    free(s.unread);
    return *offset < size ? "a flag that was written must be read before the thread ends" : NULL;
}
