/* Where the driver finds the compiler, and what tells one build of the two from another. */
#pragma once

#include <limits.h>
#include <stdint.h>

/* Set when the driver is loaded. */
extern struct installation {
    char compiler_path[PATH_MAX + NAME_MAX];
    uint64_t identity;
} installation;
