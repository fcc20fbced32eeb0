#pragma once

#include "ir/ir.h"

/* The set of the 64-bit operations that are faster on pairs of dwords, or NULL if there are none at all. */
const uint64_t *ir_choose_splits(struct ir_function *function);

/* For a chip that has doubles and no 64-bit integers: all but the phis and selects that carry doubles. */
const uint64_t *ir_choose_all_but_doubles(struct ir_function *function);
