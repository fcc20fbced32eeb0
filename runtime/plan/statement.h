/* The regions on which the planner relies, in the form in which the simulator checks them. */
#pragma once

#include "runtime/batch/launch.h"
#include "runtime/plan/regions.h"

/* For the present box of a launch that has an outline. Without memory, nothing is stated. */
void state_regions(struct launch *launch, const struct region *regions, unsigned count);

void free_statements(struct launch *launch);
