/* Networks of minima and maxima. */
#include "utests/ir/expect.h"

/* Each step extends the result of the one before, as the translation of a narrow integer does. */
static struct ir_function *network(const char *extension, unsigned bits, const char *op)
{
    const char *source = arena_printf(test_arena(), "%s%%v0 = %s.32 %%x bits=%u;", VALUES, extension, bits);

    for (unsigned i = 0; i < 10; i++)
        source = arena_printf(test_arena(),
                              "%s%%p%u = payload.32 index=1%u; %%e%u = %s.32 %%p%u bits=%u;"
                              "%%m%u = %s.32 %%v%u, %%e%u; %%v%u = %s.32 %%m%u bits=%u;",
                              source, i, i, i, extension, i, bits, i, op, i, i, i + 1, extension, i, bits);

    struct ir_function *function =
        parse_ir(arena_printf(test_arena(), "%sstore %%i, %%v10 space=1 bytes=4; return", source));
    ir_simplify(function);
    ir_narrow_to_16_bits(function);
    ir_remove_dead_code(function);
    return function;
}

TEST(a_network_runs_on_16_bits_if_its_order_holds_there)
{
    ck_assert_uint_eq(count_ops(network("zext", 8, "umax"), IR_UMAX, IR_B16), 10);
    ck_assert_uint_eq(count_ops(network("zext", 16, "umax"), IR_UMAX, IR_B16), 10);
    ck_assert_uint_eq(count_ops(network("sext", 16, "smin"), IR_SMIN, IR_B16), 10);
    ck_assert_uint_eq(count_ops(network("sext", 16, "umax"), IR_UMAX, IR_B16), 0);
}

TEST(only_its_result_is_extended)
{
    ck_assert_uint_eq(count_ops(network("sext", 16, "smin"), IR_SEXT, IR_B32), 1);
}

#define DISTANCE(bits)                                                                \
    VALUES "%a = zext.32 %x bits=" bits "; %b = zext.32 %y bits=" bits                \
           "; %max = umax.32 %a, %b; %min = umin.32 %a, %b;"                          \
           "%larger = zext.32 %max bits=" bits "; %smaller = zext.32 %min bits=" bits \
           "; %r = sub.32 %larger, %smaller" KEEP_32

TEST(the_distance_of_narrow_integers_needs_no_order)
{
    struct ir_function *narrow = parse_ir(DISTANCE("8")), *wide = parse_ir(DISTANCE("32"));

    ir_simplify(narrow);
    ir_simplify(wide);
    ck_assert_uint_eq(count_ops(narrow, IR_ABS, IR_B32), 1);
    ck_assert_uint_eq(count_ops(wide, IR_ABS, IR_B32), 0);
}
