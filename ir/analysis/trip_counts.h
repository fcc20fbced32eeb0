/* Whether the driver can tell how long a kernel runs from earlier launches with the same arguments. */
#pragma once

#include "ir/ir.h"

/* Whether a branch that leaves or skips a loop depends on memory, or on a comparison of floats. The blocks
 * must be ordered. */
bool ir_loops_depend_on_data(struct ir_function *function);
