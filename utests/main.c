/* Runs the registered tests. Check's variables apply: CK_RUN_CASE=FILE.c, CK_FORK=no, CK_VERBOSITY. */
#include "utests/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;

void register_test(const char *file, const TTest *test, int count)
{
    static const char *current_file;
    static TCase *current;

    if (!suite)
        suite = suite_create("cruller");
    if (!current_file || strcmp(current_file, file) != 0) {
        current_file = file;
        current = tcase_create(basename(file));
        tcase_set_timeout(current, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current);
    }
    tcase_add_loop_test(current, test, 0, count);
}

static int count_skips(SRunner *runner)
{
    TestResult **failures = srunner_failures(runner);
    int count = 0;

    for (int i = 0; i < srunner_ntests_failed(runner); i++)
        count += strncmp(tr_msg(failures[i]), SKIP_PREFIX, strlen(SKIP_PREFIX)) == 0;
    free(failures);
    return count;
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);

    int skipped = count_skips(runner), failed = srunner_ntests_failed(runner) - skipped;
    if (skipped)
        printf("%d skipped, and %d failed\n", skipped, failed);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
