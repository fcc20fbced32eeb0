/* Loads the compiler on demand, since mapping LLVM takes longer than most jobs that do not need it. */
#pragma once

#include <cruller/compiler.h>

#include "program/fusion.h"
#include "support/text.h"

#define COMPILER_LIBRARY_NAME "libcruller-compiler.so.1"
#define VARIANT_LIBRARY_NAME "cruller/libcruller-variants.so" /* From the same folder. */

struct compiler_library {
    __typeof__(cruller_compile_sized) *compile; /* NULL in the library of variants. */
    __typeof__(cruller_specialise_sized) *specialise;
    __typeof__(cruller_fuse) *fuse;                     /* Only in the library of variants. */
    __typeof__(cruller_result_free_sized) *result_free; /* NULL until it is loaded. */
};

/* The library then stays loaded. */
bool compiler_library_load(struct compiler_library *library, const char *path, struct text *log);
