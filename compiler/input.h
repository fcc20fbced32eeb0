/* A request's source, in whichever language, to an LLVM module that can be linked. */
#pragma once

#include "frontend/frontend.h"

/* NULL when the program is wrong. Diagnostics go to `log`, and the files that were read to `result`. */
LLVMModuleRef read_input(LLVMContextRef context, const struct cruller_request *request,
                         const struct build_options *options, struct cruller_result *result,
                         struct arena *arena, struct text *log);

/* Turns into calls of built-ins what only the source's own options give a meaning, so before any link. */
bool complete_input(LLVMModuleRef module, const struct cruller_request *request,
                    const struct build_options *options, struct arena *arena, struct text *log);
