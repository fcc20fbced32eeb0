/* Copies and fills, as the host or the GPU carries them out. A place in a memory object has no base. */
#pragma once

#include "runtime/memory/memory.h"

/* A copy between the memory of these objects or, for a NULL one, the application's. */
struct copy {
    cl_mem to_mem, from_mem;
    struct place to, from;
    struct extent size;
};

struct fill {
    cl_mem mem; /* NULL for the application's memory. */
    struct place to;
    struct extent size;
    uint8_t pattern[MAX_PATTERN_BYTES]; /* Repeated to the end. */
    size_t pattern_size;
};
