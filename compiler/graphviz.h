/* The control flow of Gen IR, for Graphviz's dot. */
#pragma once

#include "ir/ir.h"

/* One graph. Edges on which lanes may part are red. */
void draw_function(const struct ir_function *function, struct text *out);
