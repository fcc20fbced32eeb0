/* The variants that a build proposes, and the loads that go to the sampler. */
#include "ir/variants/variants.h"
#include "ir/pipeline/pipeline.h"
#include "program/guards.h"
#include "utests/ir/expect.h"

#define LOOP(body)                                                                           \
    VALUES "jump b1; b1: from b0, b1; %k = phi.32 0:32, %next; %s = phi.32 %i, %r;" body     \
           "; %next = add.32 %k, 1:32; %c = eq.bool %r, %x; branch %c, b2, b1; b2: from b1;" \
           "store %i, %r space=6 bytes=4; return"
#define READ(address, space) "%t = load.tuple " address " space=" space " bytes=4; %r = extract.32 %t"

static const struct debug_options debug = {.validate = true};

static struct ir_proposal proposal_for(const char *source)
{
    struct ir_unit *unit = parse_unit(source);

    ck_assert(ir_clean(unit, &debug, &(struct text){0}));

    struct ir_survey survey = ir_survey(unit->functions.items[0]);
    return ir_propose_variant(unit, &survey);
}

static bool proposes(const char *source, enum cruller_guard_kind kind)
{
    struct ir_proposal proposal = proposal_for(source);

    return guards_include(proposal.guards, proposal.count, kind);
}

static unsigned sampler_loads(const char *source, bool are_distinct)
{
    struct ir_unit *unit = parse_unit(source);

    if (are_distinct)
        ir_specialise(unit, &(struct cruller_guard){.kind = CRULLER_GUARD_DISTINCT_BUFFERS}, 1);
    ck_assert(ir_clean(unit, &debug, &(struct text){0}) && ir_tune(unit, &debug, &(struct text){0}));
    return count_ops(unit->functions.items[0], IR_SAMPLER_LOAD, IR_TUPLE);
}

TEST(scattered_reads_of_a_buffer_go_to_the_sampler_only_if_no_other_is_the_same)
{
    const char *source = LOOP(READ("%s", "5"));

    ck_assert(proposes(source, CRULLER_GUARD_DISTINCT_BUFFERS) && !proposes(source, CRULLER_GUARD_ROWS));
    ck_assert_uint_eq(sampler_loads(source, false), 0);
    ck_assert_uint_eq(sampler_loads(source, true), 1);
}

TEST(a_buffer_that_is_written_never_does)
{
    ck_assert_uint_eq(sampler_loads(LOOP(READ("%s", "6")), true), 0);
}

TEST(the_programs_tables_need_no_variant)
{
    ck_assert_uint_eq(sampler_loads(LOOP(READ("%s", "3")), false), 1);
    ck_assert_uint_eq(proposal_for(LOOP(READ("%s", "3"))).count, 0);
}

TEST(neighbouring_lanes_stay_with_the_data_port)
{
    ck_assert_uint_eq(sampler_loads(LOOP("%j = add.32 %i, %k; %a = shl.32 %j, 2:32;" READ("%a", "3")), false),
                      0);
}

#define BY_AXIS(axis)                                                                                        \
    LOOP(                                                                                                    \
        "%l = local_id.16 axis=" axis "; %w = zext.32 %l bits=16; %j = add.32 %w, %k; %a = shl.32 %j, 2:32;" \
        "%t = load.tuple %a space=5 bytes=4; %v = extract.32 %t; %q1 = udiv.32 %y, %v; %r = xor.32 %s, %q1")

TEST(work_that_a_row_shares_gets_a_variant_for_rows)
{
    ck_assert(proposes(BY_AXIS("1"), CRULLER_GUARD_ROWS));
    ck_assert_uint_eq(proposal_for(BY_AXIS("0")).count, 0);
}
