/* What the scheduler moves, and what it must not. */
#include "utests/backend/expect.h"

/* The second load is written after `between`, which uses the first. */
#define TWO_LOADS(between, attributes)                                                              \
    "skl", "simd8",                                                                                 \
        VALUES "%s = load.tuple %i space=5 bytes=4; %u = extract.32 %s; %n = clz.32 %u;" between    \
               "%t = load.tuple %i bytes=4 " attributes "; %v = extract.32 %t; %r = add.32 %n, %v;" \
               "store %i, %r space=1 bytes=4; return"
#define STORE_N "store %i, %n space=5 bytes=4;"

#define PASSES "send(8); send(8); lzd(8) ud ud"
#define STAYS "lzd(8) ud ud; sends(8); send(8)"

static const struct outline_case loads[] = {
    {TWO_LOADS("", "space=6"), PASSES},
    {TWO_LOADS(STORE_N, "space=5"), STAYS},
    {TWO_LOADS(STORE_N, "space=6"), STAYS},
    {TWO_LOADS(STORE_N, "space=6 restrict"), PASSES},
    {TWO_LOADS(STORE_N, "space=6 invariant"), PASSES},
    {TWO_LOADS(STORE_N "fence memory=1;", "space=6 restrict"), STAYS},
};

LOOP_TEST(a_load_starts_early_unless_a_store_or_a_fence_is_in_the_way, ARRAY_SIZE(loads))
{
    expect_outline(&loads[_i]);
}

TEST(nothing_passes_a_read_of_the_clock)
{
    expect_outline(&(struct outline_case){TWO_LOADS("%now = timestamp.32;", "space=6 invariant"),
                                          "lzd(8) ud ud; W mov(1) ud ud0; send(8)"});
}

static unsigned loads_before_first_use(unsigned count)
{
    const char *terms = repeated(count, "%t@ = load.tuple %i space=5 bytes=4 invariant; %v@ = extract.32 %t@;"
                                        "%w@ = clz.32 %v@; store %i, %w@ space=1 bytes=4;");
    struct code code = code_of("skl", "simd16", joined(VALUES, terms, "return"));
    unsigned loads_started = 0;

    ck_assert_uint_eq(code.kernel->spill_count, 0);
    for (const struct gen_inst *inst = code.insts.items; inst->op != GEN_LZD; inst++)
        loads_started += inst->op == GEN_SEND;
    return loads_started;
}

TEST(latency_is_hidden_only_as_far_as_the_registers_allow)
{
    ck_assert_uint_eq(loads_before_first_use(8), 8);
    ck_assert_uint_gt(loads_before_first_use(200), 8);
    ck_assert_uint_lt(loads_before_first_use(200), GEN_GRF_COUNT / 2);
}

TEST(an_order_that_would_spill_gives_way_to_one_that_does_not)
{
    const char *all_loads =
        repeated(100, "%t@ = load.tuple %i space=5 bytes=4 invariant; %v@ = extract.32 %t@;");
    const char *all_stores = joined(repeated(100, "store %i, %v@ space=1 bytes=4;"), "return", "");

    ck_assert_uint_eq(code_of("skl", "simd16", joined(VALUES, all_loads, all_stores)).kernel->spill_count, 0);
    ck_assert_uint_gt(code_of("skl", "simd16,skip=backend.schedule", joined(VALUES, all_loads, all_stores))
                          .kernel->spill_count,
                      0);
}

static unsigned copies_after_load(const char *else_side)
{
    const char *start = VALUES
        "%c = ult.bool %i, %x; branch %c, b1, b2; b1: from b0;"
        "%s = load.tuple %i space=5 bytes=8; %s0 = extract.32 %s; %s1 = extract.32 %s index=1; jump b3;"
        "b2: from b0; %t = load.tuple %i space=6 bytes=8;";
    const char *end =
        "jump b3; b3: from b1, b2; %a = phi.32 %s0, %t0; %b = phi.32 %s1, %t1; %r = add.32 %a, %b" KEEP_32;

    return count_insts(code_of("skl", "simd8", joined(start, else_side, end)), GEN_MOV);
}

TEST(answers_go_straight_to_their_phis_if_they_agree_on_the_order)
{
    ck_assert_uint_eq(copies_after_load("%t1 = extract.32 %t; %t0 = extract.32 %t index=1;"),
                      copies_after_load("%t0 = extract.32 %t; %t1 = extract.32 %t index=1;") + 2);
}

TEST(answers_that_go_to_phis_do_not_wait_for_each_other)
{
    const char *source = VALUES
        "%c = ult.bool %i, %x; branch %c, b1, b2; b1: from b0;"
        "%s = load.tuple %i space=5 bytes=8; %s0 = extract.32 %s; %s1 = extract.32 %s index=1;"
        "%t = load.tuple %i space=6 bytes=8; %t0 = extract.32 %t; %t1 = extract.32 %t index=1; jump b2;"
        "b2: from b0, b1; %a = phi.32 0:32, %s0; %b = phi.32 0:32, %s1; %d = phi.32 0:32, %t0; %e = phi.32 "
        "0:32, %t1;"
        "store %i, %e, %d, %b, %a space=1 bytes=16; return";

    expect_outline(&(struct outline_case){"skl", "simd8", source, "send(8); send(8); join(8)"});
}
