/* Unrolling, and the merging of loads that it allows. */

#include "utests/ir/expect.h"

/* The sizes of the loads in each block that has any. */
static const char *load_sizes(const char *source)
{
    const struct ir_function *function = optimised_unit(source)->functions.items[0];
    const char *sizes = "";

    ir_foreach_block (block, function) {
        const char *separator = *sizes ? " | " : "";

        ir_foreach_inst (inst, block) {
            if (inst->op == IR_LOAD) {
                sizes = arena_printf(test_arena(), "%s%s%u", sizes, separator, inst->bytes);
                separator = " ";
            }
        }
    }
    return sizes;
}

#define SUM(step, bound)                                                                                \
    VALUES                                                                                              \
    "jump b1; b1: from b0, b1; %k = phi.32 0:32, %next; %s = phi.32 0:32, %r; %j = add.32 %i, %k;"      \
    "%a = shl.32 %j, 2:32; %t = load.tuple %a space=5 bytes=4; %v = extract.32 %t; %r = xor.32 %s, %v;" \
    "%next = add.32 %k, " step "; %c = slt.bool %next, " bound "; branch %c, b1, b2; b2: from b1" KEEP_32

#define LOAD(name, offset, bytes)                                                                        \
    "%a" name " = add.32 %i, " offset ":32; %t" name " = load.tuple %a" name " space=5 bytes=" bytes ";" \
    "%" name " = extract.32 %t" name ";"

static const char *const cases[][2] = {
    {SUM("1:32", "6:32"), "16 8"},
    {SUM("1:32", "640:32"), "16 16"},
    {SUM("1:32", "644:32"), "16"},
    {SUM("1:32", "643:32"), "12 | 16 16"},
    {SUM("1:32", "%x"), "16 | 8 | 4"},
    {SUM("%y", "%x"), "4 4 4 4 | 4"},
    {SUM("1:32", "%r"), "4"},
    {VALUES LOAD("u", "8", "4") LOAD("v", "4", "4") "%r = xor.32 %u, %v" KEEP_32, "8"},
    {VALUES LOAD("u", "8", "4") "store %x, %y space=6 bytes=4;" LOAD("v", "4",
                                                                     "4") "%r = xor.32 %u, %v" KEEP_32,
     "4 4"},
    {VALUES LOAD("u", "8", "4") "store %x, %y space=1 bytes=4;" LOAD("v", "4",
                                                                     "4") "%r = xor.32 %u, %v" KEEP_32,
     "8"},
    {VALUES LOAD("u", "1", "1") LOAD("v", "2", "1")
         LOAD("w", "3", "1") "%z = xor.32 %u, %v; %r = xor.32 %z, %w" KEEP_32,
     "2 1"},
};

LOOP_TEST(loads_merge_across_iterations_but_not_across_stores, ARRAY_SIZE(cases))
{
    ck_assert_str_eq(load_sizes(cases[_i][0]), cases[_i][1]);
}

#define BEHIND_A_BRANCH(before, inside)                                         \
    VALUES before "%c = eq.bool %i, %x; branch %c, b1, b2; b1: from b0;" inside \
                  "store %i, %u space=6 bytes=4; jump b2; b2: from b0, b1; return"
#define READ(address, flags) "%t = load.tuple " address " space=5 bytes=4 " flags "; %u = extract.32 %t;"

static unsigned loads_in_entry(bool (*pass)(struct ir_function *), const char *source)
{
    struct ir_function *function = parse_ir(source);
    unsigned count = 0;

    run_pass(pass, function);
    ir_remove_dead_code(function);
    ir_foreach_inst (inst, function->blocks.items[0])
        count += inst->op == IR_LOAD;
    return count;
}

TEST(only_an_unchanging_constant_place_is_read_at_the_start)
{
    ck_assert_uint_eq(loads_in_entry(ir_load_early, BEHIND_A_BRANCH("", READ("8:32", "invariant"))), 1);
    ck_assert_uint_eq(loads_in_entry(ir_load_early, BEHIND_A_BRANCH("", READ("8:32", ""))), 0);
    ck_assert_uint_eq(loads_in_entry(ir_load_early, BEHIND_A_BRANCH("", READ("%i", "invariant"))), 0);
}

TEST(only_unchanging_memory_is_read_again_where_it_is_used)
{
    ck_assert_uint_eq(loads_in_entry(ir_repeat_loads, BEHIND_A_BRANCH(READ("%i", "invariant"), "")), 0);
    ck_assert_uint_eq(loads_in_entry(ir_repeat_loads, BEHIND_A_BRANCH(READ("%i", ""), "")), 1);
}
