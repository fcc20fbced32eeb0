#pragma once

#include "utests/scratch.h"

#define CRULLER "'" BINARY_DIR "/bin/cruller'"

/* Runs a command of Cruller's on a simulated GPU that has the fault, if that is not empty. */
static inline struct outcome with_fault(const char *chip, const char *fault, const char *command)
{
    return shell("CRULLER_CACHE_DIR=cache CRULLER_SELFTEST=once CRULLER_SIM_FAULT='%s' " CRULLER
                 " sim -d %s -- " CRULLER " %s",
                 fault, chip, command);
}
