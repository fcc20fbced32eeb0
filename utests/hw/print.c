#include <string.h>

#include "utests/hw/instructions.h"

static const struct {
    struct gen_operand immediate;
    const char *text;
} immediates[] = {
    {IMM(0xfffb, W), " -5:w"},
    {IMM(0xfffb, UW), " 0xFFFB:uw"},
    {IMM(0x76543210, V), " 0x76543210:v"},
    {IMM(0x80000000, F), " -0.0:f"},
    {IMM(0x3dcccccd, F), " 0.1:f"},
    {IMM(0x501502f9, F), " 1e+10:f"},
    {IMM(0x3eaaaaab, F), " 0x3EAAAAAB:f"},
    {IMM(0x00000001, F), " 1.4013e-45:f"},
    {IMM(0xff800000, F), " -inf:f"},
    {IMM(0xffc00001, F), " -qnan(0x1):f"},
    {IMM(0x7f800001, F), " snan(0x1):f"},
    {IMM(0x3800, HF), " 0.5:hf"},
    {IMM(0x3555, HF), " 0x3555:hf"},
    {IMM(0x3fb999999999999a, DF), " 0.1:df"},
};

LOOP_TEST(prints_immediates_exactly, ARRAY_SIZE(immediates))
{
    struct gen_inst move = INST(MOV, 1, DST(1, F), {immediates[_i].immediate});
    struct text text = {0};

    gen_print(SKL, &move, 0, &text);
    ck_assert_str_eq(strrchr(text.data, ' '), immediates[_i].text);
    text_free(&text);
}

TEST(labels_branch_targets_and_stops_at_bad_bytes)
{
    const struct gen_inst nop = {.op = GEN_NOP}, loop = BRANCH(WHILE, 8, .jip = -16);
    uint8_t code[4][GEN_INST_BYTES] = {[3] = {0x7f}};
    struct text listing = {0};

    gen_encode(SKL, &nop, false, code[0]);
    gen_encode(SKL, &nop, false, code[1]);
    gen_encode(SKL, &loop, false, code[2]);
    ck_assert(!gen_disassemble(SKL, (const uint8_t *)code, sizeof(code), &listing));
    ck_assert_str_eq(listing.data, "L0:\n"
                                   "        nop\n"
                                   "L16:\n"
                                   "        nop\n"
                                   "        while (8|M0)             L16\n"
                                   "L48:\n"
                                   "error: the bytes at offset 48 are not an instruction\n");
    text_free(&listing);
}
