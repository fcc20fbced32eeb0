/* The ways in which a kernel reaches memory. Each takes messages of its own. */
#pragma once

#include "selftest/harness/arrays.h"

/* `global` goes through a surface. `address` is global too, but by a pointer that the compiler cannot trace.
 * A private array is in registers if it is small, and otherwise in scratch memory.
 */
enum reach { BY_SURFACE, BY_ADDRESS, IN_LOCAL, IN_CONSTANT, IN_PRIVATE, IN_SCRATCH, REACH_COUNT };

static const char *const reach_names[REACH_COUNT] = {"global",   "address", "local",
                                                     "constant", "private", "scratch"};

/* For the declaration of a pointer. */
static inline const char *pointer_qualifier(enum reach reach)
{
    return reach == BY_ADDRESS ? "volatile " : "";
}
