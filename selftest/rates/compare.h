/* The rates of this GPU beside those of the timing model. */
#pragma once

#include "selftest/cases.h"

/* The table of what `rates_suite` measured, if anything. */
void report_rates(void);

/* What the model's side runs: prints a benchmark's rate and checksum. */
void print_measurement(const char *name);
