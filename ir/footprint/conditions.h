#pragma once

#include "ir/ir.h"

enum { UNCERTAIN = -1 };

/* If each work-item runs the instruction once, provided that some ordered comparisons of integers come out in
 * a certain way, their number. Otherwise UNCERTAIN. */
int count_conditions(const struct ir_function *function, const struct ir_inst *inst);
