/* Who calls whom, among the functions that have bodies. */
#pragma once

#include "llvm/query.h"

/* One for each call. */
value_list callees_of(struct pass_context *ctx, LLVMValueRef function);

struct call_order {
    value_list functions; /* As functions_bottom_up gives them. */
    value_list heads;     /* Every cycle of calls goes through one of these. */

    /* If there is one: as "f -> g -> f", and its last call. */
    const char *first_cycle;
    LLVMValueRef first_back_call;
};

struct call_order order_calls(struct pass_context *ctx); /* Of what any kernel reaches. */

/* What `root` reaches, or with NULL what any kernel does: each function after all that it calls,
 * unless they call each other. */
value_list functions_bottom_up(struct pass_context *ctx, LLVMValueRef root);

/* Whether `root`, or anything that it reaches, calls a function that `matches`. */
bool calls_any(struct pass_context *ctx, LLVMValueRef root, bool (*matches)(LLVMValueRef callee));
