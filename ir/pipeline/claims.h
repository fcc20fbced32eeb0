/* Checks of what a pass says that it did. */
#pragma once

#include "ir/ir.h"

/* Changes with the blocks, their instructions and their sources; but not with the leaves, or the order of
 * sources. */
uint64_t ir_fingerprint(const struct ir_function *function);

/* Whether all sources are resolved, and `uses` counts them. */
bool ir_uses_are_counted(const struct ir_function *function);
