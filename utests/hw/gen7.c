/* Gen7's rules and layouts. intel-gen4disasm judges what iga64, which has only Haswell, cannot. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "hw/gen7.h"
#include "hw/isa/spelling.h"
#include "utests/hw/instructions.h"

#define IVB gen_device_by_name("ivb")
#define ROW(n, t) REGION(n, t, 8, 8, 1)

static const struct {
    const char *allows, *refuses, *rule;
    struct gen_inst inst;
} differences[] = {
    {"bdw", "hsw", "no goto", BRANCH(JOIN, 16, .jip = 16)},
    {"bdw", "hsw", "calls", BRANCH(CALL, 8, .dst = DST(3, D), .jip = 16)},
    {"bdw", "hsw", "256 KiB", BRANCH(WHILE, 16, .jip = -(256 << 10) - 8)},
    {"hsw", "ivb", "256 KiB", BRANCH(JMPI, 1, .no_mask = true, .pred = GEN_PRED_NORMAL, .jip = 1 << 20)},
    {"bdw", "hsw", "only converts", INST(ADD, 8, DST(10, HF), {ROW(20, HF), ROW(30, HF)})},
    {"hsw", "ivb", "immediate double", INST(MOV, 1, DST(10, DF), {IMM(0, DF)})},
    {"bdw", "hsw", "cannot invert",
     INST(AND, 8, DST(10, D), {AT(20, D, 0, .width = 1, .negate = true), ROW(30, D)})},
    {"bdw", "hsw", "no immediate", INST(MATH, 8, DST(10, F), {ROW(20, F), IMM(0, F)}, .math = GEN_MATH_POW)},
    {"bdw", "hsw", "thread switch",
     INST(CMP, 8, ARF_DST(NULL, D), {ROW(20, D), ROW(30, D)}, .cond = GEN_COND_LT)},
    {"hsw", "ivb", "16 dwords", INST(CMP, 16, DST(10, D), {ROW(20, D), ROW(30, D)}, .cond = GEN_COND_LT)},
    {"hsw", "ivb", "at most 8", INST(MAD, 16, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)})},
    {"ivb", "hsw", "at most 8", INST(BFI1, 16, DST(10, D), {ROW(20, D), ROW(30, D)})},
    {"bdw", "hsw", "two dwords", INST(MUL, 8, DST(10, D), {ROW(20, D), ROW(30, D)})},
    {"hsw", "bdw", "times a word", INST(MUL, 8, ARF_DST(ACC, D), {ROW(20, D), ROW(30, D)})},
    {"hsw", "ivb", "first eight",
     INST(MACH, 8, DST(10, D), {ROW(20, D), ROW(30, D)}, .acc_write = true, .first_channel = 8)},
    {"bdw", "hsw", "come from two", INST(MOV, 16, DST(10, D), {REGION(20, UB, 16, 16, 1)})},
    {"bdw", "hsw", "lie alike",
     INST(MOV, 16, DST(10, D), {AT(20, W, 16, .vstride = 8, .width = 8, .hstride = 1)})},
    {"bdw", "hsw", "eight results", INST(MOV, 8, STRIDED_DST(10, D, 2), {SCALAR(20, D)})},
    {"bdw", "hsw", "32 channels", INST(MOV, 32, DST(10, W), {SCALAR(20, W)})},
    {"bdw", "hsw", "a0.7", INST(MOV, 16, ARF_DST(ADDRESS, UW), {SCALAR(20, UW)})},
    {"hsw", "ivb", "only four doubles", INST(MOV, 8, DST(10, DF), {PACKED(20, DF)})},
    {"hsw", "ivb", "scalar double", INST(MOV, 8, DST(10, DF), {SCALAR(20, DF)}, .no_mask = true)},
    {"bdw", "hsw", "no such message",
     INST(SEND, 8, DST(10, UD), {BLOCK(20)}, .desc = 0x028c3000, .ex_desc = 0xa)},
};

LOOP_TEST(a_rule_holds_on_one_chip_and_not_another, ARRAY_SIZE(differences))
{
    expect_difference(differences[_i].allows, differences[_i].refuses, differences[_i].rule,
                      &differences[_i].inst);
}

/* With one space between words. */
static struct text disassemble(const struct gen_inst *insts, size_t count)
{
    static const char path[] = BINARY_DIR "/tests/gen7.hex";
    FILE *file = fopen(path, "we");
    struct text listing = {0};

    ck_assert_ptr_nonnull(file);
    for (size_t i = 0; i < count; i++) {
        uint32_t code[GEN_INST_BYTES / sizeof(uint32_t)];

        ck_assert_pstr_eq(gen_validate(IVB, &insts[i]), NULL);
        gen_encode(IVB, &insts[i], false, (uint8_t *)code);
        fprintf(file, "{ 0x%08x, 0x%08x, 0x%08x, 0x%08x },\n", code[0], code[1], code[2], code[3]);
    }
    ck_assert_int_eq(fclose(file), 0);
    file = popen("intel-gen4disasm -g 7 " BINARY_DIR "/tests/gen7.hex | tr -s ' \\t\\n' ' '", "re");
    ck_assert_ptr_nonnull(file);
    text_printf(&listing, " ");
    for (int c; (c = fgetc(file)) != EOF;)
        text_printf(&listing, "%c", c);
    ck_assert_int_eq(pclose(file), 0);
    return listing;
}

static const struct {
    struct gen_inst inst;
    const char *text;
} readings[] = {
    {BRANCH(IF, 16, .pred = GEN_PRED_NORMAL, .flag = 1, .jip = 48, .uip = 64), "(+f0.1) if(16) 8 6 "},
    {BRANCH(WHILE, 8, .jip = -64), "while(8) -8 "},
    {BRANCH(BREAK, 16, .pred = GEN_PRED_NORMAL, .flag = 2, .jip = 32, .uip = 48), "(+f1) break(16) 6 4 "},
    {BRANCH(JMPI, 1, .no_mask = true, .jip = 80), "jmpi(1) 8 "},
    {BRANCH(JMPI, 1, .no_mask = true, .jip = 1 << 20), "1048576D"},
    {INST(MAD, 8, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)}, .first_channel = 8),
     "mad(8) g10<1>F g20<4,1,1>F g30<4,1,1>F g40<4,1,1>F { align16 WE_normal 2Q }"},
    {INST(MOV, 4, DST(10, DF), {PACKED(20, F)}), "g20<1,2,0>F"},
    {INST(SEND, 8, DST(10, UD), {BLOCK(20)}, .desc = 0x02106e03, .ex_desc = 0xc),
     "data (3, 46, 5) mlen 1 rlen 1"},
};

LOOP_TEST(gen4disasm_reads_ivy_bridges_own_forms, ARRAY_SIZE(readings))
{
    struct text listing = disassemble(&readings[_i].inst, 1);

    ck_assert_msg(strstr(listing.data, readings[_i].text), "got '%s'", listing.data);
    text_free(&listing);
}

/* It knows no doubles, and none of the opcodes that came with Gen7. */
static bool is_plain(const struct gen_inst *inst)
{
    static const uint8_t known[] = {GEN_MOV, GEN_SEL, GEN_NOT, GEN_AND, GEN_OR,  GEN_XOR,
                                    GEN_SHR, GEN_SHL, GEN_ASR, GEN_ADD, GEN_MUL, GEN_MACH};

    if (!memchr(known, inst->op, sizeof(known)) || inst->dst.file != GEN_GRF || inst->dst.indirect ||
        inst->dst.type == GEN_DF || inst->dst.type == GEN_HF)
        return false;
    for (const struct gen_operand *src = inst->src; src < inst->src + gen_source_count(inst); src++)
        if (src->file != GEN_GRF || src->indirect || src->type == GEN_DF || src->type == GEN_HF)
            return false;
    return true;
}

static void print_operand(struct text *out, const struct gen_operand *operand, bool is_source)
{
    text_printf(out, " %s%sg%u", operand->negate ? "-" : "", operand->abs ? "(abs)" : "", operand->nr);
    if (operand->byte)
        text_printf(out, ".%u", operand->byte / element_size(operand));
    if (is_source)
        text_printf(out, "<%u,%u,%u>", operand->vstride, operand->width, operand->hstride);
    else
        text_printf(out, "<%u>", operand->hstride);
    for (const char *letter = gen_types[operand->type].name; *letter; letter++)
        text_printf(out, "%c", toupper(*letter));
}

TEST(gen4disasm_reads_our_operands_as_we_do)
{
    enum { COUNT = 2000 };
    static struct gen_inst insts[COUNT];
    uint64_t random = 3;

    for (size_t count = 0, i = 0; count < COUNT; i++) {
        if (gen_validate(IVB, &example_insts[i % example_count]))
            continue;
        insts[count] = mutate_inst(IVB, &example_insts[i % example_count], &random);
        count += is_plain(&insts[count]);
    }

    struct text listing = disassemble(insts, COUNT);
    char *rest = listing.data;
    for (const struct gen_inst *inst = insts; inst < insts + COUNT; inst++) {
        const char *line = strsep(&rest, ";");
        struct text operands = {0};

        text_printf(&operands, "(%u)", inst->exec_size);
        print_operand(&operands, &inst->dst, false);
        for (unsigned i = 0; i < gen_source_count(inst); i++)
            print_operand(&operands, &inst->src[i], true);
        ck_assert_msg(strstr(line, gen_opcodes[inst->op].name) && strstr(line, operands.data),
                      "'%s' is not %s%s", line, gen_opcodes[inst->op].name, operands.data);
        ck_assert_int_eq(strstr(line, "WE_all") != NULL, inst->no_mask);
        text_free(&operands);
    }
    text_free(&listing);
}

/* The dwords are those of Mesa's gen7.xml. */
TEST(a_walker_is_narrowed_and_widened_again)
{
    uint32_t wide[GEN7_WIDEST_COMMAND] = {GEN_GPGPU_WALKER}, narrow[GEN7_WIDEST_COMMAND],
             again[GEN7_WIDEST_COMMAND];
    const uint32_t wanted[] = {0x71050009, 0, 0x40000003, 0, 5, 0, 6, 0, 7, 0xff, 0};

    gen_set(wide, GEN_WALKER_SIMD, 1);
    gen_set(wide, GEN_WALKER_LAST_THREAD_X, 3);
    gen_set(wide, GEN_WALKER_RIGHT_MASK, 0xff);
    for (unsigned axis = 0; axis < 3; axis++)
        gen_set(wide, GEN_WALKER_END_GROUP(axis), 5 + axis);
    ck_assert_uint_eq(gen7_narrow_command(wide, narrow), ARRAY_SIZE(wanted));
    ck_assert_mem_eq(narrow, wanted, sizeof(wanted));
    ck_assert(gen7_widen_command(narrow, again));
    ck_assert_mem_eq(again, wide, GEN_GPGPU_WALKER_DWORDS * sizeof(*wide));
}

TEST(an_address_has_one_dword_on_gen7)
{
    ck_assert_uint_eq(gen7_command_field(GEN_PIPE_CONTROL, GEN_PIPE_ADDRESS), GEN_ADDRESS(2, 31, 2));
    ck_assert_uint_eq(gen7_command_field(GEN_STATE_BASE_ADDRESS, GEN_BASE_ADDRESS(GEN_HEAP_DYNAMIC)),
                      GEN_ADDRESS(3, 31, 12));
    ck_assert_uint_eq(gen7_state_field(GEN7_SURFACE, GEN_SURFACE_ADDRESS), GEN_ADDRESS(1, 31, 0));
    ck_assert_uint_eq(gen7_state_field(GEN7_SURFACE, GEN_SURFACE_LAYER_PITCH), 0);
}
