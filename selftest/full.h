/* `cruller selftest --full`: see docs/selftest.md. The caller must not have used OpenCL, since the cases run
 * in its children. */
#pragma once

#include "hw/device.h"

/* Runs the cases whose names start with `prefix`, and returns whether all passed. */
bool run_full_test(const struct gen_device *chip, unsigned eu_count, const char *prefix,
                   const char *report_path);

void print_case_names(const struct gen_device *chip, const char *prefix);
