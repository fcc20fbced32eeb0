#include "ir/analysis/divergence.h"
#include "ir/variants/variants.h"
#include "utests/ir/expect.h"

/* Block 1 loops up to %x, and block 2 follows. */
#define LOOP(bound)                                                                      \
    VALUES "jump b1; b1: from b0, b1; %k = phi.32 0:32, %r; %r = add.32 %k, 3:32;" bound \
           "%c = ult.bool %r, %n; branch %c, b1, b2; b2: from b1" KEEP_32

static struct cruller_arg args[] = {{.kind = CRULLER_ARG_VALUE, .size = 4},
                                    {.kind = CRULLER_ARG_VALUE, .size = 4}};
static struct ir_function *function;

/* With %x known. */
static bool count(const char *source, uint32_t x)
{
    struct ir_unit *unit = parse_unit(source);

    unit->kernel->args = args;
    function = unit->functions.items[0];
    ir_estimate_divergence(function);
    return ir_count_runs(
        &(struct ir_facts){unit, &(struct cruller_guard){CRULLER_GUARD_VALUE, .size = 4, .value = x}, 1});
}

static int runs(unsigned block)
{
    return (int)(function->blocks.items[block]->runs + 0.5F);
}

TEST(a_loop_runs_as_often_as_its_known_bound_says)
{
    ck_assert(count(LOOP("%n = mul.32 %x, 2:32;"), 50));
    ck_assert(runs(0) == 1 && runs(1) == 34 && runs(2) == 1);
}

TEST(an_unknown_bound_gets_the_usual_guess)
{
    ck_assert(count(LOOP("%n = add.32 %x, %y;"), 50));
    ck_assert(runs(1) == 8 && runs(2) == 1);
}

TEST(a_very_long_loop_is_given_up)
{
    ck_assert(!count(LOOP("%n = mul.32 %x, 2:32;"), 1 << 30));
}

#define BRANCH(value)            \
    VALUES "%c = eq.bool " value \
           ", 5:32; branch %c, b1, b2; b1: from b0; barrier; jump b2; b2: from b0, b1; return"

TEST(a_block_is_skipped_only_if_all_lanes_are_known_to_skip_it)
{
    ck_assert(count(BRANCH("%x"), 4) && runs(1) == 0 && runs(2) == 1);
    ck_assert(count(BRANCH("%x"), 5) && runs(1) == 1);
    ck_assert(count(BRANCH("%y"), 4) && runs(1) == 1);
    ck_assert(count(BRANCH("%i"), 4) && runs(1) == 1);
}
