/* Runs one kernel through OpenCL. */
#pragma once

#include "cli/gpu/argument.h"

struct range {
    unsigned dimensions;
    size_t global[3], local[3], offset[3]; /* A local size of zero leaves the choice to the driver. */
};

/* `binary` is Cruller's for the source; a named driver builds its own. Reads back the arguments that have a
 * result, and returns how long the kernel ran, in nanoseconds. */
uint64_t execute(const struct source *source, struct bytes binary, const struct cruller_kernel *kernel,
                 struct argument *arguments, const struct range *range);
