/* A program binary that has been read, and for an executable, loaded onto the GPU. Launches hold it, so it
 * may outlive its program. */
#pragma once

#include <cruller/compiler.h>

#include "program/binary.h"
#include "runtime/i915/bo.h"
#include "runtime/platform/platform.h"

/* A kernel's general code, or its faster one. */
struct code {
    const struct cruller_kernel *description; /* NULL if there is none. */
    struct location location;
    _Atomic uint32_t serial, thread_cost; /* Zero until its first launch. */
};

enum code_kind { CODE_GENERAL, CODE_FASTER, CODE_KINDS };

struct module {
    struct object object;
    struct arena arena;
    struct cruller_program program;
    const void *binary;
    size_t binary_size;
    struct bo *code, *data;           /* The second is NULL if there is no data. */
    struct code (*codes)[CODE_KINDS]; /* Of each kernel. */

    atomic_bool is_recorded;
    struct module *recorded_before;
};

/* Says in `log` why it gives CL_INVALID_BINARY. */
cl_int module_load(cl_device_id device, const void *binary, size_t size, struct text *log,
                   struct module **loaded);

/* Compiles or links, or finds the result in the cache. Gives the errors of clBuildProgram. */
cl_int module_build(cl_device_id device, struct cruller_request request, enum cruller_program_kind kind,
                    struct text *log, struct module **built);

static inline bool module_is_executable(const struct module *module)
{
    return module && module->program.kind == CRULLER_PROGRAM_EXECUTABLE;
}

/* Of those that the application can see. */
static inline uint32_t module_kernel_count(const struct module *module)
{
    return module->program.kernel_count - module->program.block_count;
}

/* Its index; the number of kernels if there is none of that name. */
uint32_t module_find_kernel(const struct module *module, const char *name);
