/* Second codes, and the loads that go to the sampler. */
#include "utests/ir/expect.h"

#define LOOP(body)                                                                           \
    VALUES "jump b1; b1: from b0, b1; %k = phi.32 0:32, %next; %s = phi.32 %i, %r;" body     \
           "; %next = add.32 %k, 1:32; %c = eq.bool %r, %x; branch %c, b2, b1; b2: from b1;" \
           "store %i, %r space=6 bytes=4; return"
#define READ(address, space) "%t = load.tuple " address " space=" space " bytes=4; %r = extract.32 %t"

static unsigned lookups(const struct ir_unit *unit)
{
    return count_ops(unit->functions.items[0], IR_SAMPLER_LOAD, IR_TUPLE);
}

TEST(scattered_reads_of_a_buffer_go_to_the_sampler_only_if_no_other_is_the_same)
{
    const struct ir_unit *unit = optimised_unit(LOOP(READ("%s", "5")));

    ck_assert_uint_eq(lookups(unit), 0);
    ck_assert(unit->faster->kernel->needs_distinct_buffers && !unit->faster->kernel->needs_rows);
    ck_assert_uint_eq(lookups(unit->faster), 1);
}

TEST(a_buffer_that_is_written_never_does)
{
    const struct ir_unit *unit = optimised_unit(LOOP(READ("%s", "6")));

    ck_assert_uint_eq(lookups(unit) + (unit->faster ? lookups(unit->faster) : 0), 0);
}

TEST(the_programs_tables_need_no_second_code)
{
    const struct ir_unit *unit = optimised_unit(LOOP(READ("%s", "3")));

    ck_assert_uint_eq(lookups(unit), 1);
    ck_assert_ptr_null(unit->faster);
}

TEST(neighbouring_lanes_stay_with_the_data_port)
{
    ck_assert_uint_eq(
        lookups(optimised_unit(LOOP("%j = add.32 %i, %k; %a = shl.32 %j, 2:32;" READ("%a", "3")))), 0);
}

#define BY_AXIS(axis)                                                                                        \
    LOOP(                                                                                                    \
        "%l = local_id.16 axis=" axis "; %w = zext.32 %l bits=16; %j = add.32 %w, %k; %a = shl.32 %j, 2:32;" \
        "%t = load.tuple %a space=5 bytes=4; %v = extract.32 %t; %q1 = udiv.32 %y, %v; %r = xor.32 %s, %q1")

TEST(work_that_a_row_shares_gets_a_code_for_rows)
{
    ck_assert(optimised_unit(BY_AXIS("1"))->faster->kernel->needs_rows);
    ck_assert_ptr_null(optimised_unit(BY_AXIS("0"))->faster);
}
