/* LLVM's values in words that the author of a program knows. */
#pragma once

#include <llvm-c/Core.h>

#include "support/arena.h"
#include "support/text.h"

/* Such as "division, of type 256-bit integer". NULL if there are no such words. */
const char *describe_value(struct arena *arena, LLVMValueRef value);

/* Only `function`, unless that is NULL. */
void print_llvm(LLVMModuleRef module, LLVMValueRef function, struct text *out);
