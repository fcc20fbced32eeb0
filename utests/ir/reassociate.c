#include "utests/ir/expect.h"

TEST(uniform_operands_meet_first)
{
    expect_ir(ir_reassociate, VALUES "%a = add.32 %i, %x; %r = add.32 %a, %y" KEEP_32,
              VALUES "%a = add.32 %x, %y; %r = add.32 %i, %a" KEEP_32);
}

TEST(floats_keep_their_order_unless_relaxed)
{
    expect_unchanged(ir_reassociate, VALUES "%a = fadd.32 %i, %x; %r = fadd.32 %a, %y" KEEP_32);
    expect_ir(ir_reassociate, VALUES "%a = fmul.32 %i, %x relaxed; %r = fmul.32 %a, %y relaxed" KEEP_32,
              VALUES "%a = fmul.32 %x, %y relaxed; %r = fmul.32 %i, %a relaxed" KEEP_32);
}

#define LOOKUPS(space)                                                                             \
    VALUES "%t = load.tuple %i space=" space " bytes=4; %u = extract.32 %t; %k = shl.32 %i, 1:32;" \
           "%s = load.tuple %u space=" space " bytes=4; %v = extract.32 %s;"

TEST(what_does_not_wait_for_a_chain_of_lookups_meets_first)
{
    expect_ir(ir_reassociate, LOOKUPS("1") "%a = xor.32 %v, %i; %r = xor.32 %a, %k" KEEP_32,
              LOOKUPS("1") "%a = xor.32 %i, %k; %r = xor.32 %v, %a" KEEP_32);
    expect_unchanged(ir_reassociate, LOOKUPS("1") "%a = xor.32 %u, %i; %r = xor.32 %a, %k" KEEP_32);
}
