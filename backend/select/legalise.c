/* The rules of the Atoms and of Gen7 on the regions of 64-bit instructions. */
#include "backend/select/selector.h"

#include "backend/mir/qwords.h"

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

static enum gen_type as_dword(enum gen_type type)
{
    if (gen_type_size(type) >= 4)
        return type;
    return type == GEN_B || type == GEN_W ? GEN_D : GEN_UD;
}

static void widen_narrow_sources(struct selector *s, struct mir_inst *inst)
{
    mir_foreach_use (source, inst)
        if (as_dword(source->type) != source->type)
            move_source(s, source, select_temp(s, as_dword(source->type), source->stride));
}

void select_legalise_sources(struct selector *s, struct mir_inst *inst)
{
    const struct gen_device *device = s->function->device;

    if (inst->op == GEN_SEND || inst->op == GEN_CALL || inst->op == GEN_RET)
        return;
    if (has_few_qword_forms(device) && has_qwords(inst))
        widen_narrow_sources(s, inst);
    if (!device->has_strict_qwords || !has_qwords(inst))
        return;
    mir_foreach_use (source, inst)
        if (source->stride &&
            (source->stride * gen_type_size(source->type) != 8 || source->byte % GEN_GRF_BYTES))
            move_source(s, source, retype(select_temp(s, GEN_UQ, true), as_dword(source->type)));
}
