/* Telling the planner what memory a launch can reach. */
#pragma once

#include "runtime/plan/regions.h"
#include "runtime/program/kernel.h"

/* Sets the launch's regions, and its outline if it is not small; or neither, if nothing is known.
 * `room` is for a region of each argument. `range` is the application's. */
void kernel_find_regions(const struct _cl_kernel *kernel, const struct ndrange *range, struct launch *launch,
                         struct region *room);
