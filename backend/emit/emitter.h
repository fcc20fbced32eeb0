/* What the parts of emission share. */
#pragma once

#include "backend/mir/mir.h"
#include "support/bitset.h"

/* A branch is written again once its targets are known. */
struct branch {
    struct gen_inst inst;
    uint32_t offset;
    const uint32_t *jip, *uip; /* Where their offsets will be noted; NULL for the next instruction. */
};

struct emitter {
    struct mir_unit *unit;
    struct mir_function *function;
    const struct gen_device *device;
    struct text *log;
    bool failed;

    VEC(uint64_t) code;
    VEC(struct gen_summary) summaries; /* One for each qword of the code. */
    VEC(struct branch) branches;
    VEC(struct cruller_line) lines;
    uint32_t *function_offset;
    struct gen_inst previous;
    bool *is_named; /* By register of the function. */
    uint64_t used_registers[BITSET_WORDS(GEN_GRF_COUNT)];
};

static inline uint32_t code_size(const struct emitter *e)
{
    return e->code.count * sizeof(*e->code.items);
}

static inline struct gen_operand special(enum gen_arf nr)
{
    return (struct gen_operand){.file = GEN_ARF, .type = GEN_UD, .nr = nr, .width = 1};
}

static inline void make_destination(struct gen_operand *operand)
{
    operand->hstride = MAX(operand->hstride, 1);
    operand->vstride = operand->width = 0;
}

static inline struct gen_operand as_destination(struct gen_operand operand)
{
    make_destination(&operand);
    return operand;
}

static inline struct gen_operand immediate(enum gen_type type, uint64_t bits)
{
    return (struct gen_operand){.file = GEN_IMM, .type = type, .imm = bits};
}

static inline struct gen_operand flag_register(unsigned flag, enum gen_type type)
{
    return (struct gen_operand){
        .type = type, .nr = GEN_ARF_FLAG + flag / 2, .byte = flag % 2 * sizeof(uint16_t), .width = 1};
}

static inline struct gen_inst common_fields(const struct mir_inst *inst, unsigned lane, unsigned lanes)
{
    return (struct gen_inst){
        .op = inst->op,
        .exec_size = lanes,
        .first_channel = inst->first_lane + lane,
        .pred = inst->is_predicated ? GEN_PRED_NORMAL : GEN_PRED_NONE,
        .pred_inverse = inst->inverse,
        .cond = inst->cond,
        .flag = inst->flag,
        .math = inst->math,
        .no_mask = inst->no_mask,
        .saturate = inst->saturate,
    };
}

/* code.c */
void emit_gen(struct emitter *e, const struct gen_inst *inst);
void emit_branch_to(struct emitter *e, struct gen_inst inst, const uint32_t *jip, const uint32_t *uip);
void emit_position(struct emitter *e, uint32_t position);
void emit_finish(struct emitter *e); /* Resolves the branches, and checks every path. */

/* operations.c */
void adapt_compare(const struct gen_device *device, struct gen_inst *compare); /* With no destination. */
void emit_inst(struct emitter *e, const struct mir_inst *inst);                /* Any but a branch. */
void emit_thread_switch(struct emitter *e); /* After a call, and at its target. */
void emit_valid_addresses(struct emitter *e);

/* small_scratch.c: aims a message for a far spill at the surface that holds those, and readies its header. */
void emit_spill_apart(struct emitter *e, struct gen_inst *send);

/* gotos.c and nested.c: the blocks of the function. */
void emit_blocks_with_gotos(struct emitter *e);
void emit_nested_blocks(struct emitter *e);
