#include "ir/analysis/order.h"
#include "utests/ir/expect.h"

#define TEST_X VALUES "%c = eq.bool %x, 0:32;"

#define TEST_I VALUES "%c = eq.bool %i, 0:32;"

TEST(a_constant_branch_goes_with_its_dead_side)
{
    expect_ir(
        ir_simplify_flow,
        VALUES
        "branch 0:bool, b1, b2; b1: from b0; barrier; jump b2; b2: from b0, b1; %r = phi.32 %x, %y" KEEP_32,
        VALUES "store 0:32, %x space=1 bytes=4; return");
}

TEST(a_short_diamond_becomes_a_select)
{
    expect_ir(ir_simplify_flow,
              TEST_X
              "branch %c, b1, b2; b1: from b0; %a = not.32 %y; jump b3; b2: from b0; %b = abs.32 %y; jump b3;"
              "b3: from b1, b2; %r = phi.32 %a, %b" KEEP_32,
              TEST_X "%a = not.32 %y; %b = abs.32 %y; %r = select.32 %c, %a, %b" KEEP_32);
}

TEST(a_load_leaves_its_branch_with_a_guard)
{
    expect_ir(ir_simplify_flow,
              TEST_I "branch %c, b2, b1; b1: from b0; %t = load.tuple %p space=0 bytes=4;"
                     "%a = extract.32 %t; jump b2; b2: from b0, b1; %r = phi.32 %x, %a" KEEP_32,
              TEST_I "%n = not.bool %c; %t = load.tuple %p, %n space=0 bytes=4 guarded; %a = extract.32 %t;"
                     "%r = select.32 %c, %x, %a" KEEP_32);
}

TEST(an_atomic_stays_behind_its_branch)
{
    expect_unchanged(ir_simplify_flow,
                     TEST_X "branch %c, b1, b2; b1: from b0; %a = atomic.32 %p, %x; jump b2;"
                            "b2: from b0, b1; %r = phi.32 %x, %a" KEEP_32);
}

TEST(two_tests_become_one_branch)
{
    expect_ir(ir_simplify_flow,
              TEST_X "branch %c, b1, b3; b1: from b0; %d = eq.bool %y, 0:32; branch %d, b2, b3;"
                     "b2: from b1; barrier; jump b3; b3: from b0, b1, b2; return",
              TEST_X "%d = eq.bool %y, 0:32; %e = and.bool %c, %d; branch %e, b1, b2;"
                     "b1: from b0; barrier; jump b2; b2: from b1, b0; return");
}

TEST(a_loop_gets_one_way_in_and_one_way_back)
{
    struct ir_function *function =
        parse_ir(TEST_X "branch %c, b1, b3; b1: from b0, b1, b2; barrier; branch %c, b1, b2;"
                        "b2: from b1; branch %c, b3, b1; b3: from b0, b2; return");
    struct ir_block **blocks = function->blocks.items;

    ck_assert_uint_eq(function->blocks.count, 6);
    ck_assert_uint_eq(blocks[2]->preds.count, 2);
    ck_assert_ptr_eq(blocks[2]->dominator, blocks[1]);
    ck_assert_ptr_eq(blocks[2]->latch, blocks[4]);
    ck_assert_uint_eq(blocks[3]->loop_depth, 1);
    ck_assert_int_eq(blocks[5]->last->op, IR_RETURN);
}

/* Entries 1 to `count` form a ring. Each has a phi, and a block before the ring that may jump to it. */
static const char *ring(unsigned count)
{
    const char *text = VALUES "jump b1;";

    for (unsigned i = 1; i <= count; i++)
        text =
            arena_printf(test_arena(), "%sb%u: from b%u; %%c%u = eq.bool %%i, %u:32; branch %%c%u, b%u, b%u;",
                         text, i, i - 1, i, i, i, count + i, i < count ? i + 1 : 2 * count + 1);
    for (unsigned i = 1; i <= count; i++) {
        unsigned before = i > 1 ? i - 1 : count;

        text = arena_printf(
            test_arena(),
            "%sb%u: from b%u, b%u; %%v%u = phi.32 %%x, %%w%u; %%w%u = atomic.32 %%v%u, %%i space=5;"
            "jump b%u;",
            text, count + i, i, count + before, i, before, i, i, count + i % count + 1);
    }
    return arena_printf(test_arena(), "%sb%u: from b%u; return", text, 2 * count + 1, count);
}

TEST(the_entries_of_a_cycle_share_one_loop_and_its_phis)
{
    struct text log = {0};
    struct ir_function *function = try_to_parse_ir(ring(20), &log);
    unsigned loops = 0;

    ck_assert_msg(function, "%s", text_string(&log));
    ck_assert(ir_make_reducible(function));
    ir_order_blocks(function);
    ir_remove_dead_code(function);
    ck_assert_msg(ir_validate(function, &log), "%s", text_string(&log));
    ir_foreach_block (block, function)
        loops += !!block->latch;
    ck_assert_uint_eq(loops, 1);
    /* The value and the choice, each at the way in, the header and the way back. */
    ck_assert_uint_eq(count_ops(function, IR_PHI, IR_B32), 6);
}
