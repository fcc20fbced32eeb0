#include "utests/ir/expect.h"

#define LOOP(before, inside)                                                                     \
    VALUES before "jump b1; b1: from b0, b1; %n = phi.32 0:32, %m;" inside "%m = add.32 %n, %a;" \
                  "%c = eq.bool %m, %x; branch %c, b2, b1; b2: from b1; return"

TEST(what_does_not_vary_leaves_the_loop)
{
    expect_ir(ir_move_code, LOOP("", "%a = mul.32 %x, %y;"), LOOP("%a = mul.32 %x, %y;", ""));
    expect_unchanged(ir_move_code, LOOP("", "%a = mul.32 %n, %y;"));
    expect_unchanged(ir_move_code, LOOP("", "%t = load.tuple %x space=5 bytes=4; %a = extract.32 %t;"));
}

#define GUARDED(before, inside)                                                   \
    VALUES before "%c = eq.bool %x, 0:32; branch %c, b1, b2; b1: from b0;" inside \
                  "store 0:32, %a space=1 bytes=4; jump b2; b2: from b0, b1; return"

TEST(a_value_sinks_to_its_use)
{
    expect_ir(ir_move_code, GUARDED("%a = mul.32 %x, %y;", ""), GUARDED("", "%a = mul.32 %x, %y;"));
}
