#include "utests/passes/harness.h"

TEST(a_switch_becomes_branches)
{
    compile("kernel void k(global int *p) { switch (*p & 3) {"
            "    case 0: p[1] = 5; case 1: p[2] = 6; break; case 3: p[3] = 7; break; default: p[4] = 8; } }",
            NULL);
    expect_no_text("switch");
    expect_count("store ", 4);
}
