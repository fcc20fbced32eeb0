#include "selftest/selftest.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "selftest/harness/report.h"
#include "selftest/suites/suites.h"

/* On a broken GPU nearly all cases may fail, and each hang costs a reset. A suite ends after so many. */
enum { MAX_FAILURES = 10, MAX_HANGS = 2 };

static const struct suite *const suites[] = {
    &first_use_suite,  &commands_suite, &memory_suite, &atomics_suite,   &math_suite,
    &sub_groups_suite, &formats_suite,  &images_suite, &arguments_suite, &idioms_suite,
    &operations_suite, &programs_suite, &rates_suite};

struct tally {
    unsigned passed, failed, hung, not_run;
};

struct failure {
    const struct suite *suite;
    const char *name;
    struct stretch stretch;
};

struct test {
    const char *prefix;
    struct tally total;
    struct failure smallest, smallest_to_shrink;
};

/* A failure without a source counts as larger than any with one, but smaller than none at all. */
static size_t size_of(const struct failure *failure)
{
    if (!failure->name)
        return SIZE_MAX;
    return *failure->stretch.source ? strlen(failure->stretch.source) : SIZE_MAX - 1;
}

static void note_failure(struct test *test, const struct failure *failure)
{
    const struct outcome *outcome = &failure->stretch.outcome;
    struct failure *smallest = failure->suite->shrink ? &test->smallest_to_shrink : &test->smallest;

    report("  FAILED %s: %s: %s\n", failure->name, verdict_names[outcome->verdict],
           impersonal(outcome->report));
    if (size_of(failure) < size_of(smallest))
        *smallest = *failure;
}

/* A reset that another program caused loses this one's context too. */
static bool passes_alone(const struct test *test, const struct failure *failure)
{
    unsigned index = failure->stretch.reached;

    if (run_cases(failure->suite, test->prefix, index, index + 1).outcome.verdict != PASSED)
        return false;
    report("  %s lost its context once, and then passed: %s\n", failure->name,
           impersonal(failure->stretch.outcome.report));
    return true;
}

static void run_suite(struct test *test, const struct suite *suite, name_list names)
{
    struct tally tally = {0};
    unsigned next = 0;

    while (next < names.count && tally.failed < MAX_FAILURES && tally.hung < MAX_HANGS) {
        struct stretch stretch = run_cases(suite, test->prefix, next, names.count);

        tally.passed += stretch.reached - next;
        next = MIN(stretch.reached + 1, names.count);
        if (stretch.outcome.verdict == PASSED)
            break;

        struct failure failure = {suite, names.items[stretch.reached], stretch};
        bool has_hung = stretch.outcome.verdict == HUNG;
        if (has_hung)
            tally.hung++;
        if (has_hung && passes_alone(test, &failure)) {
            tally.passed++;
        } else {
            tally.failed++;
            note_failure(test, &failure);
        }
    }
    tally.not_run = names.count - next;
    report("  %u passed, %u failed, %u not run\n", tally.passed, tally.failed, tally.not_run);
    test->total.passed += tally.passed;
    test->total.failed += tally.failed;
    test->total.not_run += tally.not_run;
}

static void report_smallest(struct test *test)
{
    struct failure *large = &test->smallest_to_shrink, *smallest = &test->smallest;
    struct text shrunk = {0};

    if (large->name) {
        report("\nShrinking %s\n", large->name);
        large->suite->shrink(large->suite, large->name, &large->stretch.outcome, &shrunk);
        large->stretch.source = text_string(&shrunk);
    }
    if (size_of(large) < size_of(smallest))
        smallest = large;
    if (smallest->name)
        report("\nThe smallest failing case is %s\n\n%s\n", smallest->name, smallest->stretch.source);
    text_free(&shrunk);
}

/* Builders put names in the rest of a kernel's release. */
const char *describe_system(struct arena *arena)
{
    struct utsname system;

    uname(&system);
    return arena_printf(arena, "Cruller " CRULLER_VERSION " on %s %.*s (%s)", system.sysname,
                        (int)strspn(system.release, "0123456789."), system.release, system.machine);
}

static unsigned list_suites(const char *prefix, name_list names[ARRAY_SIZE(suites)])
{
    unsigned count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
        names[i] = list_cases(suites[i], prefix);
        count += names[i].count;
    }
    if (!count)
        host.fail_usage("no case has a name that starts with '%s'; --list prints them", prefix);
    return count;
}

bool run_full_test(const struct selftest_host *caller, const char *prefix, const char *report_path)
{
    struct test test = {.prefix = prefix};
    name_list names[ARRAY_SIZE(suites)];

    host = *caller;

    unsigned count = list_suites(prefix, names), done = 0;
    open_report(report_path);
    report("%s\n%s (%s, %#06x), %u EUs%s\n\n", describe_system(host.arena), host.chip->marketing_name,
           host.chip->name, host.chip->pci_id, host.eu_count, host.is_simulated ? ", simulated" : "");
    for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
        if (!names[i].count)
            continue;
        report("%s: cases %u to %u of %u\n", suites[i]->name, done + 1, done + names[i].count, count);
        run_suite(&test, suites[i], names[i]);
        done += names[i].count;
    }
    report_rates();
    report_smallest(&test);
    report("\nThe GPU %s: %u cases passed, %u failed, %u not run.\n",
           test.total.passed == count ? "passed" : "did not pass", test.total.passed, test.total.failed,
           test.total.not_run);
    return test.total.passed == count;
}

void print_case_names(const struct selftest_host *caller, const char *prefix)
{
    name_list names[ARRAY_SIZE(suites)];

    host = *caller;
    list_suites(prefix, names);
    for (size_t i = 0; i < ARRAY_SIZE(suites); i++)
        vec_foreach (name, &names[i])
            puts(*name);
}

void print_measurement(const struct selftest_host *caller, const char *benchmark)
{
    host = *caller;
    print_rate(benchmark);
}
