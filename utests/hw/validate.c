/* Each rule is shown by a legal instruction and the small change that breaks it. */
#include <string.h>

#include "utests/hw/instructions.h"

#define ALLOWS(base, ...)                               \
    do {                                                \
        struct gen_inst i = base;                       \
        __VA_ARGS__;                                    \
        ck_assert_pstr_eq(gen_validate(SKL, &i), NULL); \
    } while (0)

#define BREAKS(rule, base, ...)                                                                 \
    do {                                                                                        \
        struct gen_inst i = base;                                                               \
        ck_assert_pstr_eq(gen_validate(SKL, &i), NULL);                                         \
        __VA_ARGS__;                                                                            \
        const char *broken = gen_validate(SKL, &i);                                             \
        ck_assert_msg(broken &&strstr(broken, rule), "got '%s'", broken ? broken : "no error"); \
    } while (0)

#define OPERAND(...) ((struct gen_operand)__VA_ARGS__)
#define INDIRECT(t, v, w, h) \
    {.file = GEN_GRF, .type = GEN_##t, .indirect = true, .vstride = v, .width = w, .hstride = h}

static const struct gen_inst move = INST(MOV, 8, DST(10, D), {REGION(20, D, 8, 8, 1)});
static const struct gen_inst add = INST(ADD, 16, DST(10, D), {PACKED(20, D), SCALAR(30, D)});
static const struct gen_inst float_add = INST(ADD, 8, DST(10, F), {PACKED(20, F), PACKED(30, F)});
static const struct gen_inst mul = INST(MUL, 8, DST(10, D), {PACKED(20, D), PACKED(30, D)});
static const struct gen_inst mad = INST(MAD, 8, DST(10, F), {PACKED(20, F), SCALAR(30, F), PACKED(40, F)});
static const struct gen_inst madm = INST(MADM, 8, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)});

TEST(controls)
{
    const struct gen_inst predicated =
        INST(MOV, 16, DST(10, D), {SCALAR(20, D)}, .pred = GEN_PRED_NORMAL, .flag = 1);

    BREAKS("opcode is illegal", move, i.op = GEN_ILLEGAL);
    BREAKS("not defined", move, i.cond = 7);
    BREAKS("power of two", move, i.exec_size = 12);
    ALLOWS(move, i.first_channel = 24);
    BREAKS("first channel", move, i.first_channel = 4);
    BREAKS("first channel", move, i.first_channel = 32);
    BREAKS("cannot be predicated", mad, i.op = GEN_CSEL, i.pred = GEN_PRED_NORMAL);
    BREAKS("nop cannot", move, i.op = GEN_NOP, i.pred = GEN_PRED_NORMAL);
    BREAKS("inverted", move, i.pred_inverse = true);
    BREAKS("no conditional modifier", move, i.op = GEN_FBH, i.cond = GEN_COND_EQ);
    BREAKS("cannot saturate", add, i.op = GEN_AND, i.saturate = true);
    BREAKS("no branch control", move, i.branch_control = true);
    BREAKS("flag register does not exist", predicated, i.flag = 4);
    ALLOWS(predicated, i.first_channel = 16, i.flag = 2);
    BREAKS("upper half", predicated, i.first_channel = 16);
}

TEST(registers)
{
    const struct gen_inst indirect = INST(MOV, 8, DST(10, D), {INDIRECT(D, 8, 8, 1)});
    const struct gen_inst read_flag = INST(MOV, 1, DST(10, UW), {ARF(FLAG, UW)});
    const struct gen_inst read_control =
        INST(MOV, 1, DST(10, UD), {ARF(CONTROL, UD)}, .thread_control = GEN_THREAD_SWITCH);

    BREAKS("plain register", move, i.dst.negate = true);
    BREAKS("packed vector type", move, i.src[0].type = GEN_V);
    BREAKS("macro accumulator", mad, i.dst.mme = GEN_MME0);
    BREAKS("aligned to its type", add, i.src[1].byte = 2);
    BREAKS("does not exist", move, i.dst.nr = 128);
    BREAKS("does not exist", read_flag, i.src[0].nr += 2);
    BREAKS("does not exist", read_flag, i.src[0].byte = 4);
    BREAKS("so small a type", read_flag, i.src[0].type = GEN_UB);
    BREAKS("thread switch", read_control, i.thread_control = GEN_THREAD_NORMAL);
    BREAKS("addressed indirectly", read_flag, i.src[0].indirect = true);
    ALLOWS(indirect, i.src[0].address_offset = -512);
    BREAKS("-512 to 511", indirect, i.src[0].address_offset = 512);
}

TEST(sources)
{
    const struct gen_inst add_one = INST(ADD, 8, DST(10, Q), {PACKED(20, Q), IMM(1, D)});
    const struct gen_inst invert = INST(NOT, 8, DST(10, UD), {PACKED(20, UD)});

    BREAKS("only the last source", add_one, SWAP(i.src[0], i.src[1]));
    BREAKS("byte immediates", add_one, i.src[1].type = GEN_B);
    BREAKS("64-bit immediate", add_one, i.src[1].type = GEN_Q);
    BREAKS("immediate takes no modifier", add_one, i.src[1].negate = true);
    BREAKS("null register", add, i.src[0] = OPERAND(ARF(NULL, D)));
    ALLOWS(add, i.src[0] = OPERAND(ARF(FLAG, UW)));
    BREAKS("only the first source", add, i.src[1] = OPERAND(ARF(FLAG, UW)));
    ALLOWS(invert, i.src[0].negate = true);
    BREAKS("no absolute value", invert, i.src[0].abs = true);
    BREAKS("no source modifier", invert, i.op = GEN_BFREV, i.src[0].negate = true);
    ALLOWS(invert, i.op = GEN_BFREV, i.dst.type = i.src[0].type = GEN_D); /* As IGC has it. */
}

TEST(types)
{
    const struct gen_inst widening = INST(XOR, 8, DST(10, Q), {PACKED(20, Q), PACKED(30, Q)});
    const struct gen_inst to_double = INST(MOV, 8, DST(10, DF), {PACKED(20, W)});

    BREAKS("combination of types", add, i.src[1].type = GEN_F);
    BREAKS("combination of types", float_add, i.op = GEN_AND);
    BREAKS("combination of types", float_add, i.dst.type = GEN_D);
    BREAKS("combination of types", mul, i.src[0].type = GEN_Q);
    BREAKS("combination of types", mul, i.op = GEN_ADDC);
    BREAKS("combination of types", to_double, i.src[0].type = GEN_B);
    BREAKS("combination of types", to_double, i.src[0].type = GEN_HF);
    ALLOWS(widening, i.src[1].type = GEN_UB);
    BREAKS("combination of types", widening, i.dst.type = GEN_UB);
    BREAKS("exceed two registers", to_double, i.exec_size = 16);
    BREAKS("exceed two registers", add, i.exec_size = 32);
    ALLOWS(move, i = (struct gen_inst)INST(SMOV, 16, INDIRECT(DF, 0, 0, 1), {SCALAR(20, DF), IMM(1, UW)}));
}

TEST(conversions)
{
    const struct gen_inst to_byte = INST(MOV, 8, STRIDED_DST(10, B, 4), {PACKED(20, D)});
    const struct gen_inst copy_bytes = INST(MOV, 8, DST(10, B), {PACKED(20, B)});
    const struct gen_inst to_half = INST(MOV, 8, STRIDED_DST(10, HF, 2), {PACKED(20, W)});
    const struct gen_inst vector = INST(MOV, 4, DST(10, F), {IMM(0, VF)});

    BREAKS("ratio of their sizes", to_byte, i.dst.hstride = 1);
    BREAKS("ratio of their sizes", copy_bytes, i.saturate = true);
    ALLOWS(to_byte, i.dst.byte = 1);
    BREAKS("aligned to the operation", to_byte, i.dst.byte = 2);
    BREAKS("integer and half", to_half, i.dst.hstride = 1);
    BREAKS("integer and half", to_half, i.dst.byte = 2);
    BREAKS("multiple of 16 bytes", vector, i.dst.byte = 8);
    ALLOWS(vector, i.src[0].type = GEN_UV, i.dst.type = GEN_UD);
    BREAKS("at most four dwords", vector, i.src[0].type = GEN_UV, i.dst.type = GEN_UD, i.exec_size = 8);
    BREAKS("packed float", vector, i.dst.hstride = 2);
}

TEST(mixed_precision)
{
    const struct gen_inst widen = INST(MOV, 8, DST(10, F), {PACKED(20, HF)});
    const struct gen_inst narrow = INST(MOV, 8, DST(10, HF), {PACKED(20, F)});

    BREAKS("no indirect source", widen, i.src[0].indirect = true);
    BREAKS("limited to 8 channels", widen, i.exec_size = 16);
    BREAKS("limited to 8 channels", narrow, i.exec_size = 16);
    ALLOWS(narrow, i.exec_size = 16, i.dst.hstride = 2);
    BREAKS("packed from a multiple", narrow, i.dst.byte = 8);
    BREAKS("from the accumulator", narrow, i.src[0].file = GEN_ARF, i.src[0].nr = GEN_ARF_ACC);
}

TEST(regions)
{
    const struct gen_inst single = INST(MOV, 1, DST(10, D), {SCALAR(20, D)});
    const struct gen_inst per_row = INST(MOV, 16, DST(10, W), {INDIRECT(W, GEN_VXH, 1, 0)});

    BREAKS("no encoding", move, i.src[0].hstride = 3);
    BREAKS("width cannot exceed", move, i.exec_size = 4);
    BREAKS("width of 1 needs", add, i.src[1].hstride = 1);
    BREAKS("a single row", move, i.src[0].vstride = 16);
    BREAKS("single channel", single, i.src[0].vstride = 1);
    BREAKS("scalar needs", add, i.src[1].width = 2);
    ALLOWS(move, i.src[0] = OPERAND(REGION(20, D, 1, 1, 0)), i.src[0].byte = 4);
    BREAKS("row cannot cross", move, i.src[0].byte = 4);
    BREAKS("more than two registers", add, i.src[0].byte = 16);
    BREAKS("more than two registers", add, i.dst.hstride = 2);
    ALLOWS(move, i.dst.nr = 127);
    BREAKS("past the last register", add, i.dst.nr = 127);
    BREAKS("destination stride", move, i.dst.hstride = 0);
    BREAKS("address per row", per_row, i.src[0].indirect = false);
    BREAKS("more address registers", per_row, i.src[0].address = 1);
}

TEST(three_sources)
{
    const struct gen_inst doubles =
        INST(MAD, 1, DST(10, DF), {SCALAR(20, DF), SCALAR(30, DF), SCALAR(40, DF)});
    const struct gen_inst extract = INST(BFE, 8, DST(10, D), {SCALAR(20, D), SCALAR(30, D), PACKED(40, D)});

    BREAKS("Align16 destination", mad, i.dst.hstride = 2);
    BREAKS("direct general registers", mad, i.src[2] = OPERAND(IMM(0, F)));
    BREAKS("packed, or scalar", mad, i.src[0] = OPERAND(REGION(20, F, 2, 1, 0)));
    BREAKS("packed, or scalar", madm, i.src[0] = OPERAND(SCALAR(20, F)));
    ALLOWS(mad, i.exec_size = 4, i.src[0].byte = 16, i.src[1].byte = 4);
    BREAKS("aligned to its size", mad, i.src[0].byte = 16);
    BREAKS("aligned to its size", mad, i.dst.byte = 16);
    BREAKS("no such predicate", mad, i.pred = GEN_PRED_ANY8H);
    BREAKS("1, 4, 8 or 16", doubles, i.exec_size = 2);
    BREAKS("single channel", madm, i.exec_size = 1);
    BREAKS("replicate a double", doubles, i.exec_size = 4);
    ALLOWS(doubles, i.dst.byte = 8, i.no_mask = true);
    BREAKS("start of a row", doubles, i.dst.byte = 8);
    BREAKS("share one type", extract, i.src[0].type = GEN_UD);
}

TEST(accumulators)
{
    const struct gen_inst product = INST(MUL, 8, ARF_DST(ACC, D), {PACKED(20, D), PACKED(30, UW)});
    const struct gen_inst floats = INST(MOV, 8, ARF_DST(ACC, F), {ARF(ACC, F)});
    const struct gen_inst words = INST(MOV, 8, ARF_DST(ACC, W), {PACKED(20, W)});
    const struct gen_inst high = INST(MACH, 8, DST(10, D), {PACKED(20, D), PACKED(30, D)});

    BREAKS("no 64-bit integers", product, i.dst.type = GEN_Q);
    BREAKS("only in acc0", product, i.exec_size = 16);
    BREAKS("only in acc0", product, i.dst.nr++);
    BREAKS("only one accumulator", floats, i.dst.nr++);
    BREAKS("odd words", words, i.dst.hstride = 2, i.dst.byte = 2);
    BREAKS("8 dword channels", high, i.exec_size = 16);
    BREAKS("8 dword channels", add, i.acc_write = true);
    BREAKS("dword times a word", product, i.src[1].type = GEN_D);
    BREAKS("as a pair", product, i.src[1].negate = true);
    BREAKS("as a pair", high, i.src[1].negate = true);
}

TEST(math)
{
    const struct gen_inst power =
        INST(MATH, 8, DST(10, F), {PACKED(20, F), SCALAR(30, F)}, .math = GEN_MATH_POW);
    const struct gen_inst root = INST(MATH, 8, DST(10, F), {SCALAR(20, F)}, .math = GEN_MATH_SQRT);
    const struct gen_inst divide =
        INST(MATH, 8, DST(10, D), {PACKED(20, D), SCALAR(30, D)}, .math = GEN_MATH_QUOTIENT);

    BREAKS("math writes", power, i.dst.indirect = true);
    BREAKS("math reads", power, i.src[0].indirect = true);
    BREAKS("this type", power, i.math = GEN_MATH_REMAINDER);
    BREAKS("this precision", root, i.dst.type = i.src[0].type = GEN_DF);
    ALLOWS(power, i.exec_size = 16, i.src[1].negate = true);
    BREAKS("limited to 8 channels", divide, i.exec_size = 16);
    BREAKS("limited to 8 channels", root, i.dst.type = i.src[0].type = GEN_HF, i.exec_size = 16);
    BREAKS("division takes no source modifier", divide, i.src[1].negate = true);
    BREAKS("stride and offset", power, i.src[0].byte = 16);
    BREAKS("stride and offset", power, i.dst.hstride = 2);
    BREAKS("halves with a stride of 2", power, i.src[0].type = GEN_HF);
    ALLOWS(root, i.dst.byte = 16);
    BREAKS("evenly", root, i.dst.byte = 4);
}

TEST(single_opcodes)
{
    const struct gen_inst wait = INST(WAIT, 1, {0}, {ARF(NOTIFY, UD)});

    BREAKS("needs a conditional modifier", add, i.op = GEN_CMP);
    ALLOWS(add, i.op = GEN_SEL, i.cond = GEN_COND_LT);
    BREAKS("either a predicate or", add, i.op = GEN_SEL);
    BREAKS("either a predicate or", add, i.op = GEN_SEL, i.cond = GEN_COND_LT, i.pred = GEN_PRED_NORMAL);
    ALLOWS(mul, i.src[1].type = GEN_W, i.src[1].negate = true);
    BREAKS("dword factor", mul, i.src[0].type = GEN_W);
    BREAKS("truncated dword product", mul, i.saturate = true);
    BREAKS("indirect source", move, i.op = GEN_MOVI);
    BREAKS("notification register", wait, i.src[0] = OPERAND(SCALAR(1, UD)));
}

TEST(branches)
{
    const struct gen_inst jump = BRANCH(JMPI, 1, .no_mask = true, .jip = 24);
    const struct gen_inst call = BRANCH(CALL, 8, .dst = DST(10, D));

    BREAKS("multiple of 8", jump, i.jip = 20);
    BREAKS("regardless of the mask", jump, i.no_mask = false);
    BREAKS("only arithmetic", jump, i.no_dd_check = true);
    BREAKS("return address", call, i.dst.type = GEN_W);
    BREAKS("computed target", call, i.op = GEN_RET);
}

TEST(sends)
{
    /* Two registers in each payload, and two in the response. */
    const struct gen_inst read = INST(SEND, 16, DST(10, UD), {BLOCK(20)}, .desc = 0x04205e01, .ex_desc = 0xc);
    const struct gen_inst write =
        INST(SENDS, 16, {0}, {BLOCK(20), BLOCK(22)}, .desc = 0x04025e01, .ex_desc = 0x8c);
    const struct gen_inst end = INST(SEND, 8, {0}, {BLOCK(112)}, .desc = 0x02000010, .ex_desc = 0x27);

    BREAKS("whole, direct", read, i.src[0].byte = 16);
    BREAKS("needs a payload", read, i.src[0] = OPERAND({0}));
    BREAKS("needs a payload", read, i.desc = 0x00205e01);
    BREAKS("only a split send", write, i.op = GEN_SEND);
    BREAKS("no encoding", read, i.ex_desc |= 0x400);
    BREAKS("no register", write, i.src[1] = OPERAND({0}));
    BREAKS("at most 16", read, i.desc = 0x05105e01);
    BREAKS("past the last register", read, i.dst.nr = 127);
    BREAKS("past the last register", write, i.src[1].nr = 127);
    BREAKS("cannot overlap", write, i.src[1].nr = 21);
    ALLOWS(read, i.dst.nr = i.src[0].nr = 125);
    ALLOWS(read, i.dst.nr = 126);
    BREAKS("cannot include r127", read, i.dst.nr = 126, i.src[0].nr = 125);
    BREAKS("r112 to r127", end, i.src[0].nr = 111);
    BREAKS("no response", end, i.desc |= 1 << 20);
}

TEST(pairs)
{
    const struct gen_inst power =
        INST(MATH, 8, DST(10, F), {PACKED(20, F), SCALAR(30, F)}, .math = GEN_MATH_POW);
    const struct gen_inst root = INST(MATH, 8, DST(10, F), {SCALAR(20, F)}, .math = GEN_MATH_SQRT);

    ck_assert_pstr_eq(gen_validate_pair(SKL, &power, &move), NULL);
    ck_assert_pstr_eq(gen_validate_pair(SKL, &root, &add), NULL);
    ck_assert_pstr_eq(gen_validate_pair(SKL, &power, &add),
                      "the instruction after pow or fdiv cannot write two registers");
}
