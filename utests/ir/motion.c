#include <limits.h>

#include "ir/analysis/divergence.h"
#include "utests/ir/expect.h"

#define LOOP(before, inside)                                                                     \
    VALUES before "jump b1; b1: from b0, b1; %n = phi.32 0:32, %m;" inside "%m = add.32 %n, %a;" \
                  "%c = eq.bool %m, %x; branch %c, b2, b1; b2: from b1; return"

TEST(what_does_not_vary_leaves_the_loop)
{
    expect_ir(ir_global_code_motion, LOOP("", "%a = mul.32 %x, %y;"), LOOP("%a = mul.32 %x, %y;", ""));
    expect_unchanged(ir_global_code_motion, LOOP("", "%a = mul.32 %n, %y;"));
    expect_unchanged(ir_global_code_motion,
                     LOOP("", "%t = load.tuple %x space=5 bytes=4; %a = extract.32 %t;"));
}

#define GUARDED(before, inside)                                                   \
    VALUES before "%c = eq.bool %x, 0:32; branch %c, b1, b2; b1: from b0;" inside \
                  "store 0:32, %a space=1 bytes=4; jump b2; b2: from b0, b1; return"

TEST(a_value_sinks_to_its_use)
{
    expect_ir(ir_global_code_motion, GUARDED("%a = mul.32 %x, %y;", ""), GUARDED("", "%a = mul.32 %x, %y;"));
}

/* The accesses in their order, with the loop between brackets. */
static const char *accesses(const char *body)
{
    struct ir_function *function = parse_ir(
        arena_printf(test_arena(),
                     "%s%%j = add.32 %%i, 4:32; jump b1; b1: from b0, b1; %%k = phi.32 0:32, %%r; %s; "
                     "%%c = eq.bool %%r, %%x; branch %%c, b2, b1; b2: from b1; return",
                     VALUES, body));
    const char *list = "";

    run_pass(ir_move_accesses, function);
    ir_foreach_block (block, function) {
        list = arena_printf(test_arena(), "%s%s", list, block->latch ? "[" : "");
        ir_foreach_inst (inst, block)
            list = arena_printf(test_arena(), "%s%s", list,
                                inst->op == IR_LOAD    ? "L"
                                : inst->op == IR_STORE ? "S"
                                                       : "");
        list = arena_printf(test_arena(), "%s%s", list, block->latch ? "]" : "");
    }
    return list;
}

#define GET(address, more) \
    "%t = load.tuple " address " bytes=4 " more "; %v = extract.32 %t; %r = add.32 %k, %v;"
#define PUT(address, more) "store " address ", %r bytes=4 " more

static const char *const loops[][2] = {
    {GET("%i", "space=5") PUT("%i", "space=5"), "L[]S"},
    {GET("%i", "space=5") PUT("%j", "space=5"), "L[]S"},
    {GET("%i", "space=5") PUT("%i", "space=6"), "[LS]"},
    {GET("%i", "space=5") PUT("%k", "space=5"), "[LS]"},
    {GET("%k", "space=5 restrict") PUT("%i", "space=6"), "[L]S"},
    {GET("%i", "space=5") PUT("%i", "space=5 volatile"), "[LS]"},
    {GET("%i", "space=1") PUT("%i", "space=1; barrier"), "[LS]"},
};

LOOP_TEST(an_access_leaves_its_loop_if_nothing_there_could_tell, ARRAY_SIZE(loops))
{
    ck_assert_str_eq(accesses(loops[_i][0]), loops[_i][1]);
}

/* The loop reads 120 dwords that cannot move, and %a. */
static unsigned loop_depth_of_product(const char *after)
{
    const char *before = VALUES "%a = mul.32 %i, %x;", *inside = "store %i, %a space=5 bytes=4;";

    for (unsigned i = 0; i < 120; i++) {
        before = arena_printf(test_arena(), "%s%%w%u = atomic.32 %%i, %%i space=5;", before, i);
        inside = arena_printf(test_arena(), "%sstore %%i, %%w%u space=5 bytes=4;", inside, i);
    }

    struct ir_function *function =
        parse_ir(arena_printf(test_arena(),
                              "%sjump b1; b1: from b0, b1; %s%%t = timestamp.32; %%c = eq.bool %%t, %%i;"
                              "branch %%c, b2, b1; b2: from b1; %sreturn",
                              before, inside, after));
    unsigned depth = UINT_MAX;

    ir_analyse_divergence(function);
    ir_rematerialise(function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            depth = inst->op == IR_MUL ? block->loop_depth : depth;
    }
    return depth;
}

TEST(a_value_enters_a_crowded_loop_unless_it_is_needed_afterwards)
{
    ck_assert_uint_eq(loop_depth_of_product(""), 1);
    ck_assert_uint_eq(loop_depth_of_product("store %x, %a space=5 bytes=4;"), 0);
}
