/* A trial runs programs in a child process, so that a crash, a lost context or a stop of the simulator ends
 * only that. */
#pragma once

#include "generator/run.h"

struct outcome {
    enum verdict verdict;
    char report[2000];
};

extern const char *const verdict_names[VERDICT_COUNT];

/* Returns true in the child, whose standard error becomes the report; in the parent, after the child's end. A
 * child that SIGALRM or SIGPROF ends has hung. */
bool start_trial(struct outcome *outcome);

/* Ends the child. */
_Noreturn void end_trial(enum verdict verdict, const char *report);

/* Whether a smaller program may stand for the one with the earlier outcome. */
bool is_same_failure(const struct outcome *a, const struct outcome *b);

/* For CRULLER_DEBUG. The seeds take turns at the widths, at spilling and so on. */
const char *mode_of_seed(uint64_t seed);
