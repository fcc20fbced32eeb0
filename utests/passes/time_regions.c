#include "utests/passes/harness.h"

static const char source[] = "kernel void k(global int *p, int n) {\n"
                             "    for (int i = 0; i < n; i++) {\n"
                             "        barrier(CLK_GLOBAL_MEM_FENCE);\n"
                             "        while (p[i] > 9) p[i] /= p[n];\n"
                             "    }\n"
                             "}";

TEST(the_clock_is_read_around_the_kernel_its_loops_and_its_barriers)
{
    ck_assert(compile(source, "-cruller-profile")->program.kernels->uses_printf);
    expect_count("@_Z15__gen_timestampv", 8);
    expect_text("loop at <source>:2");
    expect_text("barrier at <source>:3");
    expect_text("loop at <source>:4");
}

TEST(but_only_on_request)
{
    ck_assert_uint_eq(compile(source, "-g")->program.data_size, 0);
    expect_no_text("timestamp");
}
