/* New instructions and registers. */
#include "backend/select/selector.h"

unsigned select_lanes(const struct selector *s)
{
    return MIN(s->function->width, MIR_MAX_LANES);
}

bool select_saves(struct selector *s, unsigned bytes)
{
    s->unit->savable_bytes += bytes;
    return s->options.saves_registers;
}

struct mir_inst *select_append(struct selector *s, struct mir_inst *inst, bool per_lane)
{
    select_legalise_sources(s, inst);
    inst->position = s->position;
    s->unit->gathers_registers |= inst->op == GEN_MOVI && inst->src[1].stride;
    if (per_lane) {
        inst->lanes = select_lanes(s);
        inst->no_mask = false;
        inst->both_halves = s->function->width > MIR_MAX_LANES;
    }
    inst->continues = s->in_bundle;
    inst->is_fixed = s->is_fixed;
    s->in_bundle = true;
    mir_insert(s->block, s->before, inst);
    return inst;
}

/* The destination decides whether it runs for each lane or once. */
struct mir_inst *select_emit(struct selector *s, enum gen_opcode op, struct mir_operand dst, unsigned count,
                             const struct mir_operand *sources)
{
    struct mir_inst *inst = mir_new_inst(s->function, op, 1, count);

    inst->dst[0] = dst;
    memcpy(inst->src, sources, count * sizeof(*sources));
    return select_append(s, inst, dst.stride);
}

/* Makes it write that many elements of a register that belongs to the whole thread. */
struct mir_inst *emit_for_thread(struct mir_inst *inst, unsigned lanes)
{
    inst->lanes = lanes;
    inst->no_mask = true;
    inst->both_halves = false;
    inst->dst->stride = 1;
    return inst;
}

struct mir_operand select_temp(struct selector *s, enum gen_type type, bool per_lane)
{
    unsigned size = gen_type_size(type);
    struct mir_vreg vreg = {.bytes = MAX(size, 4)};

    if (per_lane)
        vreg = (struct mir_vreg){.bytes = MAX(size * select_lanes(s), GEN_GRF_BYTES), .lane_bytes = size};
    return mir_reg(s->function, mir_add_vreg(s->function, vreg), type);
}

struct mir_operand select_registers(struct selector *s, unsigned bytes)
{
    struct mir_vreg shape = {.bytes = align_up(bytes, GEN_GRF_BYTES)};

    return mir_reg(s->function, mir_add_vreg(s->function, shape), GEN_UD);
}

struct mir_operand select_register(struct selector *s)
{
    return select_registers(s, GEN_GRF_BYTES);
}

struct mir_operand select_mask(struct selector *s)
{
    uint32_t vreg = mir_add_vreg(s->function, (struct mir_vreg){.bytes = 4, .is_mask = true});

    return mir_reg(s->function, vreg, mir_mask_type(s->function));
}
