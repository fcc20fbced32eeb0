/* Built-in functions that are made at link time from other ones. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

enum { MAX_FORWARDED_PARAMETERS = 4 };

/* Defines `function` as a call of `target`, which has the same type. */
void forward_whole(LLVMValueRef function, const char *target);

/* Whether the result is a vector, and every vector among the parameters is as wide. */
bool can_forward_lanes(LLVMTypeRef function_type);

/* Defines `function` as one call of the scalar `target` for each lane. A scalar parameter goes to every call.
 * A pointer is to a second result, whose lanes are ints or else like those of the first. */
void forward_lanes(LLVMValueRef function, const char *target, bool points_to_ints);
