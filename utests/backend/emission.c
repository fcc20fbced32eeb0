/* How an instruction is split for the hardware, and where branches go. */
#include "backend/mir/mir.h"
#include "utests/backend/expect.h"

#define ON(chip, width, text) chip, "noschedule,simd" width, LOADED text STORE_R

static const struct outline_case parts[] = {
    {ON("skl", "16", "%r = add.32 %u, %v"), "send(16); add(16) d d d; sends(16)"},
    {ON("skl", "32", "%r = add.32 %u, %v"), "add(16) d d d; add(16@16) d d d; sends(16); sends(16@16)"},
    {ON("skl", "32", "%r = add.32 %x, %y"), "W add(1) d d0 d0; mov(16) ud ud0; mov(16@16) ud ud0"},
    {ON("skl", "16", "%r = udiv.32 %u, %v"), "math(8) ud ud ud; math(8@8) ud ud ud"},
    {ON("skl", "16", "%r = sqrt.32 %u"), "send(16); math(16) f f; sends(16)"},
    {ON("skl", "16", "%w = f2f.64 %u; %s = fadd.64 %w, %w; %r = high.32 %s"),
     "add(8) df df df; add(8@8) df df df"},
    {ON("skl", "16", "%r = umul_high.32 %u, %v"),
     "mul(8) ud ud uw; mach(8) ud ud ud; mul(8@8) ud ud uw; mach(8@8) ud ud ud"},
};

LOOP_TEST(an_instruction_is_split_only_as_far_as_it_must_be, ARRAY_SIZE(parts))
{
    expect_outline(&parts[_i]);
}

#define AFTER_POW "%w = pow.32 %u, %v; %r = fadd.32 %w, %u"

static const struct outline_case pairs[] = {
    {ON("skl", "16", AFTER_POW), "math(16) f f f; nop(1); add(16) f f f"},
    {ON("skl", "8", AFTER_POW), "math(8) f f f; add(8) f f f"},
    {ON("icl", "16", AFTER_POW), "math(16) f f f; add(16) f f f"},
};

LOOP_TEST(a_nop_follows_pow_only_before_a_write_of_two_registers, ARRAY_SIZE(pairs))
{
    expect_outline(&pairs[_i]);
}

TEST(the_second_half_of_a_value_lies_in_the_second_half_of_the_file)
{
    struct code code = code_of("skl", "simd32", LOADED "%r = xor.32 %u, %x" STORE_R);
    const struct gen_inst *first = nth_inst(code, GEN_XOR, 0), *second = nth_inst(code, GEN_XOR, 1);

    ck_assert_uint_eq(second->dst.nr, first->dst.nr + MIR_HALF_DISTANCE);
    ck_assert_uint_eq(second->src[0].nr, first->src[0].nr + MIR_HALF_DISTANCE);
    ck_assert_uint_eq(second->src[1].nr, first->src[1].nr);
}

TEST(only_code_with_floats_sets_their_mode)
{
    ck_assert_uint_eq(count_insts(code_of("skl", "", LOADED "%r = fadd.32 %u, %v" STORE_R), GEN_OR), 1);
    ck_assert_uint_eq(count_insts(code_of("skl", "", LOADED "%r = add.32 %u, %v" STORE_R), GEN_OR), 0);
}

TEST(a_thread_without_lanes_stops_at_the_nearest_join)
{
    struct code code = code_of(
        "skl", "simd8",
        LOADED "%c = eq.bool %u, 1:32; branch %c, b1, b2; b1: from b0; store %a, %u space=6 bytes=4; jump b3;"
               "b2: from b0; store %a, %v space=7 bytes=4; jump b3; b3: from b1, b2; return");
    const struct gen_inst *to_other_side = nth_inst(code, GEN_GOTO, 0), *to_end = nth_inst(code, GEN_GOTO, 1);

    ck_assert_int_eq(to_other_side->jip, to_other_side->uip);
    ck_assert_int_eq(to_end->jip, GEN_INST_BYTES);
    ck_assert_int_gt(to_end->uip, to_end->jip);
}
