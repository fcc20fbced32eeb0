#include "generator/trial.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/map.h"

enum { FIRST_STATUS = 100 };

const char *const verdict_names[VERDICT_COUNT] = {"passed",      "skipped", "wrong result", "failed build",
                                                  "failed call", "crash",   "hang"};

bool start_trial(struct outcome *outcome)
{
    int report = memfd_create("report", 0), status;

    fflush(NULL);
    pid_t child = report < 0 ? -1 : fork();
    if (child == 0)
        return dup2(report, STDERR_FILENO) >= 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 ||
        pread(report, outcome->report, sizeof(outcome->report) - 1, 0) < 0)
        err(EXIT_FAILURE, "cannot run a trial");
    close(report);

    if (WIFSIGNALED(status)) {
        outcome->verdict = WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? HUNG : CRASHED;
        if (!outcome->report[0])
            snprintf(outcome->report, sizeof(outcome->report), "%s", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) > FIRST_STATUS && WEXITSTATUS(status) < FIRST_STATUS + VERDICT_COUNT) {
        outcome->verdict = WEXITSTATUS(status) - FIRST_STATUS;
    } else {
        outcome->verdict = status ? CRASHED : PASSED;
    }
    return false;
}

void end_trial(enum verdict verdict, const char *report)
{
    fputs(report, stderr);
    _exit(verdict == PASSED ? EXIT_SUCCESS : FIRST_STATUS + (int)verdict);
}

/* Numbers and positions in a message change as the program shrinks. */
static bool is_same_message(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a || *a == '\n')
            return *a == *b;
    }
}

bool is_same_failure(const struct outcome *a, const struct outcome *b)
{
    return a->verdict == b->verdict && (a->verdict == WRONG_RESULT || is_same_message(a->report, b->report));
}

const char *mode_of_seed(uint64_t seed)
{
    static const char *const modes[] = {
        "validate",
        "validate,cell=4x2",
        "validate,cell=4x1",
        "validate,simd8,cell=2x2",
        "validate,simd16",
        "validate,simd32,cell=2x1",
        "validate,simd32,noschedule",
        "validate,simd8,spill,cell=1x4",
        "validate,simd16,spill",
        "validate,noschedule,calls",
        "validate,simd16,calls",
        "validate,spill,calls",
    };

    return modes[hash_mix(hash_mix(0, seed), 0) % ARRAY_SIZE(modes)];
}
