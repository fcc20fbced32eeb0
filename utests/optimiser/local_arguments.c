#include "support/util.h"
#include "utests/optimiser/optimised.h"

#define READ_TWICE(between)                                                        \
    "kernel void k(local int *p, local int *q, global int *out, int n, int m) {"   \
    "    int x = p[m]; " between " *out = p[m] + x; barrier(CLK_LOCAL_MEM_FENCE);" \
    "    out[1] = q[1]; }"

static const struct {
    const char *source;
    unsigned loads;
} cases[] = {
    {READ_TWICE("q[n] = 1;"), 2},
    {READ_TWICE("p[n] = 1;"), 3},
    {READ_TWICE("(x ? p : q)[n] = 1;"), 3},
    {READ_TWICE("*(local int *)((size_t)q + n) = 1;"), 3},
};

LOOP_TEST(a_store_to_another_local_argument_changes_nothing_in_this_one, ARRAY_SIZE(cases))
{
    optimise(cases[_i].source, NULL);
    expect_count("load.tuple", cases[_i].loads);
}
