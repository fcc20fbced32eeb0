/* What a kernel's work-groups can read and write, for the driver's planning: see program/footprint.h. */
#pragma once

#include "ir/ir.h"

/* Sets the kernel's `reach` and `footprint`, and the `accesses` of its arguments. The unit is clean. The
 * steps are put in `results`. */
void ir_find_footprint(const struct ir_unit *unit, struct arena *results);
