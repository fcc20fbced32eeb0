#include "utests/passes/harness.h"

static void compile_choices(const char *options)
{
    compile("kernel void k(global int *p) { int table[5] = {7, 0, 63, 9, 11}; private int *at = table;\n"
            "#pragma unroll\n"
            "    for (int i = 1; i <= CHOICES; i++) if (!*at) at = p[i] & 7 ? at : &table[p[i] >> 3];"
            "    *p = *at; }",
            options);
}

TEST(a_table_with_few_choices_is_read_in_place)
{
    compile_choices("-DCHOICES=1");
    expect_no_text("volatile");
}

TEST(one_with_many_stays_a_copy)
{
    compile_choices("-DCHOICES=50");
    expect_text("store volatile");
}
