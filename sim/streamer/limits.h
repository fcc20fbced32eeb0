/* i915's time limits, on counted time. */
#pragma once

#include "sim/streamer/dispatch.h"

/* Runs a walker of the batch, or as much of it as i915 would allow. */
enum batch_outcome run_within_limits(const struct dispatch *dispatch, const struct batch *batch);
