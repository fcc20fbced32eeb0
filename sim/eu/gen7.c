#include "sim/eu/gen7.h"

#include "hw/isa/rules.h"
#include "hw/isa/spelling.h"
#include "hw/messages.h"
#include "sim/drivers.h"

/* `length` is from the first element of a row to its last. */
static void check_row(const struct eu_thread *thread, const struct gen_operand *operand, unsigned row,
                      unsigned length)
{
    unsigned byte = thread->address[operand->address + row] % GEN_GRF_BYTES +
                    (uint16_t)operand->address_offset % GEN_GRF_BYTES;

    if (byte >= GEN_GRF_BYTES)
        eu_stop(thread, "on this chip the bytes of a0 and of an offset cannot add up to the next register");
    if (byte + length >= GEN_GRF_BYTES)
        eu_stop(thread, "on this chip the elements at one indirect address must lie in one register");
}

static void check_source(const struct eu_thread *thread, const struct gen_inst *inst,
                         const struct gen_operand *src, uint32_t lanes)
{
    struct gen_operand region = *src;

    region.byte = 0;
    if (src->vstride != GEN_VXH)
        return check_row(thread, src, 0, source_byte(&region, inst->exec_size - 1));
    eu_foreach_lane (lane, lanes)
        check_row(thread, src, lane / src->width, source_byte(&region, src->width - 1));
}

static const struct eu_step *check_addresses(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    uint32_t lanes = inst->op == GEN_SEL ? eu_channels(thread, &step->mask) : eu_enabled(thread, &step->mask);

    thread->inst = step->inst;
    if (!lanes)
        return step + 1;
    if (inst->dst.indirect)
        check_row(thread, &inst->dst, 0, destination_byte(&inst->dst, inst->exec_size - 1) - inst->dst.byte);
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        if (inst->src[i].indirect)
            check_source(thread, inst, &inst->src[i], lanes);
    return step + 1;
}

static const struct eu_step *check_half_rounding(struct eu_thread *thread, const struct eu_step *step)
{
    thread->inst = step->inst;
    if (thread->rounding != GEN_ROUND_EVEN)
        eu_stop(thread, "nothing says that f32to16 heeds the rounding mode");
    return step + 1;
}

void eu_add_gen7_checks(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    const struct gen_inst *gen = &inst->gen;

    if (gen->dst.indirect || gen->src[0].indirect || gen->src[1].indirect)
        eu_add_step(kernel, inst, check_addresses);
    if (gen->dst.type == GEN_HF)
        eu_add_step(kernel, inst, check_half_rounding);
}

static const struct eu_step *spoil_odd_dwords(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_operand *dst = &step->inst->gen.dst;
    uint8_t *first = thread->general + dst->nr * GEN_GRF_BYTES + sizeof(uint32_t);

    eu_foreach_lane (lane, eu_enabled(thread, &step->mask))
        sim_poison(first + destination_byte(dst, lane), sizeof(uint32_t));
    return step + 1;
}

void eu_add_gen7_effects(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    const struct gen_inst *gen = &inst->gen;

    if (sim_options()->device->counts_double_halves && has_double_operand(gen) && gen->dst.type != GEN_DF &&
        gen->dst.file == GEN_GRF)
        eu_add_step(kernel, inst, spoil_odd_dwords);
}
