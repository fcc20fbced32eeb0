#include "utests/passes/harness.h"

TEST(a_position_names_the_file_and_the_line)
{
    const struct outcome *outcome = compile("\xef\xbb\xbfkernel void k(global float4 *p) {\n"
                                            "    *p = sin(p[1]);\n"
                                            "#line 7 \"other.h\"\n"
                                            "    p[2] = 0; }",
                                            "-g");

    ck_assert_uint_eq(outcome->program.source_count, 2);
    ck_assert_str_eq(outcome->program.sources[1].name, "other.h");
    ck_assert_int_eq(strncmp(outcome->program.sources[0].text, "kernel void", 11), 0);
    expect_text("DILocation(line: 2,");
    expect_text("DILocation(line: 4194311,");
}

TEST(there_are_none_unless_they_are_asked_for)
{
    ck_assert_uint_eq(compile("kernel void k(global int *p) { *p = 1; }", NULL)->program.source_count, 0);
    expect_no_text("!dbg");
}
