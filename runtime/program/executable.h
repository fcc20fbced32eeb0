/* A program binary, loaded onto the GPU. Launches hold it, so it may outlive its program. */
#pragma once

#include "program/binary.h"
#include "runtime/i915/bo.h"
#include "runtime/platform/platform.h"

struct executable {
    struct object object;
    struct arena arena;
    struct cruller_program program;
    const void *binary;
    size_t binary_size;
    struct bo code, data;
    uint64_t *code_addresses; /* Of each kernel. */
};

/* Says in `log` why it gives CL_INVALID_BINARY. */
cl_int executable_load(cl_device_id device, const void *binary, size_t size, struct text *log,
                       struct executable **loaded);
