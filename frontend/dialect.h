/* What Intel's compiler accepts beyond OpenCL C. A part is turned on only after an error that it may cure, so
 * none takes a name or time from a program that is right by the specification. */
#pragma once

#include "support/vec.h"

/* Zero-initialise. */
struct dialect {
    VEC(const struct dialect_part *) parts;
    VEC(const char *) arguments; /* For Clang. */
    VEC(const char *) warnings;  /* Lines for the log, should the program then build. */
};

/* Adds the parts that Clang's `diagnostics` call for. False if none is new. */
bool dialect_extend(struct dialect *dialect, const char *diagnostics, struct arena *arena);
