/* The passes that give images, samplers, pipes, queues and events the types that the others expect. */
#pragma once

#include "llvm/context.h"

void lower_handles(struct pass_context *ctx);

/* The last argument of libocl's functions that enqueue. */
LLVMValueRef launch_options(const struct pass_context *ctx);

/* Between pointers and integers of any kind. Refuses other types. */
LLVMValueRef build_coerced(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type);
