#include "utests/passes/harness.h"

TEST(a_switch_becomes_branches)
{
    compile("kernel void k(global int *p) { switch (*p & 3) {"
            "    case 0: p[1] = 5; case 1: p[2] = 6; break; case 3: p[3] = 7; break; default: p[4] = 8; } }",
            NULL);
    expect_no_text("switch");
    expect_count("store ", 4);
}

TEST(a_loop_with_two_entries_gets_one_header)
{
    run_passes(PASSES(lower_control_flow),
               "declare i1 @f()\n" KERNEL "(i1 %c) { br i1 %c, label %a, label %b\n"
               "a: %x = call i1 @f()\n br i1 %x, label %b, label %end\n"
               "b: %y = call i1 @f()\n call i1 @f()\n br i1 %y, label %a, label %end\n"
               "end: ret void }");
    expect_text("irr.guard:");
}
