/* Variants in which a lane runs a cell of work-items. */
#pragma once

#include "compiler/variant_steps.h"

/* With all the offered guards, and the first cell that suits; ready to be tuned. `c->unit` stays NULL if
 * there is none. False for a fault of the compiler. */
bool prepare_any_cell(const struct attempt *a, struct candidate *c);

/* Compiles the cell that promises most, if that is well below `clocks_to_beat`. */
enum cruller_status compile_best_cell(const struct attempt *a, float clocks_to_beat, struct candidate *c);
