/* The lowering for chips with doubles but no 64-bit integers, without halves, or whose walker starts at zero.
 */
#include <math.h>

#include "ir/lower/pairs.h"
#include "utests/ir/expect.h"

static struct ir_function *after(bool (*pass)(struct ir_function *), const char *chip, const char *source)
{
    struct ir_function *function = parse_ir(source);

    function->device = gen_device_by_name(chip);
    run_pass(pass, function);
    ir_remove_dead_code(function);
    return function;
}

#define CHOICE(op) VALUES "%c = eq.bool %i, %x; %s = " op ".64 %p, %q; %r = select.64 %c, %s, %q" KEEP_64

TEST(a_choice_between_doubles_stays_whole)
{
    ck_assert_uint_eq(count_ops(after(ir_split_wide, "hsw", CHOICE("fadd")), IR_SELECT, IR_B64), 1);
    ck_assert_uint_eq(count_ops(after(ir_split_wide, "hsw", CHOICE("xor")), IR_SELECT, IR_B64), 0);
}

#define HALF_SUM VALUES "%h = f2f.16 %x; %g = f2f.16 %y; %s = fadd.16 %h, %g; %r = f2f.32 %s" KEEP_32

TEST(halves_are_added_as_floats_only_where_they_must_be)
{
    ck_assert_uint_eq(count_ops(after(ir_widen_halves, "hsw", HALF_SUM), IR_FADD, IR_B32), 1);
    ck_assert_uint_eq(count_ops(after(ir_widen_halves, "bdw", HALF_SUM), IR_FADD, IR_B16), 1);
}

#define GROUP "%g = group_id.32 axis=1; %r = xor.32 %g, 5:32; store %g, %r space=1 bytes=4; return"

TEST(the_first_group_is_added_once)
{
    ck_assert_uint_eq(count_ops(after(ir_offset_group_ids, "hsw", GROUP), IR_ADD, IR_B32), 1);
    ck_assert_uint_eq(count_ops(after(ir_offset_group_ids, "bdw", GROUP), IR_ADD, IR_B32), 0);
}

#define BYTE VALUES "%t = load.tuple %i space=5 bytes=1; %r = extract.32 %t" KEEP_32

TEST(only_ivy_bridge_takes_a_byte_out_of_its_dword)
{
    ck_assert_uint_eq(count_ops(after(ir_lower_small_accesses, "ivb", BYTE), IR_SHR, IR_B32), 1);
    ck_assert_uint_eq(count_ops(after(ir_lower_small_accesses, "hsw", BYTE), IR_SHR, IR_B32), 0);
}

static const double doubles[] = {
    0,
    -0.0,
    1,
    0x1.000001p0,
    0x1.0000010000001p0,
    0x1.000003p0,
    -0x1.ffffffp5,
    0x1p-126,
    0x1.ffffffp-127,
    0x1p-200,
    0x1.fffffep127,
    0x1.fffffefp127,
    0x1.ffffffp127,
    -0x1.8p300,
    INFINITY,
};

static uint32_t rounded(uint64_t bits)
{
    struct ir_function *function = parse_ir("return");
    struct ir_builder b = ir_builder_before(function, function->blocks.items[0]->last);
    struct ir_inst *result = pair_round_to_float(&b, pair_of(&b, ir_const(function, IR_B64, bits)));

    ck_assert_uint_eq(result->op, IR_CONST);
    return result->value;
}

LOOP_TEST(a_double_is_rounded_to_the_nearest_float, ARRAY_SIZE(doubles))
{
    float nearest = (float)doubles[_i];
    uint64_t wide;
    uint32_t expected;

    memcpy(&wide, &doubles[_i], sizeof(wide));
    memcpy(&expected, &nearest, sizeof(expected));
    ck_assert_uint_eq(rounded(wide), expected);
}

TEST(a_nan_stays_one_whatever_its_bits)
{
    ck_assert_uint_eq(rounded(0x7ff0000000000001), 0x7fc00000);
}
