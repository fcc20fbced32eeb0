/* Which private variables are in use at the same time, by the marks that the inliner leaves around them. */
#pragma once

#include "llvm/query.h"

/* For each of `variables`, in the current function, the bitset of those that it may not share memory with.
 * NULL if none may share. */
uint64_t **find_conflicts(struct pass_context *ctx, const value_list *variables);
