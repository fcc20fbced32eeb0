/* `cruller profile`. The simulator's timing model is exact, so its figures can be tested. */
#include <stdio.h>
#include <stdlib.h>

#include "utests/cli/cruller.h"

#define PROFILE "CRULLER_CACHE_DIR=cache CRULLER_VARIANTS=off TMPDIR=. " CRULLER " profile -d skl "
#define RUN(kernel) CRULLER " run k.cl -k " kernel " size:512 64"
#define BOTH "sh -c \"" RUN("light") "; " RUN("heavy") "; " RUN("heavy") "\""

static void write_kernels(void)
{
    enter_scratch_folder();
    write_text_file(
        "k.cl",
        "kernel void light(global float *p, int n) { p[get_global_id(0)] = n; }\r\n"
        "kernel void heavy(global float *p, int n) {\r\n"
        "    float x = p[get_global_id(0)]; // <script>document.write('<h3>')</script> caf\xe9 \x1b[0m\r\n"
        "    if (get_global_id(0) % 4 == 0)\r\n"
        "        for (int i = 0; i < n; i++)\r\n"
        "            x = native_sin(native_sqrt(x * x + 1));\r\n"
        "    p[get_global_id(0)] = x;\r\n"
        "}\r\n");
}

/* Valid until the next call. */
static const char *line_with(const char *text, const char *part)
{
    static char line[1024];
    const char *start = strstr(text, part);

    ck_assert_contains(text, part);
    while (start > text && start[-1] != '\n')
        start--;
    snprintf(line, sizeof(line), "%.*s", (int)strcspn(start, "\n"), start);
    return line;
}

TEST(kernels_of_several_processes_are_listed_by_time)
{
    write_kernels();

    const char *report = SUCCEEDS(PROFILE "--kernels 0 -- " BOTH);
    char name[16];
    int launches, width;

    ck_assert_contains(report, "3 launches");
    ck_assert(strstr(report, "\nheavy") < strstr(report, "\nlight"));
    ck_assert_int_eq(
        sscanf(strstr(line_with(report, "heavy"), "% "), "%15s %d %*f %*s %d", name, &launches, &width), 3);
    ck_assert_int_eq(launches, 2);
    ck_assert_contains(line_with(strstr(report, "chief stall"), "heavy"), " 8 KiB ");
    ck_assert_contains(line_with(strstr(report, "chief stall"), "light"), " 2 KiB ");
    ck_assert_ptr_null(strchr(report, '|'));
    ck_assert_ptr_null(strstr(SUCCEEDS("ls"), "cruller-profile"));
}

TEST(the_slow_line_is_found_with_its_idle_lanes)
{
    write_kernels();
    SUCCEEDS(RUN("heavy"));

    const char *report = SUCCEEDS(PROFILE "-- " RUN("heavy"));
    const char *slow = line_with(report, "native_sin");

    ck_assert_double_gt(strtod(slow, NULL), 50);
    ck_assert_contains(slow, " 25% ");
    ck_assert_contains(slow, "    6 | ");
    ck_assert_contains(line_with(report, "] = x;"), " 2 KiB ");
    ck_assert_ptr_null(strpbrk(report, "\x1b\r"));
}

TEST(without_the_model_lines_have_their_share_of_the_code)
{
    write_kernels();

    const char *report = SUCCEEDS(PROFILE "--no-model -- " RUN("heavy"));
    ck_assert_double_gt(strtod(line_with(report, "native_sin"), NULL), 0);
    ck_assert_ptr_null(strstr(report, "stall"));
}

TEST(a_binary_without_lines_is_still_profiled)
{
    write_kernels();
    ck_assert_contains(
        SUCCEEDS(CRULLER " compile k.cl -o k.bin && " PROFILE "-- " CRULLER " run k.bin -k light size:64 1"),
        "built without -g");
}

TEST(the_status_and_the_errors_of_the_command_come_through)
{
    write_kernels();
    ck_assert_int_eq(shell(PROFILE "-o report -- sh -c \"" RUN("light") "; exit 3\"").status, 3);
    ck_assert_contains(SUCCEEDS("cat report"), "1 launch,");
    assert_fails(1, "ran no kernel", PROFILE "-- true");
    assert_fails(127, "cannot run 'absent'", PROFILE "-- absent");
    assert_fails(1, "cannot write 'absent/page'", PROFILE "--html absent/page -- touch ran");
    ck_assert_int_ne(shell("ls ran").status, 0);
}

TEST(a_run_without_kernels_leaves_no_older_report)
{
    enter_scratch_folder();
    assert_fails(1, "ran no kernel",
                 "echo old | tee page > report && " PROFILE "-o report --html page -- true");
    ck_assert_contains(SUCCEEDS("cat report"), " 0 launches");
    ck_assert_contains(SUCCEEDS("cat page"), " 0 launches");
}

#define LONG_NAME "a_kernel_with_a_name_so_long_that_its_figures_would_leave_the_screen"

TEST(the_tables_fit_a_terminal_and_can_be_cut_short)
{
    write_kernels();
    SUCCEEDS("sed -i s/heavy/" LONG_NAME "/ k.cl");
    SUCCEEDS(PROFILE "-o report --kernels 0 --top 1 -- sh -c \"" RUN("light") "; " RUN(LONG_NAME) "\"");

    const char *report = SUCCEEDS("cat report");
    ck_assert_contains(report, "\n" LONG_NAME "\n");
    ck_assert_contains(report, "\nand 1 more\n");
    ck_assert_ptr_null(strstr(report, "light"));
    ck_assert_int_le(atoi(SUCCEEDS("wc -L < report")), 80);
}

/* Python's leaks are not ours to report. */
#define PROFILE_PLAN(setting)                                                                              \
    "ASAN_OPTIONS=detect_leaks=0 CRULLER_PLANNING=" setting " " PROFILE "-- /usr/bin/python3 '" SOURCE_DIR \
    "/utests/runtime/planned_launches.py'"

TEST(what_planning_did_is_shown)
{
    enter_scratch_folder();

    const char *report = SUCCEEDS(PROFILE_PLAN("always"));
    ck_assert_contains(report, "\napart: 1 overlapped\n");
    ck_assert_contains(report, "\nsecond: 1 cut into ");
    ck_assert_contains(report, ": 1 left out\n");
    ck_assert_ptr_null(strstr(SUCCEEDS(PROFILE_PLAN("off")), "Planned"));
}

static void assert_is_page(const char *page)
{
    ck_assert_contains(page, "heavy: ");
    ck_assert_contains(page, "math.sin");
    ck_assert_ptr_null(strstr(page, "<script"));
    ck_assert_ptr_null(strstr(page, "<h3"));
}

TEST(the_page_keeps_source_as_text)
{
    write_kernels();

    const char *page = SUCCEEDS(PROFILE "-o report --html page.html -- " BOTH " '<h3>' && cat page.html");
    assert_is_page(page);
    ck_assert_contains(page, "caf&#233;");

    /* What a browser makes of it, where there is one. */
    if (shell("command -v chromium").status)
        return;
    page = SUCCEEDS("HOME=$PWD chromium --headless --no-sandbox --disable-background-networking "
                    "--host-resolver-rules='MAP * ~NOTFOUND' --dump-dom page.html");
    assert_is_page(page);
    ck_assert_contains(page, "// &lt;script&gt;document.write('&lt;h3&gt;')&lt;/script&gt; caf\xc3\xa9");
    ck_assert_contains(page, "</title></rect>");
}
