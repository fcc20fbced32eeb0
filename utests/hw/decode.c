#include "utests/hw/instructions.h"

static const uint64_t move[2] = {0x2060020c00600001, 0x200000};
static const uint64_t scalar_mad[2] = {0x011000000040015b, 0x011f2406792023c9};

static size_t decode(const uint64_t raw[2], size_t size, struct gen_inst *inst)
{
    return gen_decode(SKL, (const uint8_t *)raw, size, inst);
}

TEST(a_masked_row_is_one_channel)
{
    struct gen_inst inst;

    ck_assert_uint_eq(decode(scalar_mad, GEN_INST_BYTES, &inst), GEN_INST_BYTES);
    ck_assert_uint_eq(inst.op, GEN_MAD);
    ck_assert_uint_eq(inst.exec_size, 1);
    ck_assert_uint_eq(inst.dst.byte, 12);
    ck_assert_uint_eq(inst.src[2].byte, 12);
    ck_assert_uint_eq(inst.src[2].vstride + inst.src[2].hstride, 0);
}

TEST(jmpi_counts_from_its_own_start)
{
    const uint64_t to_next[2] = {0x3400000400010020, 0x0e001400};
    struct gen_inst inst;

    ck_assert_uint_eq(decode(to_next, GEN_INST_BYTES, &inst), GEN_INST_BYTES);
    ck_assert_int_eq(inst.jip, GEN_INST_BYTES);
}

TEST(refuses_a_truncated_instruction)
{
    struct gen_inst inst;

    for (size_t size = 0; size < GEN_INST_BYTES; size++)
        ck_assert_uint_eq(decode(move, size, &inst), 0);
}

static const struct {
    const uint64_t *raw;
    uint64_t flip_low, flip_high;
} reserved[] = {
    {move, .flip_low = 0x7e},                    /* opcode */
    {move, .flip_low = 1 << 8},                  /* Align16 */
    {move, .flip_low = 0xf << 16},               /* predicate */
    {move, .flip_low = 4 << 21},                 /* execution size */
    {move, .flip_low = 7 << 24},                 /* condition */
    {move, .flip_low = UINT64_C(3) << 35},       /* register file */
    {move, .flip_low = UINT64_C(0xf) << 37},     /* type */
    {move, .flip_high = 7 << 18},                /* width */
    {scalar_mad, .flip_low = UINT64_C(1) << 49}, /* write mask .xw */
    {scalar_mad, .flip_high = 3},                /* swizzle .yyzw */
};

LOOP_TEST(refuses_reserved_values, ARRAY_SIZE(reserved))
{
    const uint64_t *good = reserved[_i].raw;
    const uint64_t bad[2] = {good[0] ^ reserved[_i].flip_low, good[1] ^ reserved[_i].flip_high};
    struct gen_inst inst;

    ck_assert_uint_eq(decode(good, GEN_INST_BYTES, &inst), GEN_INST_BYTES);
    ck_assert_uint_eq(decode(bad, GEN_INST_BYTES, &inst), 0);
}

static void expect_same_after_encoding(const struct gen_device *device, const struct gen_inst *inst,
                                       const char *text)
{
    uint8_t code[GEN_INST_BYTES];
    struct gen_inst again;
    struct text second = {0};

    ck_assert_uint_ne(gen_decode(device, code, gen_encode(device, inst, true, code), &again), 0);
    gen_print(device, &again, 0, &second);
    ck_assert_str_eq(second.data, text);
    text_free(&second);
}

LOOP_TEST(damaged_code_is_refused_or_understood, ARRAY_SIZE(chip_names))
{
    const struct gen_device *device = gen_device_by_name(chip_names[_i]);
    uint64_t random = 3;

    for (size_t i = 0; i < example_count * 500; i++) {
        uint8_t code[GEN_INST_BYTES] = {0};
        struct gen_inst inst;
        struct text text = {0};

        gen_encode(device, &example_insts[i % example_count], i & 1, code);
        for (int flips = 0; flips < 4; flips++)
            code[next_random(&random) % sizeof(code)] ^= 1 << next_random(&random) % 8;
        if (!gen_decode(device, code, sizeof(code), &inst))
            continue;
        gen_print(device, &inst, 0, &text);
        if (!gen_validate(device, &inst))
            expect_same_after_encoding(device, &inst, text.data);
        text_free(&text);
    }
}
