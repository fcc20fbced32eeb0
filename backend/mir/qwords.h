/* What selection and emission agree on about 64-bit operands. */
#pragma once

#include "backend/mir/mir.h"

/* Only Beignet and Mesa show what works, and they compute on eight lanes even what is uniform. */
static inline bool has_few_qword_forms(const struct gen_device *device)
{
    return device->has_few_known_forms || device->evidence == GEN_EVIDENCE_GEN8_ATOM;
}

/* Such a move can be made a dword at a time. */
static inline bool copies_qword(const struct mir_inst *inst)
{
    return inst->op == GEN_MOV && (inst->dst->type == GEN_UQ || inst->dst->type == GEN_Q) &&
           (inst->src->type == GEN_UQ || inst->src->type == GEN_Q) && !inst->src->negate && !inst->src->abs &&
           !inst->saturate && !inst->cond;
}
