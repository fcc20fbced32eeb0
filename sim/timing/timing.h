/* The timing model: runs a walker in the order in which the chip would, and counts the clocks. */
#pragma once

#include "sim/launch/dispatch.h"

/* Stands in for dispatch_run, and writes the reports that are asked for. Returns the clocks taken. */
uint64_t timing_run(const struct dispatch *dispatch);
