/* i915's time limits, on counted time. */
#pragma once

#include "sim/launch/dispatch.h"
#include "sim/streamer/streamer.h"

/* Runs a walker of the batch, or as much of it as i915 would allow. */
enum batch_outcome run_within_limits(const struct dispatch *dispatch, const struct streamer_state *state,
                                     const struct batch *batch);
