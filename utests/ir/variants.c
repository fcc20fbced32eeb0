/* The variants that a build proposes. */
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

TEST(a_load_behind_a_store_in_a_loop_asks_for_distinct_buffers)
{
    const char *source = LOOP("store %i, %s space=6 bytes=4;" READ("%s", "5"));

    ck_assert(proposes(source, CRULLER_GUARD_DISTINCT_BUFFERS) && !proposes(source, CRULLER_GUARD_ROWS));
    ck_assert_uint_eq(proposal_for(LOOP(READ("%s", "5"))).count, 0);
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
