/* What the passes that give variables their places have in common. */
#pragma once

#include "llvm/build.h"

/* Returns the offset of `count` more of `type`, in memory of which `*used` bytes are taken. */
uint32_t reserve_memory(struct pass_context *ctx, uint32_t *used, LLVMValueRef variable, LLVMTypeRef type,
                        uint64_t count);

/* Replaces the module's variables in the current function by what `place` builds, once for each, at its
 * entry. Those for which it gives NULL stay. */
void replace_variables(struct pass_context *ctx,
                       LLVMValueRef (*place)(struct pass_context *ctx, LLVMValueRef variable, void *data),
                       void *data);
