/* The loads that go to the sampler. */
#include "utests/ir/expect.h"

/* Each lane reads at `factor` times its number. */
static unsigned sampler_loads(const char *factor, unsigned space, bool are_distinct)
{
    struct ir_unit *unit = parse_unit(arena_printf(
        test_arena(),
        "%s%%a = mul.32 %%i, %s; %%t = load.tuple %%a space=%u bytes=4 invariant; %%r = extract.32 %%t%s",
        VALUES, factor, space, KEEP_32));
    struct ir_function *function = unit->functions.items[0];

    unit->has_distinct_buffers = are_distinct;
    function->unit = unit;
    run_pass(ir_choose_sampler_loads, function);
    return count_ops(function, IR_SAMPLER_LOAD, IR_TUPLE);
}

TEST(only_lanes_that_are_known_to_have_a_line_each_go_to_the_sampler)
{
    ck_assert_uint_eq(sampler_loads("64:32", IR_SPACE_DATA, false), 1);
    ck_assert_uint_eq(sampler_loads("32:32", IR_SPACE_DATA, false), 0);
    ck_assert_uint_eq(sampler_loads("%x", IR_SPACE_DATA, false), 0);
}

TEST(an_argument_goes_there_only_if_no_other_is_the_same_buffer)
{
    ck_assert_uint_eq(sampler_loads("64:32", IR_SPACE_ARG, true), 1);
    ck_assert_uint_eq(sampler_loads("64:32", IR_SPACE_ARG, false), 0);
}
