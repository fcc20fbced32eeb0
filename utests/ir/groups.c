/* The passes for a group of known size. */
#include "utests/ir/expect.h"

#define IDS VALUES "%a = shl.32 %i, 2:32;"
#define BARRIER "fence memory=1; barrier;"
#define LOAD(name, address) \
    "%t" name " = load.tuple " address " space=1 bytes=4; %" name " = extract.32 %t" name ";"
#define STORE(address, value) "store " address ", " value " space=1 bytes=4;"
#define END(value) "store %a, " value " space=5 bytes=4; return"

static struct ir_function *in_group(const char *source, uint32_t size)
{
    struct ir_unit *unit = parse_unit(source);
    struct ir_function *function = vec_last(&unit->functions);

    memcpy(unit->kernel->required_group_size, (uint32_t[]){size, 1, 1}, 3 * sizeof(uint32_t));
    unit->kernel->local_bytes = 1024;
    unit->knows_launch = true;
    function->unit = unit;
    return function;
}

static void expect_in_group(bool (*pass)(struct ir_function *), uint32_t size, const char *source,
                            const char *expected)
{
    struct ir_function *function = in_group(source, size);
    struct text log = {0};

    run_pass(pass, function);
    ck_assert_msg(ir_validate(function, &log), "%s", text_string(&log));
    ir_remove_dead_code(function);

    const char *got = print_ir(function);
    ck_assert_str_eq(got, print_ir(parse_ir(expected ?: source)));
}

#define WARP VALUES "%g = shl.32 %x, 5:32; %s = add.32 %g, %i; %r = shr.32 %s, 5:32" KEEP_32

TEST(the_id_leaves_what_it_cannot_change)
{
    expect_in_group(ir_fold_local_ids, 32, WARP, VALUES "%r = and.32 %x, 0x7ffffff:32" KEEP_32);
    expect_in_group(ir_fold_local_ids, 33, WARP, NULL);
}

TEST(a_value_is_made_from_one_that_differs_by_a_constant)
{
    expect_in_group(ir_fold_local_ids, 64,
                    VALUES "%m = shr.32 %i, 3:32; %s = add.32 %i, 64:32; %n = shr.32 %s, 3:32;"
                           "store %m, %n space=1 bytes=4; return",
                    VALUES
                    "%m = shr.32 %i, 3:32; %n = add.32 %m, 8:32; store %m, %n space=1 bytes=4; return");
    expect_in_group(ir_fold_local_ids, 64,
                    VALUES "%m = shr.32 %i, 3:32; %s = add.32 %i, 65:32; %n = shr.32 %s, 3:32;"
                           "store %m, %n space=1 bytes=4; return",
                    NULL);
}

#define SWAP_WITH(distance) \
    IDS STORE("%a", "%x") BARRIER "%b = xor.32 %a, " distance ":32;" LOAD("v", "%b") END("%v")

static const struct {
    const char *source;
    uint32_t size;
    unsigned needless_widths;
} barriers[] = {
    {SWAP_WITH("28"), 64, 8 + 16 + 32},
    {SWAP_WITH("32"), 64, 16 + 32},
    {SWAP_WITH("64"), 64, 32},
    {SWAP_WITH("128"), 64, 0},
    {IDS STORE("%a", "%x") BARRIER LOAD("v", "%y") END("%v"), 64, 0},
    {IDS STORE("%a", "%x") BARRIER LOAD("v", "%y") END("%v"), 17, 32},
    {IDS "store %a, %x space=6 bytes=4;" BARRIER END("%y"), 64, 0},
};

LOOP_TEST(a_barrier_is_skipped_where_it_orders_only_within_threads, ARRAY_SIZE(barriers))
{
    struct ir_function *function = in_group(barriers[_i].source, barriers[_i].size);

    run_pass(ir_skip_barriers, function);
    ck_assert_uint_eq(count_ops(function, IR_BARRIER, IR_VOID), 1);
    ir_foreach_inst (inst, function->blocks.items[0])
        if (inst->op == IR_BARRIER)
            ck_assert_uint_eq(inst->needless_widths, barriers[_i].needless_widths);
}

#define BETWEEN(offset) "%b = add.32 %a, " offset ":32;" STORE("%b", "%y")

TEST(a_store_is_forwarded_across_barriers_unless_another_overwrites_it)
{
    expect_in_group(ir_forward_local_memory, 64,
                    IDS STORE("%a", "%x") BARRIER BETWEEN("256") BARRIER LOAD("v", "%a") END("%v"),
                    IDS STORE("%a", "%x") BARRIER BETWEEN("256") BARRIER END("%x"));
    expect_in_group(ir_forward_local_memory, 64,
                    IDS STORE("%a", "%x") BARRIER BETWEEN("252") BARRIER LOAD("v", "%a") END("%v"), NULL);
}

TEST(nothing_is_forwarded_across_an_atomic_which_may_hand_the_place_over)
{
    expect_in_group(
        ir_forward_local_memory, 64,
        IDS STORE("%a", "%x") "%f = atomic.32 0:64, %y; fence memory=1;" LOAD("v", "%a") END("%v"), NULL);
}

#define UPDATE_UNLESS_FIRST(last)                                                                \
    IDS STORE("%a", "%x") BARRIER "%c = eq.bool %i, 0:32; branch %c, b2, b1; b1: from b0;" LOAD( \
        "v", "%a") "%w = add.32 %v, %y;" STORE("%a", "%w") "jump b2; b2: from b0, b1;" last

TEST(a_store_moves_to_the_side_that_does_not_overwrite_it)
{
    struct ir_function *moved = in_group(UPDATE_UNLESS_FIRST(BARRIER LOAD("z", "0:32") END("%z")), 64);
    struct ir_function *kept = in_group(UPDATE_UNLESS_FIRST(LOAD("z", "0:32") END("%z")), 64);

    run_pass(ir_forward_local_memory, moved);
    run_pass(ir_forward_local_memory, kept);
    ck_assert_uint_eq(moved->blocks.count, 4);
    ck_assert_uint_eq(kept->blocks.count, 3);
}

#define TESTED_LOOP(before_test, before_load)                                                           \
    IDS "jump b1; b1: from b0, b3; %n = phi.32 %a, %m;" LOAD("v", "%n") before_test                     \
        "branch %c, b2, b3; b2: from b1;" before_load "store %a, %w space=5 bytes=4; jump b3;"          \
        "b3: from b1, b2; %m = add.32 %n, 4:32; %d = ult.bool %m, %y; branch %d, b1, b4; b4: from b3; " \
        "return"
#define TEST_V "%c = ult.bool %v, %x;"

TEST(a_local_load_rises_above_a_test_but_not_above_a_store)
{
    expect_in_group(ir_speculate_local_loads, 64, TESTED_LOOP(TEST_V, LOAD("w", "%a")),
                    TESTED_LOOP(TEST_V LOAD("w", "%a"), ""));
    expect_in_group(ir_speculate_local_loads, 64, TESTED_LOOP(TEST_V, STORE("%n", "%x") LOAD("w", "%a")),
                    NULL);
}

#define DOUBLING(step, body)                                                     \
    IDS "jump b1; b1: from b0, b1; %n = phi.32 1:32, %m;" STORE("%a", "%n") body \
        "%m = " step ".32 %n, 1:32;"                                             \
        "%d = ult.bool %m, 64:32; branch %d, b1, b2; b2: from b1; return"

TEST(loops_of_barriers_with_doubling_counters_are_to_be_unrolled)
{
    ck_assert(run_pass(ir_hint_group_loops, in_group(DOUBLING("shl", BARRIER), 64)));
    ck_assert(!run_pass(ir_hint_group_loops, in_group(DOUBLING("add", BARRIER), 64)));
    ck_assert(!run_pass(ir_hint_group_loops, in_group(DOUBLING("shl", ""), 64)));
}

#define GUARDED_BELOW(limit)       \
    IDS "%c = ult.bool %i, " limit \
        ":32; %t = load.tuple %a, %c space=6 bytes=4 guarded; %v = extract.32 %t;" END("%v")

TEST(an_access_that_few_threads_make_gets_a_branch)
{
    expect_in_group(ir_skip_rare_accesses, 64, GUARDED_BELOW("16"),
                    IDS "%none = undef.32; %c = ult.bool %i, 16:32; branch %c, b1, b2; b1: from b0; %t = "
                        "load.tuple %a space=6 bytes=4;"
                        "%w = extract.32 %t; jump b2; b2: from b0, b1; %v = phi.32 %none, %w;" END("%v"));
    expect_in_group(ir_skip_rare_accesses, 64, GUARDED_BELOW("17"), NULL);
}
