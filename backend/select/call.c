/* Subroutines. After the payload comes the call area: the return address, then the parameters, which the
 * results replace. A callee saves nothing; the allocator knows which registers it writes. */
#include "backend/select/selector.h"

static struct mir_operand link_register(struct selector *s)
{
    return select_pinned(s, MIR_FROM_CALL_AREA, 0, (struct mir_vreg){.bytes = GEN_GRF_BYTES});
}

static struct mir_operand call_dword(struct selector *s, unsigned index)
{
    struct mir_vreg shape = {.bytes = 4 * select_lanes(s), .lane_bytes = 4};

    return select_pinned(s, MIR_FROM_CALL_AREA, GEN_GRF_BYTES + index * shape.bytes, shape);
}

/* Any function may read any of the payload. Its size is filled in when it is known. */
static struct mir_operand whole_payload(struct selector *s)
{
    if (!s->whole_payload)
        s->whole_payload = select_pinned(s, MIR_FROM_R0, 0, (struct mir_vreg){0}).vreg;
    return mir_reg(s->function, s->whole_payload, GEN_UD);
}

/* Its sources are `first`, the dwords of `inst`, and the payload. */
static struct mir_inst *transfer(struct selector *s, enum gen_opcode op, unsigned dst_count,
                                 struct mir_operand first, const struct ir_inst *inst)
{
    struct mir_inst *jump = mir_new_inst(s->function, op, dst_count, inst->src_count + 2);

    jump->src[0] = first;
    for (uint32_t i = 0; i < inst->src_count; i++) {
        jump->src[1 + i] = call_dword(s, i);
        emit(s, GEN_MOV, jump->src[1 + i], select_value_or_imm(s, inst->src[i], UNSIGNED));
    }
    jump->src[1 + inst->src_count] = whole_payload(s);
    jump->lanes = s->function->width;
    jump->no_mask = false;
    jump->message.access = MIR_FENCES;
    return select_append(s, jump, false);
}

void select_call(struct selector *s, const struct ir_inst *inst)
{
    unsigned count = 1;

    for (const struct ir_inst *part = s->values[inst->id].extract; part; part = s->values[part->id].extract)
        count++;

    struct mir_inst *call = transfer(s, GEN_CALL, count, (struct mir_operand){0}, inst);
    struct mir_operand *result = call->dst;
    s->function->has_calls = true;
    call->callee = &s->unit->functions[inst->subroutine];
    *result++ = link_register(s);
    for (const struct ir_inst *part = s->values[inst->id].extract; part; part = s->values[part->id].extract) {
        *result = call_dword(s, part->index);
        emit(s, GEN_MOV, select_result(s, part, UNSIGNED), *result++);
    }
}

void select_return(struct selector *s, const struct ir_inst *inst)
{
    s->return_address = select_register(s);
    transfer(s, GEN_RET, 0, s->return_address, inst);
}

/* Empties the call area at once, for the calls that this function makes. */
void select_subroutine_start(struct selector *s)
{
    struct mir_operand link = link_register(s);

    link.stride = 1;
    if (s->return_address.file)
        emit_for_thread(emit(s, GEN_MOV, s->return_address, link), 2);
    ir_foreach_inst (inst, s->block->ir)
        if (inst->op == IR_PARAMETER && s->values[inst->id].place.file)
            emit(s, GEN_MOV, select_result(s, inst, UNSIGNED), call_dword(s, inst->index));
}
