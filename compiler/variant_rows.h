/* Variants in which a lane has the work-items of several rows of its group. */
#pragma once

#include "compiler/variant_steps.h"

/* Gives CRULLER_NO_GAIN unless it beats those clocks. */
enum cruller_status compile_best_stack(const struct attempt *a, float clocks_to_beat, struct candidate *c);

/* For tests, with all guards: as many rows as can be stacked, up to four. `c->unit` stays NULL if none can.
 */
bool prepare_any_stack(const struct attempt *a, struct candidate *c);
