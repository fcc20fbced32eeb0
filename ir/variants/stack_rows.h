/* Coarsening within a work-group. */
#pragma once

#include "ir/variants/variants.h"

/* Gives each lane the work-items of `count` rows of its group. The unit must be cleaned, in rows, and know
 * the size of its groups. The variant then needs the guard of own groups, and another cleaning. False if that
 * cannot be done, or would save few loads; the unit is then unchanged. */
bool ir_stack_rows(struct ir_unit *unit, unsigned count);
