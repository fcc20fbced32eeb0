#include "utests/ir/expect.h"

#define STORE_AT(address) "store " address ", %x space=5 bytes=4;"

TEST(neighbours_share_their_base)
{
    expect_ir(ir_share_addresses,
              VALUES "%a = shl.32 %i, 2:32;" STORE_AT(
                  "%a") "%b = add.32 %i, 3:32; %c = shl.32 %b, 2:32;" STORE_AT("%c") "return",
              VALUES "%a = shl.32 %i, 2:32;" STORE_AT("%a") "%c = add.32 %a, 12:32;" STORE_AT("%c") "return");
}

TEST(a_lone_access_keeps_its_address)
{
    expect_unchanged(ir_share_addresses,
                     VALUES "%b = add.32 %i, 3:32; %c = shl.32 %b, 2:32;" STORE_AT("%c") "return");
}

#define LOOP(body)                                                             \
    VALUES "jump b1; b1: from b0, b1; %k = phi.32 0:32, %next;" body STORE_AT( \
        "%a") "%next = add.32 %k, 1:32; %c = eq.bool %next, %y; branch %c, b2, b1; b2: from b1; return"

TEST(only_one_add_on_all_lanes_is_left_to_a_loop)
{
    expect_ir(ir_share_addresses, LOOP("%s = add.32 %i, %k; %a = shl.32 %s, 2:32;"),
              LOOP("%l = shl.32 %i, 2:32; %u = shl.32 %k, 2:32; %a = add.32 %l, %u;"));
}

#define TWO_SUMS(second)                                                                                 \
    VALUES "%a = add.32 %i, %x; %b = add.32 %a, %y; store %b, %x space=5 bytes=4; %c = add.32 %y, 4:32;" \
           "%d = add.32 %c, " second "; %e = add.32 %d, %x; store %e, %y space=5 bytes=4; return"

static unsigned stores_after_merging(const char *source)
{
    struct ir_function *function = parse_ir(source);

    function->unit = &(struct ir_unit){.knows_launch = true};
    run_pass(ir_equate_addresses, function);
    run_pass(ir_merge_accesses, function);
    return count_ops(function, IR_STORE, IR_VOID);
}

TEST(sums_of_the_same_terms_in_another_order_are_neighbours)
{
    ck_assert_uint_eq(stores_after_merging(TWO_SUMS("%i")), 1);
    ck_assert_uint_eq(stores_after_merging(TWO_SUMS("%y")), 2);
}

#define COUNTED(address)                                                                                  \
    VALUES "jump b1; b1: from b0, b1; %k = phi.32 %y, %n;" address "; %a = add.32 %i, %u;"                \
           "store %a, %x space=5 bytes=4; %n = add.32 %k, 2:32; %c = slt.bool %n, %x; branch %c, b1, b2;" \
           "b2: from b1; return"

static unsigned phis_after_stepping(const char *source)
{
    struct ir_function *function = parse_ir(source);

    run_pass(ir_step_addresses, function);
    return count_ops(function, IR_PHI, IR_B32);
}

TEST(a_long_way_from_the_counter_to_an_address_becomes_a_phi)
{
    ck_assert_uint_eq(phis_after_stepping(COUNTED("%m = mul.32 %k, %x; %u = shl.32 %m, 2:32")), 2);
    ck_assert_uint_eq(phis_after_stepping(COUNTED("%u = shl.32 %k, 2:32")), 1);
    ck_assert_uint_eq(phis_after_stepping(COUNTED("%m = mul.32 %k, %k; %u = shl.32 %m, 2:32")), 1);
}
