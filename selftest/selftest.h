/* `cruller selftest --full`: see docs/selftest.md. The caller must not have used OpenCL, since the cases run
 * in its children. */
#pragma once

#include "selftest/harness/host.h"

/* Runs the cases whose names start with `prefix`, and returns whether all passed. */
bool run_full_test(const struct selftest_host *caller, const char *prefix, const char *report_path);

void print_case_names(const struct selftest_host *caller, const char *prefix);

/* Runs one benchmark briefly, and prints its rate and its results' checksum. */
void print_measurement(const struct selftest_host *caller, const char *benchmark);

/* The versions of Cruller and of Linux. */
const char *describe_system(struct arena *arena);
