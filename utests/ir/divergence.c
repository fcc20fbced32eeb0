#include "ir/analysis/divergence.h"

#include "utests/ir/expect.h"

static struct ir_block **analysed(const char *source)
{
    struct ir_function *function = parse_ir(source);

    ir_analyse_divergence(function);
    return function->blocks.items;
}

#define TRIANGLE(tested)                                                                      \
    VALUES "%c = eq.bool " tested ", 0:32; branch %c, b1, b2; b1: from b0; barrier; jump b2;" \
           "b2: from b0, b1; %r = phi.32 %x, %y" KEEP_32

TEST(a_phi_diverges_only_where_lanes_meet)
{
    struct ir_block **together = analysed(TRIANGLE("%x")), **apart = analysed(TRIANGLE("%i"));

    ck_assert(!ir_is_join(together[2]) && !together[2]->first->divergent);
    ck_assert(ir_is_join(apart[2]) && apart[2]->first->divergent && apart[0]->waits[1]);
}

TEST(a_uniform_branch_past_waiting_lanes_waits_too)
{
    struct ir_block **blocks = analysed(
        VALUES
        "%c = eq.bool %i, 0:32; %u = eq.bool %x, 0:32; branch %c, b1, b2; b1: from b0; branch %u, b3, b2;"
        "b2: from b0, b1; barrier; jump b3; b3: from b1, b2; %r = phi.32 %x, %y" KEEP_32);

    ck_assert(blocks[1]->waits[0] && blocks[3]->first->divergent);
}

#define COUNT_TO(end)                                                                                        \
    VALUES "jump b1; b1: from b0, b1; %n = phi.32 0:32, %r; %r = add.32 %n, 1:32; %c = eq.bool %r, " end ";" \
           "branch %c, b2, b1; b2: from b1" KEEP_32

TEST(a_counter_stays_uniform_in_a_loop_that_lanes_leave_at_different_times)
{
    struct ir_block **together = analysed(COUNT_TO("%x")), **apart = analysed(COUNT_TO("%i"));

    ck_assert(!together[2]->first->divergent);
    ck_assert(!apart[1]->first->divergent);
    ck_assert_int_eq(apart[2]->first->src[1]->op, IR_BROADCAST);
    ck_assert_uint_eq(apart[2]->waiting_from, 1);
}
