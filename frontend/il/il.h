/* Intermediate languages to an LLVM module like Clang's: LLVM bitcode, LLVM text and SPIR-V. */
#pragma once

#include <llvm-c/Core.h>

#include "frontend/options.h"

/* Whether the request's source is in one of them. */
bool il_is_source(const struct cruller_request *request, const struct build_options *options);

/* NULL when the input is invalid or unsupported; `log` says why. */
LLVMModuleRef il_read(LLVMContextRef context, const struct cruller_request *request,
                      const struct build_options *options, struct arena *arena, struct text *log);
