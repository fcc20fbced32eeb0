/* Runs generated programs through the ICD loader. */
#pragma once

#include "generator/device.h"
#include "generator/program.h"

enum verdict { PASSED, SKIPPED, WRONG_RESULT, BUILD_FAILED, CALL_FAILED, CRASHED, HUNG, VERDICT_COUNT };

/* Tells `report` what went wrong. */
enum verdict run_program(const struct device *device, const struct program *program, struct text *report);

/* The same, and then Cruller runs it again as a variant for all the facts of its launch, made from the
 * binary's IR. The two runs must agree in every bit, but for those of a NaN. It sets a variable of the
 * environment meanwhile. */
enum verdict run_program_and_variant(const struct device *device, const struct program *program,
                                     struct text *report);
