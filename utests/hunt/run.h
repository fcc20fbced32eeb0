/* Runs generated programs through the ICD loader. */
#pragma once

#include "utests/hunt/program.h"

enum verdict { PASSED, SKIPPED, WRONG_RESULT, BUILD_FAILED, CALL_FAILED, CRASHED, HUNG, VERDICT_COUNT };

/* Uses the first device whose platform has `platform` in its name; the first call opens it for good. Tells
 * `report` what went wrong. */
enum verdict run_program(const struct program *program, const char *platform, struct text *report);
