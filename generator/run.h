/* Runs generated programs through the ICD loader. */
#pragma once

#include "generator/device.h"
#include "generator/program.h"

enum verdict { PASSED, SKIPPED, WRONG_RESULT, BUILD_FAILED, CALL_FAILED, CRASHED, HUNG, VERDICT_COUNT };

/* Tells `report` what went wrong. */
enum verdict run_program(const struct device *device, const struct program *program, struct text *report);

/* The same, and then Cruller runs it again from its binary, with `setting` as CRULLER_VARIANTS. The two runs
 * must agree in every bit, but for those of a NaN. */
enum verdict run_program_and_variant(const struct device *device, const struct program *program,
                                     const char *setting, struct text *report);
