#pragma once

#include "selftest/harness/cases.h"

extern const struct suite first_use_suite, commands_suite, memory_suite, atomics_suite, math_suite,
    sub_groups_suite, formats_suite, images_suite, arguments_suite, idioms_suite, operations_suite,
    programs_suite, rates_suite;

/* The table of what `rates_suite` measured, if anything. */
void report_rates(void);

/* What the model's side runs: prints a benchmark's rate and checksum. */
void print_rate(const char *name);
