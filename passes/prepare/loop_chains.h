/* Where each loop counts on from where the one before stopped, LLVM's scalar evolution takes time that is
 * exponential in the length of the chain. Unrolling an outer loop makes such a chain of a single cursor. A
 * `freeze` hides a counter's start from it. */
#pragma once

#include "passes/common/loops.h"

void cut_loop_chains(struct pass_context *ctx, const loop_list *loops);

/* Removes the cuts, and the copies that unrolling has made of them. */
void mend_loop_chains(struct pass_context *ctx, LLVMValueRef function);
