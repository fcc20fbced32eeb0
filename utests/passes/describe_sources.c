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

#define WITH_LINES(body)                                                                                \
    "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!1}\n!1 = !{i32 2, !\"Debug Info Version\", i32 3}\n" \
    "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: LineTablesOnly)\n"     \
    "!2 = !DIFile(filename: \"a.cl\", directory: \"\")\n"                                               \
    "!3 = distinct !DISubprogram(name: \"k\", unit: !0, spFlags: DISPFlagDefinition)\n"                 \
    "!4 = !DILocation(line: 4, scope: !3)\n!5 = !DILocation(line: 5, scope: !3)\n" KERNEL "(" GLOBAL    \
    " %p, i32 %n) !dbg !3 {\n" body "}"

TEST(code_without_a_line_takes_that_of_its_user_or_else_the_last)
{
    run_passes(PASSES(complete_positions), WITH_LINES("store i32 0, " GLOBAL " %p, !dbg !4\n"
                                                      "%hoisted = add i32 %n, 1\n"
                                                      "%unused = add i32 %n, 2\n"
                                                      "store i32 %hoisted, " GLOBAL " %p, !dbg !5\n"
                                                      "store i32 1, " GLOBAL " %p, !dbg !4\n"
                                                      "ret void"));
    expect_text("!5 = !DILocation(line: 5");
    expect_text("add i32 %n, 1, !dbg !5");
    expect_text("add i32 %n, 2, !dbg !5");
    expect_text("ret void, !dbg !4");
}
