#include "utests/ir/expect.h"

static unsigned wide_xors(const char *source, const char *chip)
{
    struct ir_function *function = parse_ir(source);

    function->device = gen_device_by_name(chip);
    run_pass(ir_split_wide, function);
    ir_remove_dead_code(function);
    return count_ops(function, IR_XOR, IR_B64);
}

#define LOGIC "%v = pack.64 %i, %x; %w = xor.64 %v, %p; %r = and.64 %w, %q" KEEP_64
#define ADDRESS \
    "%a = atomic.64 %p, %q; %w = xor.64 %a, %p; %t = load.tuple %w bytes=4; %r = extract.32 %t" KEEP_32

TEST(logic_between_dwords_is_done_on_dwords)
{
    ck_assert_uint_eq(wide_xors(VALUES LOGIC, "skl"), 0);
}

TEST(what_comes_and_goes_whole_stays_whole_if_the_chip_can)
{
    ck_assert_uint_eq(wide_xors(VALUES ADDRESS, "skl"), 1);
    ck_assert_uint_eq(wide_xors(VALUES ADDRESS, "icl"), 0);
}

TEST(a_scalar_stays_whole)
{
    ck_assert_uint_eq(wide_xors(VALUES "%r = xor.64 %p, %q" KEEP_64, "skl"), 1);
}
