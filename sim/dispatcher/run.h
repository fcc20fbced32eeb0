/* Runs the groups of a walker, without regard to time. */
#pragma once

#include "sim/launch/dispatch.h"

/* Runs every group, on as many host threads as are worth starting. */
void dispatch_run(const struct dispatch *dispatch);

/* Runs one group, and returns the loop iterations of its slowest thread. Gives up beyond `limit`. */
uint64_t dispatch_count_iterations(const struct dispatch *dispatch, uint64_t group, uint64_t limit);
