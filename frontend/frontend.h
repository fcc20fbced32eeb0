/* OpenCL C to an LLVM module. */
#pragma once

#include <llvm-c/Core.h>

#include "frontend/options.h"
#include "hw/device.h"

/* NULL when the program is wrong. Diagnostics go to `log`. */
LLVMModuleRef frontend_compile(LLVMContextRef context, const struct cruller_request *request,
                               const struct build_options *options, const struct gen_device *device,
                               struct arena *arena, struct text *log);
