/* What a kernel's binding table has room for. */
#pragma once

#include "program/binary.h"

/* The buffers after so many arguments find no room in the binding table, and are reached by their addresses.
 */
static inline unsigned program_args_with_surfaces(const struct cruller_kernel *kernel)
{
    /* Buffers and data may be read through the sampler too. The rest are printf, scratch and far fields. */
    enum { SURFACES_PER_BUFFER = 2, OTHER_SURFACES = 5 };
    unsigned surfaces = OTHER_SURFACES;

    for (unsigned i = 0; i < kernel->arg_count; i++)
        surfaces += kernel->args[i].kind == CRULLER_ARG_IMAGE;
    for (unsigned i = 0; i < kernel->arg_count; i++) {
        if (!program_arg_is_buffer(&kernel->args[i]))
            continue;
        surfaces += SURFACES_PER_BUFFER;
        if (surfaces > PROGRAM_MAX_SURFACES)
            return i;
    }
    return kernel->arg_count;
}
