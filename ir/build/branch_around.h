/* Undoes flattening. */
#pragma once

#include "ir/ir.h"

/* Puts a guarded load or store under a branch, with those that follow it under the same guard. It adds two
 * blocks at the end, of which the second has the rest of the access's own. */
void ir_branch_around(struct ir_function *function, struct ir_inst *access);
