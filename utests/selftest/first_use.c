/* The test before the first use: what it covers, and what it remembers. */
#include "utests/selftest/helpers.h"

#define SAXPY "run '" SOURCE_DIR "/kernels/saxpy.cl' 1,print 2 3"

static void assert_offered(const char *fault)
{
    ck_assert_str_eq(with_fault("skl", fault, SAXPY).out, "y: 7\n");
}

static const char *const obstacles[] = {"innocent-reset", "nomem-execbuf", "nomem-userptr"};

LOOP_TEST(a_test_that_could_not_run_neither_passes_nor_is_remembered, ARRAY_SIZE(obstacles))
{
    struct outcome outcome = with_fault("skl", obstacles[_i], SAXPY);

    ck_assert_int_eq(outcome.status, 1);
    ck_assert_contains(outcome.err, "self-test could not run");
    ck_assert_int_eq(with_fault("skl", obstacles[_i], "selftest").status, 1);
    assert_offered("");
}

LOOP_TEST(one_reset_is_no_failure_whoever_is_blamed, 2)
{
    assert_offered(_i ? "hang:3" : "innocent-reset:3");
}

static const struct {
    const char *fault, *test;
} defects[] = {
    {"wrong-form:message 0xa 0x101ff", "private_bytes"},
    {"hung-form:message 0x2 0xd8000", "image_sample"},
    {"wrong-form:message 0xc 0x35000", "image_write"},
};

LOOP_TEST(a_wrong_message_fails_the_kernel_that_uses_it, ARRAY_SIZE(defects))
{
    struct outcome outcome = with_fault("skl", defects[_i].fault, "selftest | tr -s ' '");
    const char *line = strstr(outcome.out, defects[_i].test);

    ck_assert_msg(line && strncmp(strchr(line, ' '), " FAILED", 7) == 0, "%s", outcome.out);
}
