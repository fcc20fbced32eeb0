/* Each pattern of selection, followed by a near miss. */
#include "utests/backend/expect.h"

#define ON(chip, text) chip, "simd8,noschedule", LOADED text STORE_R

static const struct outline_case operands[] = {
    {ON("skl", "%n = fneg.32 %u; %b = fabs.32 %v; %r = fadd.32 %n, %b"), "send(8); add(8) f -f |f; sends(8)"},
    {ON("skl", "%n = fneg.32 %u; %r = add.32 %n, %v"), "xor(8) d d #d; add(8) d d d"},
    {ON("skl", "%n = not.32 %u; %r = and.32 %n, %v"), "send(8); and(8) d -d d; sends(8)"},
    {ON("skl", "%n = not.32 %u; %r = add.32 %n, %v"), "not(8) d d; add(8) d d d"},
    {ON("skl", "%h = shr.32 %v, 16:32; %r = add.32 %u, %h"), "send(8); add(8) d d uw; sends(8)"},
    {ON("skl", "%h = shr.32 %v, 15:32; %r = add.32 %u, %h"), "shr(8) ud ud #ud; add(8) d d d"},
    {ON("skl", "%m = add.32 %x, %y; %r = xor.32 %u, %m"), "W add(1) d d0 d0; xor(8) d d d0"},
    {ON("skl", "%m = add.32 %x, %v; %r = xor.32 %u, %m"), "add(8) d d0 d; xor(8) d d d"},
};

LOOP_TEST(an_operand_applies_what_it_can, ARRAY_SIZE(operands))
{
    expect_outline(&operands[_i]);
}

static const struct outline_case results[] = {
    {ON("skl", "%s = fadd.32 %u, %v; %r = saturate.32 %s"), "send(8); add.sat(8) f f f; sends(8)"},
    {ON("skl", "%s = fmax.32 %u, %v; %r = saturate.32 %s"), "sel.ge(8) f f f; mov.sat(8) f f"},
    {ON("skl", "%s = fadd.32 %u, %v; %c = saturate.32 %s; %r = fmul.32 %c, %s"),
     "add(8) f f f; mov.sat(8) f f"},
    {ON("skl", "%r = fadd.32 %u, %v; %c = flt.bool %r, 0:32; store %a, %u, %c space=6 bytes=4 guarded"),
     "add.lt(8) f f f; (f0.0) sends(8)"},
    {ON("skl", "%r = add.32 %u, %v; %c = slt.bool %r, 0:32; store %a, %u, %c space=6 bytes=4 guarded"),
     "add(8) d d d; cmp.lt(8) d d #d"},
};

LOOP_TEST(a_result_is_saturated_or_compared_where_it_is_made, ARRAY_SIZE(results))
{
    expect_outline(&results[_i]);
}

#define ROTATED_BY(left, right) "%l = shl.32 %u, " left ":32; %h = shr.32 %u, " right ":32; %r = or.32 %l, %h"

static const struct outline_case chips[] = {
    {ON("skl", "%r = mul.32 %u, %v"), "send(8); mul(8) d d d; sends(8)"},
    {ON("icl", "%r = mul.32 %u, %v"), "mul(8) d d uw; mul(8) d d uw; shl(8) d d #d; add(8) d d d"},
    {ON("icl", "%r = mul.32 %u, 1000:32"), "send(8); mul(8) d d #uw; sends(8)"},
    {ON("skl", "%r = fmin.32 %u, %v"), "send(8); sel.lt(8) f f f; sends(8)"},
    {ON("bdw", "%r = fmin.32 %u, %v"), "sel.lt(8) f f #f; sel.lt(8) f f #f; sel.lt(8) f f f"},
    {ON("bdw", "%r = fmin.32 %u, %v finite"), "send(8); sel.lt(8) f f f"},
    {ON("icl", ROTATED_BY("7", "25")), "send(8); rol(8) ud ud ud0; sends(8)"},
    {ON("icl", ROTATED_BY("7", "26")), "send(8); shr(8) ud ud #ud; bfi2(8) d d0 d d; sends(8)"},
    {ON("skl", ROTATED_BY("7", "25")), "send(8); shr(8) ud ud #ud; bfi2(8) d d0 d d; sends(8)"},
    {ON("skl", ROTATED_BY("6", "25")), "shl(8) d d #d; shr(8) ud ud #ud; or(8) d d d"},
    {ON("skl", ROTATED_BY("8", "24")), "send(8); shl(8) d d #d; or(8) d d ub; sends(8)"},
    {ON("bdw", "%r = bit_reverse.32 %u"), "bfrev(8) d d"},
};

LOOP_TEST(a_chip_gets_a_longer_sequence_only_where_it_needs_one, ARRAY_SIZE(chips))
{
    expect_outline(&chips[_i]);
}

#define BRANCH_ON(value)                                                                                   \
    "%c = eq.bool " value ", 5:32; branch %c, b1, b2; b1: from b0; store %a, %v space=6 bytes=4; jump b2;" \
    "b2: from b0, b1; %r = not.32 %u"

static const struct outline_case branches[] = {
    {ON("skl", BRANCH_ON("%x")), "W cmp.eq(1) d d0 #d; W (~f0.0) jmpi(1); sends(8); not(8) d d"},
    {ON("skl", BRANCH_ON("%u")), "cmp.eq(8) d d #d; (f0.0) goto(8); sends(8); join(8)"},
    {ON("icl", BRANCH_ON("%u")), "cmp.eq(8) d d #d; (~f0.0) goto(8); sends(8); join(8)"},
};

LOOP_TEST(lanes_wait_only_where_they_disagree, ARRAY_SIZE(branches))
{
    expect_outline(&branches[_i]);
}

#define LOOP_OF(operation, operands)                                               \
    VALUES "%a = shl.32 %i, 2:32; jump b1; b1: from b0, b1; %n = phi.32 0:32, %m;" \
           "%old = atomic.32 %a, " operands " space=5 operation=" operation ";"    \
           "%m = add.32 %n, 1:32; %c = ult.bool %m, %x; branch %c, b1, b2; b2: from b1; return"

TEST(a_loop_of_compare_exchanges_is_not_given_the_widest_threads)
{
    ck_assert_uint_eq(code_of("skl", "", LOOP_OF("10", "%n, %y")).kernel->simd_width, 16);
    ck_assert_uint_eq(code_of("skl", "", LOOP_OF("9", "%n")).kernel->simd_width, 32);
}
