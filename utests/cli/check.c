/* `cruller sim --check` as a command. utests/sim/faults.cl has the kinds of fault. */
#include "utests/cli/cruller.h"

#define CHECK "CRULLER_CACHE_DIR=cache " CRULLER " sim --check -- "
#define RUN CRULLER " run k.cl "

static const char shifted[] = "kernel void k(global int *p, int shift)\r\n"
                              "{\r\n"
                              "\tp[get_global_id(0) + shift] = 1; // \x1b[0m\r\n"
                              "}\r\n";

TEST(a_report_names_the_line_the_work_item_and_the_place)
{
    write_text_file("k.cl", shifted);

    struct outcome outcome = shell(CHECK RUN "--offset 100 --global 8x2 --local 4x2 size:107 0");
    ck_assert_str_eq(outcome.err, "k.cl:3: error: out-of-bounds write to global memory, in kernel 'k'\n"
                                  "    p[get_global_id(0) + shift] = 1; //  [0m\n"
                                  "  by work-item (107,0,0) of group (1,0,0)\n"
                                  "  4 bytes at offset 428 of argument 0, 'p', which has 428 bytes\n"
                                  "cruller: 1 fault in 1 launch\n");
    ck_assert_int_eq(outcome.status, 1);
}

TEST(a_right_program_keeps_its_output_and_its_status)
{
    write_text_file("k.cl", shifted);

    struct outcome outcome = shell(CHECK RUN "size:2,print 0");
    ck_assert_str_eq(outcome.out, "p: 1 1\n");
    ck_assert_str_eq(outcome.err, "cruller: 0 faults in 1 launch\n");
    ck_assert_int_eq(outcome.status, 0);
    assert_fails(3, "0 faults", CHECK "sh -c \"" RUN "size:2 0; exit 3\"");
}

TEST(repeats_are_folded_across_processes_that_hide_them)
{
    write_text_file("k.cl", shifted);
    assert_fails(1, "has 8 bytes\ncruller: 1 fault in 2 launches",
                 CHECK "sh -c \"exec 2>&-; " RUN "size:2 1; " RUN "size:64 9; true\"");
}

TEST(a_null_buffer_is_named)
{
    write_text_file("k.cl", shifted);
    assert_fails(1, "offset 4 of argument 0, 'p', which is NULL", CHECK RUN "--global 1 null 1");
}

TEST(what_cannot_be_checked_is_said)
{
    write_text_file("k.cl", shifted);
    assert_fails(0, "kernel 'k' is not checked",
                 CRULLER " compile k.cl && " CHECK CRULLER " run k.bin size:2 1");
    assert_fails(0, "no kernel was checked", CHECK "true");
    assert_fails(127, "cannot run 'absent'", CHECK "absent");
    assert_fails(2, "timing model", CRULLER " sim --check --timing -- true");
    assert_fails(2, "own driver", CRULLER " sim --check --icd intel.icd -- true");
}

TEST(a_binary_can_be_built_with_the_checks)
{
    write_text_file("k.cl", shifted);
    SUCCEEDS(CRULLER " compile -cruller-check k.cl");
    assert_fails(1, "k.cl:3: error", CHECK CRULLER " run k.bin size:2 1");
    assert_fails(70, "runs only there", CRULLER " run -d skl k.bin size:2 1");
}

TEST(a_header_is_quoted_though_a_macro_starts_its_code)
{
    write_text_file("k.h", "#define K(name) kernel void name(global int *p)\nK(k) { p[7] = 1; }\n");
    write_text_file("k.cl", "#include \"k.h\"\n");
    assert_fails(1, "\n    K(k) { p[7] = 1; }\n", CHECK RUN "size:2");
}

TEST(a_group_of_one_is_checked_too)
{
    write_text_file("k.cl", "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int *p)\n"
                            "{ int a[2]; a[0] = 1; *p = a[p[1]]; }\n");
    SUCCEEDS(CHECK RUN "--global 1 0,0");
    assert_fails(1, "offset 4 of variable 'a'", CHECK RUN "--global 1 0,1");
}

TEST(a_sub_group_barrier_orders_only_its_own_lanes)
{
    write_text_file("k.cl", "kernel void k(global int *p, int other) {\n"
                            "    local int a[64];\n"
                            "    a[get_local_id(0)] = 1;\n"
                            "    sub_group_barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    p[get_local_id(0)] = a[get_local_id(0) & other];\n"
                            "}\n");
    SUCCEEDS(CHECK RUN "-cl-std=CL3.0 --local 64 size:64 62");
    assert_fails(1, "data race", CHECK RUN "-cl-std=CL3.0 --local 64 size:64 31");
}

static const char two_faults[] = "kernel void k(global int *p)\n"
                                 "{\n"
                                 "    p[get_global_id(0) + 8] = 1; // \"\n"
                                 "    p[0] = get_global_id(0);\n"
                                 "}\n";

#define CHECK_WITH(options) "CRULLER_CACHE_DIR=cache " CRULLER " sim --check " options " -- " RUN "size:4"

TEST(faults_are_chosen_by_kind_and_kernel)
{
    write_text_file("k.cl", two_faults);
    assert_fails(1, "2 faults in 1 launch\n", CHECK_WITH("--check-kernel other --check-kernel '?'"));
    assert_fails(1, "data race", CHECK_WITH("--check-kind race,divergence"));
    assert_fails(0, "0 faults in 1 launch, and 2 suppressed", CHECK_WITH("--check-kind uninitialised"));
    assert_fails(0, "no kernel was checked", CHECK_WITH("--check-kernel other"));
    assert_fails(2, "not 'races'", CHECK_WITH("--check-kind races"));
    assert_fails(2, "go with --check", CRULLER " sim --check-kind race -- true");
}

TEST(suppressions_are_read_as_editors_save_them)
{
    write_text_file("k.cl", two_faults);
    write_text_file("line", "\xef\xbb\xbf# Known.\r\n\r\n*\tk  k.cl:3 # Why.\r\nrace other\r\n");
    assert_fails(1, "1 fault in 1 launch, and 1 suppressed", CHECK_WITH("--suppressions line"));
    write_text_file("file", "* * *.cl");
    assert_fails(0, "and 2 suppressed", CHECK_WITH("--suppressions file"));
    write_text_file("wrong", "race k\nrace,k\n");
    assert_fails(1, "wrong:2: 'race,k' is no kind", CHECK_WITH("--suppressions wrong"));
}

TEST(faults_are_written_as_json)
{
    write_text_file("k.cl", two_faults);
    assert_fails(1, "1 fault", CHECK_WITH("--check-kind bounds --json out.json"));
    ck_assert_str_eq(SUCCEEDS("jq -c '[.launches, .suppressed, (.faults[] | del(.report))]' out.json"),
                     "[1,1,{\"kind\":\"bounds\",\"kernel\":\"k\",\"file\":\"k.cl\",\"line\":3}]\n");
    ck_assert_contains(SUCCEEDS("jq -r '.faults[0].report' out.json"), "= 1; // \"\n");
}
