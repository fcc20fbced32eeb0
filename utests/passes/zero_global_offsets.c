#include "utests/passes/harness.h"

TEST(offsets_are_read_unless_the_option_says_otherwise)
{
    static const char source[] =
        "kernel void k(global int *p) { p[get_global_id(0)] = get_global_offset(1); }";

    compile(source, NULL);
    expect_count("__gen_global_offset", 2);
    compile(source, "-cl-replace-global-offsets-by-zero");
    expect_no_text("__gen_global_offset");
    expect_text("store i32 0,");
}
