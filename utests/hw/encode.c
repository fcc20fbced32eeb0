/* The expected bytes are those of iga64. */
#include "utests/hw/instructions.h"

static const struct {
    struct gen_inst inst;
    uint64_t high, low;
} encodings[] = {
    {INST(MOV, 8, DST(3, UD), {REGION(0, UD, 1, 1, 0)}, .no_mask = true), 0x200000, 0x2060020c00600001},
    {INST(MOV, 8, DST(3, D), {IMM(0xfffb, W)}), 0xfffbfffb00000000, 0x20601e2800600001},
    {INST(MOV, 8, DST(3, DF), {IMM(0x3fb999999999999a, DF)}), 0x3fb999999999999a, 0x206056c800600001},
    {BRANCH(JMPI, 1, .no_mask = true, .pred = GEN_PRED_NORMAL), 0xfffffff00e001400, 0x3400000400010020},
    {BRANCH(IF, 16, .pred = GEN_PRED_NORMAL, .uip = 16), 0x10, 0x20000e0000810022},
    {INST(SENDS, 16, {.type = GEN_W}, {BLOCK(2), BLOCK(4)}, .desc = 0x04025e01, .ex_desc = 0x8c),
     0x04025e0100000042, 0x000040700c800033},
};

LOOP_TEST(encodes_known_instructions, ARRAY_SIZE(encodings))
{
    uint64_t raw[2];

    ck_assert_uint_eq(gen_encode(SKL, &encodings[_i].inst, false, (uint8_t *)raw), GEN_INST_BYTES);
    ck_assert_uint_eq(raw[0], encodings[_i].low);
    ck_assert_uint_eq(raw[1], encodings[_i].high);
}

static size_t size_of(const struct gen_inst *inst, bool compact)
{
    uint8_t code[GEN_INST_BYTES];

    return gen_encode(SKL, inst, compact, code);
}

TEST(compacts_only_when_allowed)
{
    struct gen_inst add = INST(ADD, 16, DST(10, F), {REGION(20, F, 8, 8, 1), SCALAR(30, F)});

    ck_assert_uint_eq(size_of(&add, true), GEN_COMPACT_BYTES);
    ck_assert_uint_eq(size_of(&add, false), GEN_INST_BYTES);
}

TEST(compacts_immediates_of_13_bits)
{
    static const int32_t values[] = {-4097, -4096, 4095, 4096};

    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        struct gen_inst add = INST(ADD, 8, DST(10, D), {REGION(20, D, 8, 8, 1), IMM((uint32_t)values[i], D)});

        ck_assert_uint_eq(size_of(&add, true), i == 1 || i == 2 ? GEN_COMPACT_BYTES : GEN_INST_BYTES);
    }
}

static struct text text_of(const struct gen_device *device, const struct gen_inst *inst)
{
    struct text text = {0};

    gen_print(device, inst, 0, &text);
    return text;
}

LOOP_TEST(decoding_undoes_encoding, ARRAY_SIZE(chip_names))
{
    const struct gen_device *device = gen_device_by_name(chip_names[_i]);
    uint64_t random = 2;

    for (size_t i = 0; i < example_count * 50; i++) {
        if (gen_validate(device, &example_insts[i % example_count]))
            continue;

        struct gen_inst inst = mutate_inst(device, &example_insts[i % example_count], &random), decoded;
        uint8_t code[GEN_INST_BYTES];
        size_t size = gen_encode(device, &inst, i & 1, code);

        ck_assert_uint_eq(gen_decode(device, code, size, &decoded), size);
        ck_assert_pstr_eq(gen_validate(device, &decoded), NULL);

        struct text before = text_of(device, &inst), after = text_of(device, &decoded);
        ck_assert_str_eq(after.data, before.data);
        text_free(&before);
        text_free(&after);
    }
}
