/* The flag registers as a cache of masks. */
#include "utests/backend/expect.h"

/* That many masks are made, and then each guards a store. */
static unsigned moves_of_masks(const char *debug_words, unsigned count)
{
    const char *masks = joined(LOADED, repeated(count, "%c@ = ult.bool %u, 1@:32;"), "");
    const char *stores = repeated(count, "store %a, %v, %c@ space=5 bytes=4 guarded;");
    const char *text = outline(code_of("icl", debug_words, joined(masks, stores, "return")));
    unsigned moves = 0;

    for (; (text = strstr(text, "flag")); text++)
        moves++;
    return moves;
}

TEST(a_mask_leaves_its_flag_only_when_all_are_taken)
{
    ck_assert_uint_eq(moves_of_masks("simd16,noschedule", 4), 0);
    ck_assert_uint_eq(moves_of_masks("simd16,noschedule", 5), 2);
    ck_assert_uint_eq(moves_of_masks("simd32,noschedule", 2), 0);
    ck_assert_uint_eq(moves_of_masks("simd32,noschedule", 3), 2);
}

TEST(the_scheduler_keeps_within_the_flags)
{
    ck_assert_uint_eq(moves_of_masks("simd32", 8), 0);
}

#define ON(chip, text) chip, "simd8,noschedule", LOADED "%c = ult.bool %u, %x;" text STORE_R

static const struct outline_case masks[] = {
    {ON("skl", "%r = select.32 %c, %u, %v"), "cmp.lt(8) ud ud ud0; (f0.0) sel(8) d d d"},
    {ON("skl", "jump b1; b1: from b0; %r = select.32 %c, %u, %v"),
     "cmp.lt(8) ud ud ud0; W mov(1) uw flag; W mov(1) flag uw0; (f0.0) sel(8) d d d"},
    {ON("skl", "%d = slt.bool %v, %y; %e = and.bool %c, %d; %r = select.32 %e, %u, %v"),
     "cmp.lt(8) ud ud ud0; (f0.0) cmp.lt(8) d d d0; (f0.0) sel(8) d d d"},
    {ON("skl", "%d = slt.bool %v, %y; %e = or.bool %c, %d; %r = select.32 %e, %u, %v"),
     "cmp.lt(8) ud ud ud0; (~f0.0) cmp.lt(8) d d d0; (f0.0) sel(8) d d d"},
    {ON("skl", "%d = slt.bool %v, %y; %e = xor.bool %c, %d; %r = select.32 %e, %u, %v"),
     "W xor(1) uw uw0 uw0; W mov(1) flag uw0; (f0.0) sel(8) d d d"},
};

LOOP_TEST(a_mask_goes_through_a_register_only_between_blocks_or_for_logic, ARRAY_SIZE(masks))
{
    expect_outline(&masks[_i]);
}
