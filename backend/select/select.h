/* Instruction selection. */
#pragma once

#include "backend/mir/mir.h"

/* Leaves `source` as it is, so that it can be selected again at another width. NULL, with the reason in
 * `log`, for a kernel that needs more than the hardware's tables hold. */
struct mir_function *select_instructions(const struct ir_function *source, unsigned width,
                                         struct arena *arena, struct text *log);
