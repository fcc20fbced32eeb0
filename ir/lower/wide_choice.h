#pragma once

#include "ir/ir.h"

/* The set of the 64-bit operations that are faster on pairs of dwords, or NULL if there are none at all. */
const uint64_t *ir_choose_splits(struct ir_function *function);
