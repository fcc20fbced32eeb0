#include "utests/optimiser/optimised.h"

/* Inner loops first, each of the 625 copies would keep its divisions and branches. */
TEST(an_outer_loop_goes_first_if_it_decides_the_branches_of_an_inner_one)
{
    optimise("kernel void k(global uchar4 *p) { uchar4 w[25];"
             "    for (int i = 0; i < 25; i++) w[i] = p[i * 99];"
             "    _Pragma(\"unroll\") for (int level = 0; level < 5; level++)"
             "    _Pragma(\"unroll\") for (int step = 0; step < 5; step++)"
             "    _Pragma(\"unroll\") for (int i = 0; i < 25; i++) {"
             "        int run = 1 << level, gap = run >> step, j = i + gap;"
             "        if (gap && !(i & gap) && j < 25 && i / (2 * run) == j / (2 * run)) {"
             "            uchar4 least = min(w[i], w[j]); w[j] = max(w[i], w[j]); w[i] = least; } }"
             "    *p = w[12]; }",
             NULL);
    expect_count("branch", 0);
    expect_count(PRIVATE, 0);
}
