#pragma once

#include "ir/ir.h"

/* Turns a short branch at the end of `block` into selects. Returns whether it did. */
bool ir_flatten_branch(struct ir_function *function, struct ir_block *block);
