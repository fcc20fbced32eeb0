/* OpenCL C to an LLVM module. */
#pragma once

#include <llvm-c/Core.h>

#include "frontend/options.h"

/* NULL when the program is wrong. Diagnostics go to `log`, and the files that were read to `result`. */
LLVMModuleRef frontend_compile(LLVMContextRef context, const struct cruller_request *request,
                               const struct build_options *options, struct cruller_result *result,
                               struct arena *arena, struct text *log);
