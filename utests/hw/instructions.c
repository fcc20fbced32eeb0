#include "utests/hw/instructions.h"

#include <string.h>

const struct gen_inst example_insts[] = {
    INST(MOV, 8, DST(3, UD), {REGION(4, UD, 8, 8, 1)}),
    INST(MOV, 8, DST(3, UD), {IMM(5, UD)}),
    INST(MOV, 4, DST(3, F), {IMM(0x3f800000, F)}),
    INST(MOV, 4, DST(3, DF), {IMM(0x3fb999999999999a, DF)}),
    INST(MOV, 8, DST(3, HF), {IMM(0x3800, HF)}),
    INST(MOV, 8, DST(3, UW), {IMM(0x76543210, V)}),
    INST(MOV, 1, DST(3, UW), {ARF(FLAG, UW)}),
    INST(MOV, 8, DST(3, D),
         {{.file = GEN_GRF, .type = GEN_D, .indirect = true, .vstride = GEN_VXH, .width = 1}}),
    INST(OR, 1, ARF_DST(CONTROL, UD), {ARF(CONTROL, UD), IMM(0x4c0, UW)},
         .thread_control = GEN_THREAD_SWITCH),
    INST(ADD, 16, DST(10, F), {REGION(20, F, 8, 8, 1), SCALAR(30, F)}),
    INST(ADD, 8, DST(10, D), {REGION(20, D, 8, 8, 1), IMM(0xffffffff, D)}),
    INST(ADD, 4, DST(10, Q), {PACKED(20, Q), PACKED(30, D)}),
    INST(CMP, 16, ARF_DST(NULL, D), {REGION(20, D, 8, 8, 1), SCALAR(30, D)}, .cond = GEN_COND_LT),
    INST(MUL, 8, ARF_DST(ACC, UD), {PACKED(20, UD), REGION(30, UW, 16, 8, 2)}),
    INST(MACH, 8, DST(10, UD), {PACKED(20, UD), PACKED(30, UD)}, .acc_write = true),
    INST(MATH, 8, DST(10, F), {PACKED(20, F), PACKED(30, F)}, .math = GEN_MATH_POW),
    INST(MATH, 8, DST(10, D), {PACKED(20, D), PACKED(30, D)}, .math = GEN_MATH_QUOTIENT),
    INST(MATH, 4, DST(10, DF), {PACKED(20, DF), PACKED(30, DF)}, .math = GEN_MATH_INVM),
    INST(MAD, 16, DST(10, F), {PACKED(20, F), SCALAR(30, F), PACKED(40, F)}),
    INST(MAD, 8, DST(10, HF), {PACKED(20, HF), SCALAR(30, HF), PACKED(40, F)}),
    INST(MAD, 8, DST(10, DF), {PACKED(20, DF), PACKED(30, DF), PACKED(40, DF)}),
    INST(MAD, 1, DST(10, F), {SCALAR(20, F), SCALAR(30, F), SCALAR(40, F)}, .no_mask = true),
    INST(MAD, 1, DST(10, HF), {SCALAR(20, HF), SCALAR(30, HF), SCALAR(40, HF)}, .no_mask = true),
    INST(MAD, 1, DST(10, DF), {SCALAR(20, DF), SCALAR(30, DF), SCALAR(40, DF)}, .no_mask = true),
    INST(MADM, 8, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)}),
    INST(BFE, 8, DST(10, D), {SCALAR(20, D), SCALAR(30, D), PACKED(40, D)}),
    INST(ROL, 16, DST(10, UD), {PACKED(20, UD), IMM(7, UW)}),
    INST(MAD, 16, DST(10, D), {PACKED(20, D), PACKED(30, D), IMM(0xfff0, W)}),
    INST(MAD, 8, STRIDED_DST(10, HF, 2), {IMM(0x3c00, HF), REGION(30, HF, 8, 2, 4), REGION(40, HF, 2, 1, 0)}),
    INST(MAD, 8, ARF_DST(ACC, F), {REGION(20, F, 4, 4, 0), ARF(ACC, F), PACKED(40, F)}),
    INST(MOV, 8, STRIDED_DST(3, HF, 2), {PACKED(4, F)}),
    INST(MOV, 8, DST(3, Q), {REGION(4, D, 2, 1, 0)}),
    INST(MOV, 8, DST(3, F), {REGION(4, HF, 8, 8, 1)}),
    INST(MOV, 4, DST(3, DF), {PACKED(4, F)}),
    INST(MOV, 4, STRIDED_DST(3, D, 2), {PACKED(4, DF)}),
    INST(ADD, 4, DST(3, DF), {PACKED(4, DF), SCALAR(5, DF)}),
    INST(MAD, 4, DST(10, DF), {PACKED(20, DF), PACKED(30, DF), PACKED(40, DF)}),
    INST(MAD, 8, DST(10, F), {PACKED(20, F), SCALAR(30, F), PACKED(40, F)}),
    INST(CMP, 8, ARF_DST(NULL, D), {PACKED(20, D), SCALAR(30, D)}, .cond = GEN_COND_LT,
         .thread_control = GEN_THREAD_SWITCH),
    INST(WAIT, 1, {0}, {ARF(NOTIFY, UD)}),
    INST(SEND, 16, DST(10, W), {BLOCK(20)}, .desc = 0x04205e01, .ex_desc = 0xc),
    INST(SEND, 8, DST(10, UD), {BLOCK(20)}, .desc_in_a0 = true, .ex_desc = 0x12340002),
    INST(SEND, 8, {0}, {BLOCK(127)}, .desc = 0x02000010, .ex_desc = 0x27),
    INST(SENDS, 16, {0}, {BLOCK(20), BLOCK(30)}, .desc = 0x04025e01, .ex_desc = 0x5678008c),
    INST(SENDS, 8, DST(10, F), {BLOCK(20)}, .desc_in_a0 = true, .ex_desc_in_a0 = true, .ex_desc_address = 2),
    BRANCH(IF, 16, .pred = GEN_PRED_NORMAL, .jip = 16),
    BRANCH(GOTO, 32, .branch_control = true, .uip = 16),
    BRANCH(WHILE, 8, .pred = GEN_PRED_NORMAL),
    BRANCH(ELSE, 16, .jip = 16, .uip = 16),
    BRANCH(JOIN, 16, .jip = 16),
    BRANCH(JMPI, 1, .no_mask = true),
    BRANCH(JMPI, 1, .no_mask = true, .src = {SCALAR(3, D)}),
    BRANCH(CALL, 8, .dst = DST(3, D), .jip = 16),
    BRANCH(RET, 8, .src = {SCALAR(3, D)}),
    {.op = GEN_NOP},
};

const size_t example_count = ARRAY_SIZE(example_insts);

static unsigned below(uint64_t *random, unsigned limit)
{
    return next_random(random) % limit;
}

static void mutate_operand(struct gen_operand *operand, uint64_t *random)
{
    switch (below(random, 9)) {
    case 0:
        operand->type = below(random, GEN_TYPE_COUNT);
        break;
    case 1:
        operand->nr = below(random, GEN_GRF_COUNT);
        break;
    case 2:
        operand->byte = below(random, GEN_GRF_BYTES) & -gen_type_size(operand->type);
        break;
    case 3:
        operand->vstride = 1 << below(random, 7) >> 1;
        operand->width = 1 << below(random, 5);
        operand->hstride = 1 << below(random, 4) >> 1;
        break;
    case 4:
        operand->negate = true;
        break;
    case 5:
        operand->abs = true;
        break;
    case 6:
        operand->mme = below(random, GEN_MME7 + 1);
        break;
    case 7:
        operand->indirect = true;
        operand->address = below(random, 16);
        operand->address_offset = below(random, 1024) - 512;
        break;
    default:
        operand->imm = (uint64_t)next_random(random) << 32;
        operand->imm = sign_extend(operand->imm | next_random(random), 1 + below(random, 64));
    }
}

static void mutate_controls(struct gen_inst *inst, uint64_t *random)
{
    bool *const switches[] = {&inst->no_mask,     &inst->pred_inverse, &inst->saturate,  &inst->acc_write,
                              &inst->no_dd_check, &inst->no_dd_clear,  &inst->breakpoint};
    enum gen_opcode op = below(random, GEN_OPCODE_COUNT);

    switch (below(random, 8)) {
    case 0:
        inst->exec_size = 1 << below(random, 6);
        break;
    case 1:
        inst->first_channel = 4 * below(random, 8);
        break;
    case 2:
        inst->pred = below(random, GEN_PRED_ALL32H + 1);
        inst->flag = below(random, 4);
        break;
    case 3:
        inst->cond = below(random, GEN_COND_UNORDERED + 1);
        break;
    case 4:
        inst->math = below(random, GEN_MATH_RSQRTM + 1);
        break;
    case 5:
        *switches[below(random, ARRAY_SIZE(switches))] ^= true;
        break;
    default:
        if (gen_opcodes[op].form == gen_opcodes[inst->op].form && gen_opcodes[op].form != GEN_FORM_JUMP)
            inst->op = op;
    }
}

struct gen_inst mutate_inst(const struct gen_device *device, const struct gen_inst *inst, uint64_t *random)
{
    struct gen_inst current = *inst;
    enum gen_form form = gen_opcodes[inst->op].form;

    for (unsigned steps = form == GEN_FORM_BARE ? 0 : below(random, 12); steps > 0; steps--) {
        struct gen_inst next = current;
        unsigned part = below(random, 6);

        if (part > 3 || (form != GEN_FORM_BASIC && form != GEN_FORM_TERNARY))
            mutate_controls(&next, random);
        else
            mutate_operand(part == 3 ? &next.dst : &next.src[part], random);
        if (!gen_validate(device, &next))
            current = next;
    }
    return current;
}

void expect_difference(const char *allows, const char *refuses, const char *rule, const struct gen_inst *inst)
{
    const char *broken = gen_validate(gen_device_by_name(refuses), inst);

    ck_assert_pstr_eq(gen_validate(gen_device_by_name(allows), inst), NULL);
    ck_assert_msg(broken && strstr(broken, rule), "got '%s'", broken ? broken : "no error");
}
