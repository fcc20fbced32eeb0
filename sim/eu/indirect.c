/* The rule for a region that an address register places, and a short way for the moves that have one. */
#include "hw/isa/rules.h"
#include "sim/drivers.h"
#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

void eu_check_indirect_source(const struct eu_thread *thread, const struct gen_inst *inst,
                              const struct gen_operand *src)
{
    if (!src->indirect || src->vstride == GEN_VXH || is_scalar(src))
        return;

    struct gen_operand placed = *src;
    bool writes_two_registers = destination_byte(&inst->dst, inst->exec_size - 1) >= GEN_GRF_BYTES;

    placed.byte = (uint16_t)(thread->address[src->address] + src->address_offset) % GEN_GRF_BYTES;
    if ((writes_two_registers || sim_options()->device->needs_even_writes) &&
        !is_read_evenly(inst, &placed) && !driver_is(DRIVER_SHIPPED))
        eu_stop(thread, "an indirect source must lie in one register, or half in each of two");
}

bool eu_is_indirect_copy(const struct gen_inst *inst)
{
    const struct gen_operand *dst = &inst->dst, *src = &inst->src[0];

    return eu_is_raw_move(inst) && (dst->indirect || src->indirect) && dst->file == GEN_GRF &&
           src->file == GEN_GRF;
}

/* NULL unless the elements are aligned, follow one another, and lie within the registers. */
static uint8_t *as_block(struct eu_thread *thread, const struct gen_operand *operand, unsigned lanes)
{
    unsigned size = element_size(operand);
    uint16_t start = operand->indirect ? thread->address[operand->address] + operand->address_offset
                                       : operand->nr * GEN_GRF_BYTES + operand->byte;

    return operand->vstride != GEN_VXH && has_stride(operand, lanes, 1) && !(start & (size - 1)) &&
                   start + lanes * size <= sizeof(thread->general)
               ? thread->general + start
               : NULL;
}

const struct eu_step *eu_copy_indirect(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    struct gen_operand dst = eu_as_source(&inst->dst);
    uint32_t enabled = eu_enabled(thread, &step->mask);
    uint8_t *to = as_block(thread, &dst, inst->exec_size),
            *from = as_block(thread, &inst->src[0], inst->exec_size);
    uint64_t values[EU_MAX_LANES];

    thread->inst = step->inst;
    if (enabled)
        eu_check_indirect_source(thread, inst, &inst->src[0]);
    if (to && from && enabled == step->mask.lanes) {
        memmove(to, from, (size_t)inst->exec_size * element_size(&dst));
        return step + 1;
    }
    eu_read_elements(thread, &inst->src[0], enabled, values);
    eu_write_elements(thread, &dst, enabled, values);
    return step + 1;
}
