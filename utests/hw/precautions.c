/* The rules that only the compiler is held to. */
#include <string.h>

#include "utests/hw/instructions.h"

#define MESSAGE(size, type, from, function, descriptor, ...) \
    INST(SEND, size, DST(10, type), {BLOCK(from)}, .ex_desc = function, .desc = descriptor, __VA_ARGS__)
#define CLEAR_N0 INST(MOV, 1, ARF_DST(NOTIFY, UD), {IMM(0, UD)}, .thread_control = GEN_THREAD_SWITCH)
#define GATHER(...)          \
    INST(MOV, 8, DST(10, D), \
         {{.file = GEN_GRF, .type = GEN_D, .vstride = GEN_VXH, .width = 1, .indirect = true}}, __VA_ARGS__)

static void expect_rule(const char *broken, const char *rule)
{
    ck_assert_msg(rule ? broken && strstr(broken, rule) : !broken, "got '%s'", broken ? broken : "no error");
}

/* Without a rule, a row is the near miss of the one before. */
static const struct {
    const char *chip, *rule;
    struct gen_inst inst;
} precautions[] = {
    {"skl", "needs a header", MESSAGE(8, UD, 20, 2, 0x0443a001)},
    {"icl", NULL, MESSAGE(8, UD, 20, 2, 0x0443a001)},
    {"glk", "more than one register", MESSAGE(8, UD, 20, 2, 0x061ba001)},
    {"glk", NULL, MESSAGE(8, UD, 20, 2, 0x062ba001)},
    {"bdw", "predicates", MESSAGE(8, UD, 20, 2, 0x04427001, .pred = GEN_PRED_NORMAL)},
    {"bdw", NULL, MESSAGE(8, UD, 20, 0xc, 0x02106e00, .pred = GEN_PRED_NORMAL)},
    {"skl", "of words", MESSAGE(16, UD, 20, 0xc, 0x04205e00)},
    {"skl", NULL, MESSAGE(16, W, 20, 0xc, 0x04205e00)},
    {"skl", "just if it has a response", MESSAGE(8, UD, 20, 0xc, 0x04026e00)},
    {"icl", "from r2", MESSAGE(8, UD, 2, 0xc, 0x02106e00)},
    {"icl", NULL, MESSAGE(8, UD, 2, 0xc, 0x02106e00, .thread_control = GEN_THREAD_NO_PREEMPT)},
    {"skl", "just the ratio", INST(MOV, 8, STRIDED_DST(10, UB, 4), {IMM(0xffec, UW)})},
    {"skl", NULL, INST(MOV, 8, STRIDED_DST(10, UB, 4), {SCALAR(20, UB)})},
    {"skl", "may be misaligned", INST(MOV, 8, AT(0, UB, 0, .hstride = 4, .indirect = true), {IMM(1, UD)})},
    {"bdw", "notification", CLEAR_N0},
    {"skl", NULL, CLEAR_N0},
    {"icl", "second half", INST(ADD, 16, DST(10, D), {SCALAR(10, D), PACKED(20, D)})},
    {"icl", NULL, INST(ADD, 16, DST(10, D), {SCALAR(11, D), PACKED(10, D)})},
    {"bdw", "evenly from two",
     INST(MOV, 8, DST(10, D), {AT(20, D, 8, .vstride = 2, .width = 2, .hstride = 1)})},
    {"bdw", NULL, INST(MOV, 8, DST(10, D), {AT(20, D, 16, .vstride = 2, .width = 2, .hstride = 1)})},
    {"bdw", "no csel",
     INST(CSEL, 8, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)}, .cond = GEN_COND_LT)},
    {"bdw", "replicate a half", INST(MAD, 8, DST(10, HF), {PACKED(20, HF), SCALAR(30, HF), PACKED(40, HF)})},
    {"skl", "halves from floats",
     INST(SEL, 8, DST(10, HF), {PACKED(20, F), PACKED(30, F)}, .cond = GEN_COND_LT)},
    {"bdw", "an instruction each",
     INST(MATH, 8, DST(10, D), {PACKED(20, D), PACKED(30, D)}, .math = GEN_MATH_IDIV)},
    {"icl", "no conditional modifier", GATHER(.cond = GEN_COND_NE)},
    {"skl", NULL, GATHER(.cond = GEN_COND_NE)},
    {"skl", "own width", INST(MOV, 1, DST(10, Q), {AT(20, D, 0, .width = 1, .negate = true)})},
    {"skl", NULL, INST(MOV, 1, DST(10, D), {AT(20, D, 0, .width = 1, .negate = true)})},
    {"skl", "start of a register", INST(CALL, 16, AT(10, UD, 16, .hstride = 1))},
};

LOOP_TEST(a_precaution_refuses_what_the_hardware_rules_allow, ARRAY_SIZE(precautions))
{
    const struct gen_device *chip = gen_device_by_name(precautions[_i].chip);

    expect_rule(gen_validate(chip, &precautions[_i].inst), NULL);
    expect_rule(gen_validate_precautions(chip, &precautions[_i].inst), precautions[_i].rule);
}

#define WRITE_F0 INST(CMP, 8, ARF_DST(NULL, D), {PACKED(20, D), SCALAR(30, D)}, .cond = GEN_COND_LT)
#define LOAD_F0 INST(MOV, 1, ARF_DST(FLAG, UD), {SCALAR(30, UD)})
#define READ_F0 INST(MOV, 1, ARF_DST(NULL, UD), {ARF(FLAG, UD)})
#define JUMP(insts, ...) BRANCH(JMPI, 1, .no_mask = true, .jip = (insts) * GEN_INST_BYTES, __VA_ARGS__)
#define IF_F0 .pred = GEN_PRED_NORMAL
#define IF_F1 .pred = GEN_PRED_NORMAL, .flag = 2
#define END INST(SEND, 8, {0}, {BLOCK(127)}, .desc = 0x02000010, .ex_desc = 0x27)
#define BARRIER INST(SEND, 1, {0}, {BLOCK(20)}, .desc = 0x02000004, .ex_desc = 3)
#define STORE INST(SEND, 8, {0}, {BLOCK(20)}, .desc = 0x04026e00, .ex_desc = 0xc)
#define FENCE(index) MESSAGE(8, UD, 0, 0xa, 0x0219e000 | (index))
#define SWITCH INST(MOV, 1, ARF_DST(NULL, UD), {SCALAR(0, UD)}, .thread_control = GEN_THREAD_SWITCH)
#define CALL_AHEAD(insts) INST(CALL, 8, DST(10, UD), .jip = (insts) * GEN_INST_BYTES)
#define RETURN BRANCH(RET, 8, .src = {SCALAR(10, UD)})
#define SET_A0(...) INST(MOV, 16, ARF_DST(ADDRESS, UW), {IMM(0, UW)}, __VA_ARGS__)

static const struct {
    const char *chip, *rule;
    struct gen_inst insts[6];
} kernels[] = {
    {"skl", NULL, {WRITE_F0, READ_F0, END}},
    {"skl", NULL, {WRITE_F0, JUMP(1, IF_F0), END}},
    {"skl", "must be read", {READ_F0, WRITE_F0, END}},
    {"icl", NULL, {READ_F0, WRITE_F0, END}},
    {"skl", "must be read", {WRITE_F0, JUMP(2, IF_F1), READ_F0, END}},
    {"skl", "must be read", {JUMP(2, IF_F1), END, WRITE_F0, JUMP(-2)}},
    {"skl", "must be read", {LOAD_F0, JUMP(1, IF_F0), END}},
    {"skl", NULL, {LOAD_F0, BRANCH(GOTO, 32, .jip = GEN_INST_BYTES, .uip = GEN_INST_BYTES, IF_F0), END}},
    {"skl", "must be read", {CALL_AHEAD(3), SWITCH, END, SWITCH, WRITE_F0, RETURN}},
    {"skl", NULL, {CALL_AHEAD(3), SWITCH, END, SWITCH, RETURN}},
    {"skl", "must switch", {CALL_AHEAD(3), SWITCH, END, RETURN}},
    {"bdw", "must switch", {CALL_AHEAD(2), END, SWITCH, RETURN}},
    {"glk", "n0 must be cleared", {BARRIER, END}},
    {"glk", NULL, {CLEAR_N0, BARRIER, END}},
    {"icl", "a fence", {STORE, END}},
    {"icl", "a fence", {STORE, FENCE(0xfe), END}},
    {"icl", "a fence", {STORE, JUMP(2, IF_F0), FENCE(0), END}},
    {"icl", NULL, {STORE, FENCE(0), END}},
    {"skl", "idle channels", {SET_A0(), GATHER(), END}},
    {"skl", NULL, {SET_A0(.no_mask = true), GATHER(), END}},
};

LOOP_TEST(every_path_through_a_kernel_keeps_the_rules, ARRAY_SIZE(kernels))
{
    const struct gen_device *chip = gen_device_by_name(kernels[_i].chip);
    uint8_t code[ARRAY_SIZE(kernels->insts)][GEN_INST_BYTES];
    size_t count = 0, offset;

    for (; count < ARRAY_SIZE(code) && kernels[_i].insts[count].exec_size; count++)
        gen_encode(chip, &kernels[_i].insts[count], false, code[count]);
    expect_rule(gen_validate_code(chip, (uint8_t *)code, count * GEN_INST_BYTES, &offset), kernels[_i].rule);
}
