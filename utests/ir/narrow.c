#include "utests/ir/expect.h"

static bool narrow_and_simplify(struct ir_function *function)
{
    bool progress = ir_narrow(function);

    ir_simplify(function);
    return progress;
}

TEST(an_index_is_computed_in_dwords)
{
    expect_ir(narrow_and_simplify,
              VALUES "%a = sext.64 %x bits=32; %b = mul.64 %a, 12:64; %c = add.64 %b, 0x100000004:64; %r = "
                     "low.32 %c" KEEP_32,
              VALUES "%b = mul.32 %x, 12:32; %r = add.32 %b, 4:32" KEEP_32);
}

TEST(a_loop_counter_is_too)
{
    expect_ir(narrow_and_simplify,
              "jump b1; b1: from b0, b1; %n = phi.64 0:64, %m; %m = add.64 %n, 4:64; %a = low.32 %m;"
              "%c = eq.bool %a, 64:32; branch %c, b2, b1; b2: from b1; return",
              "jump b1; b1: from b0, b1; %n = phi.32 0:32, %m; %m = add.32 %n, 4:32;"
              "%c = eq.bool %m, 64:32; branch %c, b2, b1; b2: from b1; return");
}

TEST(what_reaches_a_high_dword_stays_wide)
{
    expect_unchanged(ir_narrow, VALUES "%r = add.64 %p, %q" KEEP_64);
    expect_unchanged(ir_narrow, VALUES "%a = add.64 %p, %q; %b = shr.64 %a, 1:32; %r = low.32 %b" KEEP_32);
    expect_unchanged(ir_narrow, VALUES "%a = shl.64 %p, %x; %r = low.32 %a" KEEP_32);
}
