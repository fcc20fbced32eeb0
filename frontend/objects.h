/* Separate compilation. An object is Clang's module as bitcode, before any pass; a library is several,
 * linked. */
#pragma once

#include <llvm-c/Core.h>

#include "frontend/options.h"

/* Sets the output of `result`; NULL if memory ran out. */
void object_write(LLVMModuleRef module, const struct build_options *options, struct cruller_result *result);

/* NULL on failure. Adds to `options` what the objects were compiled with. */
LLVMModuleRef objects_link(LLVMContextRef context, const struct cruller_request *request,
                           struct build_options *options, struct arena *arena, struct text *log);
