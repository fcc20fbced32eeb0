/* Who calls whom, among the functions that have bodies. */
#pragma once

#include "passes/common/query.h"

/* One for each call. */
value_list callees_of(struct pass_context *ctx, LLVMValueRef function);

/* What `root` reaches, or with NULL what any kernel does: each function after all that it calls.
 * Recursion is an error. */
value_list functions_bottom_up(struct pass_context *ctx, LLVMValueRef root);

/* Whether `root`, or anything that it reaches, calls a function that `matches`. */
bool calls_any(struct pass_context *ctx, LLVMValueRef root, bool (*matches)(LLVMValueRef callee));
