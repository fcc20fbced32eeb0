/* Reads a GPGPU_WALKER and the state that it names. */
#pragma once

#include "sim/launch/dispatch.h"
#include "sim/streamer/streamer.h"

/* Fills in all but the memory, which must be there, and what depends on other walkers. */
void walker_read(struct dispatch *d, const struct streamer_state *state, const uint32_t *walker);

uint32_t scratch_bytes_of(const struct streamer_state *state); /* For each thread. */
