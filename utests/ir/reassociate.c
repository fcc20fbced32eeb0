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
