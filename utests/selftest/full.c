/* `cruller selftest --full`, a few cases at a time, on simulated hardware with planted faults. */
#include <stdio.h>
#include <stdlib.h>

#include "utests/selftest/helpers.h"

static char report[1 << 16];

static int run_cases(const char *chip, const char *fault, const char *prefix)
{
    char command[200];

    snprintf(command, sizeof(command), "selftest --only '%s'", prefix);

    int status = with_fault(chip, fault, command).status;
    snprintf(report, sizeof(report), "%s", shell("cat cruller-selftest.txt").out);
    return status;
}

static const struct {
    const char *chip, *prefix;
} samples[] = {
    {"bdw", "first-use"},
    {"glk", "commands/local-memory"},
    {"bdw", "memory/private/uchar4/"},
    {"glk", "atomics/address/min/int"},
    {"icl", "math/convert/half/from-float"},
    {"icl", "sub-groups/block/global/ushort4"},
    {"glk", "formats/RG16"},
    {"bdw", "images/2d-array/RGBA32_FLOAT/border"},
    {"icl", "operations/SHR/long"},
    {"skl", "programs/001"},
};

LOOP_TEST(a_sound_gpu_passes, ARRAY_SIZE(samples))
{
    ck_assert_msg(run_cases(samples[_i].chip, "", samples[_i].prefix) == 0, "%s", report);
    ck_assert_contains(report, "The GPU passed");
}

TEST(a_wrong_opcode_is_shrunk_to_its_operation)
{
    ck_assert_int_eq(run_cases("skl", "wrong-form:types cbit", "operations/POPCOUNT/uint"), 1);
    ck_assert_contains(report, "FAILED operations/POPCOUNT/uint: wrong result");

    const char *smallest = strstr(report, "The smallest failing case is operations/POPCOUNT/uint");
    ck_assert_msg(smallest, "%s", report);

    const char *operation = strstr(smallest, "popcount(");
    ck_assert_msg(operation && !strstr(operation, "\n    result"), "%s", smallest);
}

TEST(a_wrong_message_fails_only_the_cases_that_send_it)
{
    ck_assert_int_eq(run_cases("skl", "wrong-form:message 0xc 0x0a300", "atomics/global/xor/uint"), 1);
    ck_assert_contains(report, "The smallest failing case is atomics/global/xor/uint/simd16");
    ck_assert_contains(report, "atom_xor");
    ck_assert_contains(report, "1 cases passed, 2 failed, 0 not run");
}

TEST(the_test_goes_on_after_a_hang)
{
    ck_assert_int_eq(run_cases("skl", "hung-form:types math.sin", "math/native_sin/float/plain"), 1);
    ck_assert_contains(report, "0 cases passed, 2 failed, 1 not run");
    ck_assert_int_eq(run_cases("skl", "hung-form:message 0xc 0x0b300", "atomics/global/xor/uint"), 1);
    ck_assert_contains(report, "FAILED atomics/global/xor/uint/simd8: hang");
    ck_assert_contains(report, "2 cases passed, 1 failed, 0 not run");
}

TEST(a_reset_that_does_not_recur_is_noted_and_no_failure)
{
    ck_assert_msg(run_cases("skl", "innocent-reset:3", "atomics/global/xor/uint") == 0, "%s", report);
    ck_assert_contains(report, "lost its context once");
}

/* The simulator stops at the first batch, and names the file that it cannot write. */
TEST(the_test_goes_on_after_a_crash_and_keeps_its_paths_out_of_the_report)
{
    unsetenv("CRULLER_FORMS_DIR");
    setenv("CRULLER_SIM_FORMS", "/proc/home/ada lovelace/forms", true);
    ck_assert_int_eq(run_cases("skl", "", "atomics/global/xor/uint"), 1);
    ck_assert_contains(report, "FAILED atomics/global/xor/uint/simd32: crash: cruller-sim: ");
    ck_assert_contains(report, "PATH");
    ck_assert_msg(!strstr(report, "ada") && !strstr(report, "lovelace"), "%s", report);
}

TEST(measured_rates_stand_beside_the_model_s)
{
    ck_assert_int_eq(
        with_fault("skl", "", "sim --timing -- " CRULLER " selftest --only 'rates/dependent float'").status,
        0);
    ck_assert_contains(shell("grep '^dependent float fma' cruller-selftest.txt").out, " 1.00\n");
}

TEST(an_unknown_prefix_is_refused)
{
    struct outcome outcome = with_fault("skl", "", "selftest --only nothing");

    ck_assert_int_eq(outcome.status, 2);
    ck_assert_contains(outcome.err, "no case has a name that starts with 'nothing'");
}
