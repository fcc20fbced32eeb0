/* The commands and state that launches see, for utests/runtime/compare_state.py. */
#pragma once

#include "support/util.h"

/* Appends the name and the dwords, as one line, to the file that CRULLER_SIM_STATE_LOG names, if any. */
void state_log(const char *name, const uint32_t *dwords, unsigned count);
