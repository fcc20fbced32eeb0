/* What Clang and LLVM offer only in C++. */
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "support/text.h"

/* A file that Clang reads from memory, whatever the disk holds under its name. */
struct memory_file {
    const char *name, *data;
    size_t size;
};

/* `arguments` are those of `clang -cc1`. Emits the kernels, and the functions that they reach. */
LLVMModuleRef shim_compile(LLVMContextRef context, const char *const *arguments, size_t argument_count,
                           const struct memory_file *files, size_t file_count, struct text *log);

/* Calls `work`, and keeps LLVM from printing or ending the process meanwhile: what it has to say goes to
 * `log`. After a fatal error the result is false, and `context` must be neither used nor disposed of. */
bool llvm_guard(LLVMContextRef context, struct text *log, void (*work)(void *data), void *data);

/* The result is for free(); NULL if `symbol` is not a mangled name. */
char *shim_demangle(const char *symbol);

#ifdef __cplusplus
}
#endif
