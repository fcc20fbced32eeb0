/* Rules on operands that only some chips have. */
#include "backend/select/selector.h"

static bool has_qwords(const struct mir_inst *inst)
{
    for (const struct mir_operand *operand = inst->dst; operand < inst->src + inst->src_count; operand++)
        if (gen_type_size(operand->type) == 8)
            return true;
    return false;
}

static void move_source(struct selector *s, struct mir_operand *source, struct mir_operand place)
{
    struct mir_operand plain = *source;

    plain.negate = plain.abs = false;
    emit(s, GEN_MOV, place, plain);
    place.negate = source->negate;
    place.abs = source->abs;
    *source = place;
}

static enum gen_type widened(enum gen_type type, unsigned size)
{
    bool is_signed = type == GEN_B || type == GEN_W;

    return gen_type_size(type) >= size
               ? type
               : select_type(size == 2 ? IR_B16 : IR_B32, is_signed ? SIGNED : UNSIGNED);
}

void select_legalise_sources(struct selector *s, struct mir_inst *inst)
{
    const struct gen_device *device = s->function->device;

    if (inst->op == GEN_SEND || inst->op == GEN_CALL || inst->op == GEN_RET)
        return;
    if (!device->has_byte_src1 && inst->src_count > 1 && gen_type_size(inst->src[1].type) == 1)
        move_source(s, &inst->src[1], select_temp(s, widened(inst->src[1].type, 2), inst->src[1].stride));
    if (!device->has_strict_qwords || !has_qwords(inst))
        return;
    mir_foreach_use (source, inst)
        if (source->stride &&
            (source->stride * gen_type_size(source->type) != 8 || source->byte % GEN_GRF_BYTES))
            move_source(s, source, retype(select_temp(s, GEN_UQ, true), widened(source->type, 4)));
}
