/* The device table, and the rules in which chips differ. */
#include "utests/hw/instructions.h"

#define CHIP(name) gen_device_by_name(#name)

TEST(chips_are_found_by_name_and_id)
{
    ck_assert_ptr_eq(gen_device_by_name(NULL), CHIP(skl));
    ck_assert_ptr_eq(CHIP(icllp), CHIP(icl));
    ck_assert_ptr_eq(CHIP(bxt), CHIP(apl));
    ck_assert_str_eq(CHIP(0x5917)->marketing_name, "Intel(R) UHD Graphics 620");
    ck_assert_ptr_null(CHIP(tgl));
    ck_assert_ptr_null(CHIP(0x9a49));
    ck_assert_ptr_null(gen_device_by_name(""));
}

TEST(each_row_is_whole)
{
    const struct gen_device *chip;

    for (size_t i = 0; (chip = gen_device_at(i)); i++) {
        ck_assert_ptr_eq(gen_device_by_pci_id(chip->pci_id), chip);
        ck_assert_uint_ge(chip->scratch_slots, gen_device_threads(chip));
        ck_assert_uint_le(chip->max_group_size, 8 * chip->eus_per_subslice * chip->threads_per_eu);
        ck_assert(gen_device_suits(gen_device_by_name(chip->name), chip));
    }
}

/* Four subslices a slice, and from Gen11 eight subslices of 64 threads. */
TEST(scratch_is_as_large_as_any_driver_makes_it)
{
    ck_assert_uint_eq(gen_device_safe_scratch_slots(CHIP(0x1626)), 448);
    ck_assert_uint_eq(gen_device_safe_scratch_slots(CHIP(skl)), 224);
    ck_assert_uint_eq(gen_device_safe_scratch_slots(CHIP(0x5a85)), 144);
    ck_assert_uint_eq(gen_device_safe_scratch_slots(CHIP(icl)), 512);
    ck_assert_uint_eq(gen_device_safe_scratch_slots(CHIP(jsl)), 512);
}

TEST(code_suits_only_chips_that_can_run_it)
{
    ck_assert(gen_device_suits(CHIP(skl), CHIP(cml)) && gen_device_suits(CHIP(glk), CHIP(kbl)));
    ck_assert(!gen_device_suits(CHIP(skl), CHIP(glk)) && !gen_device_suits(CHIP(bdw), CHIP(skl)));
    ck_assert(!gen_device_suits(CHIP(skl), CHIP(icl)) && !gen_device_suits(CHIP(icl), CHIP(jsl)));
    ck_assert(!gen_device_suits(CHIP(0x4e51), CHIP(jsl)));
}

TEST(local_sizes_have_two_encodings)
{
    ck_assert_uint_eq(gen_local_size_code(CHIP(bdw), 1), 1);
    ck_assert_uint_eq(gen_local_size_code(CHIP(bdw), 9 << 10), 4);
    ck_assert_uint_eq(gen_local_size_code(CHIP(skl), 9 << 10), 5);
    ck_assert_uint_eq(gen_local_size(CHIP(bdw), 16), 64 << 10);
    ck_assert_uint_eq(gen_local_size(CHIP(skl), 7), 64 << 10);
    ck_assert_uint_eq(gen_local_size(CHIP(bdw), 3), UINT32_MAX);
}

static const struct {
    const char *allows, *refuses, *rule;
    struct gen_inst inst;
} differences[] = {
    {"skl", "bdw", "no split send",
     INST(SENDS, 8, {0}, {BLOCK(20), BLOCK(30)}, .desc = 0x02026e01, .ex_desc = 0x4c)},
    {"skl", "bdw", "only in a mov", INST(ADD, 8, DST(10, F), {PACKED(20, F), PACKED(30, HF)})},
    {"icl", "bdw", "needs a stride", INST(MOV, 8, DST(10, HF), {PACKED(20, F)})},
    {"bdw", "skl", "limited to 8", INST(MOV, 16, DST(10, F), {PACKED(20, HF)})},
    {"icl", "bdw", "half-precision math", INST(MATH, 8, DST(10, HF), {PACKED(20, HF)}, .math = GEN_MATH_INV)},
    {"skl", "bdw", "split evenly", INST(MOV, 8, AT(10, D, 4, .hstride = 1), {PACKED(20, D)})},
    {"skl", "bdw", "one oword", INST(MOV, 4, AT(10, D, 4, .hstride = 1), {REGION(20, D, 4, 1, 0)})},
    {"skl", "glk", "one qword", INST(MOV, 8, DST(10, Q), {PACKED(20, D)})},
    {"skl", "glk", "one qword", INST(MUL, 8, DST(10, D), {PACKED(20, D), SCALAR(30, D)})},
    {"glk", "icl", "two dwords",
     INST(MUL, 8, STRIDED_DST(10, D, 2), {REGION(20, D, 2, 1, 0), SCALAR(30, D)})},
    {"skl", "glk", "reads direct", INST(MOV, 1, DST(10, Q), {AT(0, Q, 0, .indirect = true, .width = 1)})},
    {"glk", "icl", "no 64-bit integers", INST(MOV, 8, DST(10, Q), {REGION(20, D, 2, 1, 0)})},
    {"glk", "icl", "no doubles", INST(MOV, 4, DST(10, DF), {PACKED(20, DF)})},
    {"skl", "icl", "only the first source", INST(ADD, 8, DST(10, D), {PACKED(20, D), SCALAR(30, UB)})},
    {"skl", "icl", "cannot overlap",
     INST(SEND, 8, DST(20, UD), {BLOCK(20)}, .desc = 0x02106e00, .ex_desc = 0xc)},
    {"skl", "icl", "this operation",
     INST(MADM, 8, DST(10, F), {PACKED(20, F), PACKED(30, F), PACKED(40, F)})},
    {"icl", "skl", "this operation", INST(ROL, 8, DST(10, UD), {PACKED(20, UD), PACKED(30, UD)})},
    {"icl", "skl", "integer mad", INST(MAD, 8, DST(10, D), {PACKED(20, D), PACKED(30, D), SCALAR(40, W)})},
    {"skl", "icl", "multiple of 8 bytes",
     INST(MAD, 1, AT(10, F, 4, .hstride = 1), {SCALAR(20, F), SCALAR(30, F), SCALAR(40, F)},
          .no_mask = true)},
    {"skl", "icl", "third source",
     INST(MAD, 4, AT(10, F, 16, .hstride = 1), {PACKED(20, F), PACKED(30, F), PACKED(40, F)})},
};

LOOP_TEST(a_rule_holds_on_one_chip_and_not_another, ARRAY_SIZE(differences))
{
    expect_difference(differences[_i].allows, differences[_i].refuses, differences[_i].rule,
                      &differences[_i].inst);
}

TEST(an_instruction_is_a_few_forms)
{
    const struct gen_inst add =
        INST(ADD, 16, DST(10, D), {REGION(20, W, 16, 8, 2), IMM(1, W)}, .saturate = true);
    struct text forms = {0};

    gen_list_forms(&add, 0, &forms);
    ck_assert_str_eq(forms.data, "control add saturate d\ntypes add d <- w w\n"
                                 "region basic 4-byte <1> in two registers <- 2-byte <2> in two registers\n"
                                 "control add src1 immediate of 16 bits\n");
    text_free(&forms);
}
