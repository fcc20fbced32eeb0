/* What Clang offers only in C++. */
#pragma once

#include <cruller/compiler.h>
#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "frontend/intel_builtins.h"
#include "frontend/limits.h"
#include "llvm/shim.h"

/* It is on no disk. Its headers are empty, since every program has what they declare. */
#define SHIM_SYSTEM_FOLDER "/<cruller>"

struct shim_job {
    const char *const *arguments; /* Those of `clang -cc1`. */
    size_t argument_count;
    struct cruller_file source, prelude; /* Read from memory, whatever the disk holds under their names. */
    const struct cruller_file *headers;  /* The same, under any spelling of their paths. */
    size_t header_count;
    bool emits_unused; /* Else only the kernels, and the functions that they reach. */
};

/* Also sets the inputs of `result`, as one block for free(). */
LLVMModuleRef shim_compile(LLVMContextRef context, const struct shim_job *job, struct cruller_result *result,
                           struct text *log);

#ifdef __cplusplus
}
#endif
