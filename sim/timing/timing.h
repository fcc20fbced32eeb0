/* The timing model: runs walkers in the order in which the chip would, and counts the clocks. */
#pragma once

#include "sim/launch/dispatch.h"

/* Stands in for dispatch_run. A walker that overlaps the next is left running, and gives zero. Any other
 * drains the chip. */
uint64_t timing_run(const struct dispatch *dispatch);

/* Runs all walkers to their ends, and writes the reports that are asked for. Returns the clocks that they
 * took together. */
uint64_t timing_drain(void);

/* Logs the walker's code, if that is asked for. It needs no model. */
void timing_report_code(const struct dispatch *dispatch);
