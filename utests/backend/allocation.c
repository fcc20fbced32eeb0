/* Coalescing, assignment and spilling. */
#include "utests/backend/expect.h"

#define LOOP(second_source)                                                                   \
    LOADED "jump b1; b1: from b0, b1; %m = phi.32 %u, %r; %n = phi.32 %v, " second_source ";" \
           "%r = add.32 %m, %n; %s = not.32 %n; %c = eq.bool %r, %x; branch %c, b2, b1; b2: from b1" STORE_R

TEST(a_phi_needs_a_copy_only_if_its_values_overlap)
{
    unsigned plain = count_insts(code_of("skl", "simd8", LOADED "%r = add.32 %u, %v" STORE_R), GEN_MOV);

    ck_assert_uint_eq(count_insts(code_of("skl", "simd8", LOOP("%s")), GEN_MOV), plain);
    ck_assert_uint_gt(count_insts(code_of("skl", "simd8", LOOP("%m")), GEN_MOV), plain);
}

static const struct outline_case payloads[] = {
    {"skl", "simd8", LOADED "store %a, %u, %v space=6 bytes=8; return", "send(8); sends(8)"},
    {"skl", "simd8", LOADED "store %a, %v, %u space=6 bytes=8; return", "mov(8) ud ud; sends(8)"},
};

LOOP_TEST(a_value_stays_where_the_next_message_wants_it, ARRAY_SIZE(payloads))
{
    expect_outline(&payloads[_i]);
}

TEST(the_factors_of_a_mad_lie_in_different_banks)
{
    const char *products =
        repeated(6, "%f@ = xor.32 %u, 1@:32; %g@ = or.32 %v, 1@:32; %r@ = fma.32 %f@, %g@, %u;"
                    "store %a, %r@ space=5 bytes=4;");
    struct code code = code_of("skl", "simd16", joined(LOADED, products, "return"));

    for (unsigned i = 0; i < 6; i++)
        ck_assert_uint_ne(nth_inst(code, GEN_MAD, i)->src[1].nr % 2,
                          nth_inst(code, GEN_MAD, i)->src[2].nr % 2);
}

/* Each of `rows` scalars times each dword of a load, whose answer fills even and odd registers. */
static struct code outer_product(unsigned rows)
{
    const char *factors =
        "%w = load.tuple %a space=6 bytes=16; %w0 = extract.32 %w; %w1 = extract.32 %w index=1;"
        "%w2 = extract.32 %w index=2; %w3 = extract.32 %w index=3;";
    const char *row =
        "%s@ = payload.32 index=4 offset=@00; %p@ = fma.32 %w0, %s@, %u; %q@ = fma.32 %w1, %s@, %p@;"
        "%r@ = fma.32 %w2, %s@, %q@; %z@ = fma.32 %w3, %s@, %r@; store %a, %z@ space=5 bytes=4;";

    return code_of("skl", "simd8", joined(joined(LOADED, factors, ""), repeated(rows, row), "return"));
}

static unsigned count_conflicts(struct code code)
{
    unsigned count = 0;

    vec_foreach (inst, &code.insts)
        count += inst->op == GEN_MAD && inst->src[1].nr % 2 == inst->src[2].nr % 2;
    return count;
}

TEST(a_factor_that_meets_both_banks_is_copied_if_that_pays)
{
    ck_assert_uint_eq(count_conflicts(outer_product(4)), 0);
    ck_assert_uint_eq(count_conflicts(outer_product(1)), 2);
}

/* That many values are all live at a barrier. */
static const struct cruller_kernel *with_live(const char *debug_words, unsigned count, const char *value)
{
    const char *uses = joined("barrier;", repeated(count, "store %i, %v@ space=5 bytes=4;"), "return");

    return code_of("skl", debug_words, joined(VALUES, repeated(count, value), uses)).kernel;
}

#define PER_LANE "%t@ = load.tuple %i space=5 bytes=4; %v@ = extract.32 %t@;"

TEST(the_width_is_the_widest_that_does_not_spill)
{
    static const unsigned counts[] = {22, 55, 115, 200}, widths[] = {32, 16, 8, 8};

    for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
        const struct cruller_kernel *kernel = with_live("", counts[i], PER_LANE);

        ck_assert_uint_eq(kernel->simd_width, widths[i]);
        ck_assert_uint_eq(kernel->spill_count, kernel->fill_count);
        ck_assert_uint_le(kernel->spill_count, counts[i] > 115 ? counts[i] - 115 : 0);
    }
}

TEST(scalars_share_registers)
{
    ck_assert_uint_eq(with_live("simd8,noschedule", 400, "%v@ = add.32 %x, @:32;")->spill_count, 0);
    ck_assert_uint_gt(with_live("simd8,noschedule", 400, "%v@ = add.32 %i, @:32;")->spill_count, 0);
}

TEST(values_that_are_never_live_together_share_scratch)
{
    const char *first =
        joined(repeated(150, PER_LANE), "barrier;", repeated(150, "store %i, %v@ space=5 bytes=4;"));
    const char *second = joined(repeated(150, "%s@ = load.tuple %i space=5 bytes=4; %w@ = extract.32 %s@;"),
                                "barrier;", repeated(150, "store %i, %w@ space=5 bytes=4;"));
    const struct cruller_kernel *once = code_of("skl", "simd8", joined(VALUES, first, "return")).kernel;
    const struct cruller_kernel *twice =
        code_of("skl", "simd8", joined(joined(VALUES, first, "barrier;"), second, "return")).kernel;

    ck_assert_uint_eq(twice->spill_count, 2 * once->spill_count);
    ck_assert_uint_eq(twice->spill_bytes, once->spill_bytes);
}

TEST(what_a_loop_uses_is_spilled_last)
{
    const char *loop =
        "jump b1; b1: from b0, b1; %n = phi.32 %v0, %r; %m = add.32 %n, %v1; %r = xor.32 %m, %v2;"
        "%c = eq.bool %r, %x; branch %c, b2, b1; b2: from b1;";
    const char *end = joined(repeated(150, "store %r, %v@ space=5 bytes=4;"), "return", "");
    struct code code =
        code_of("skl", "simd8", joined(joined(VALUES, repeated(150, PER_LANE), loop), end, ""));

    ck_assert_uint_gt(code.kernel->spill_count, 0);
    ck_assert_msg(strstr(outline(code), "; add(8) d d d; xor(8) d d d; cmp.eq(8) d d d0; (~f0.0) goto(8);"),
                  "%s", outline(code));
}
