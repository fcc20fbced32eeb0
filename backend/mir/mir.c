#include "backend/mir/mir.h"

#include "support/bitset.h"

uint32_t mir_add_vreg(struct mir_function *function, struct mir_vreg vreg)
{
    vec_push(function->arena, &function->vregs, vreg);
    return function->vregs.count - 1;
}

struct mir_inst *mir_new_inst(struct mir_function *function, enum gen_opcode op, unsigned dst_count,
                              unsigned src_count)
{
    struct mir_inst *inst =
        arena_alloc(function->arena, sizeof(*inst) + (dst_count + src_count) * sizeof(*inst->dst));

    inst->op = op;
    inst->lanes = 1;
    inst->no_mask = true;
    inst->dst_count = dst_count;
    inst->src_count = src_count;
    inst->dst = (struct mir_operand *)(inst + 1);
    inst->src = inst->dst + dst_count;
    return inst;
}

void mir_insert(struct mir_block *block, struct mir_inst *before, struct mir_inst *inst)
{
    mir_link(block, before ? before->prev : block->last, inst);
    mir_link(block, inst, before);
}

void mir_remove(struct mir_block *block, struct mir_inst *inst)
{
    mir_link(block, inst->prev, inst->next);
}

struct mir_inst *mir_copy_header(struct mir_function *function, struct mir_operand header, bool per_lane)
{
    struct mir_vreg shape = {.bytes = GEN_GRF_BYTES, .lane_bytes = per_lane ? 4 : 0, .is_part = true};
    struct mir_inst *copy = mir_new_inst(function, GEN_MOV, 1, 1);

    *copy->dst = mir_reg(function, mir_add_vreg(function, shape), GEN_UD);
    *copy->src = header;
    copy->dst->stride = copy->src->stride = 1;
    copy->lanes = 8;
    copy->both_halves = mir_has_two_halves(function, &shape);
    copy->src->repeats = true;
    return copy;
}

bool mir_does_nothing(const struct mir_function *function, const struct mir_inst *inst)
{
    return inst->op == GEN_NOP ||
           (mir_is_copy(function, inst) &&
            mir_vreg(function, inst->dst->vreg)->location == mir_vreg(function, inst->src->vreg)->location);
}

void mir_add_registers(const struct mir_function *function, uint32_t vreg, uint64_t *set)
{
    const struct mir_vreg *info = mir_vreg(function, vreg);

    for (unsigned half = 0; half < mir_half_count(function, info); half++)
        for (unsigned byte = 0; byte < info->bytes; byte += GEN_GRF_BYTES)
            bitset_add(set, (info->location + byte) / GEN_GRF_BYTES + half * MIR_HALF_DISTANCE);
}
