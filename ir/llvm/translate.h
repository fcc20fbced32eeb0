/* From a legal scalar LLVM kernel (llvm/legal.h) to Gen IR. */
#pragma once

#include <llvm-c/Core.h>

#include "ir/ir.h"

/* NULL, with the reason in `log`, for a construct that is not legal. */
struct ir_unit *ir_translate(LLVMValueRef source, struct cruller_kernel *kernel, struct arena *arena,
                             struct text *log);
