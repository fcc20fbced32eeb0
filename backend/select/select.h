/* Instruction selection. */
#pragma once

#include "backend/mir/mir.h"

/* Leaves `source` as it is, so that it can be selected again at another width. NULL, with the reason in
 * `log`, for a kernel that needs more than the hardware's tables hold. */
struct mir_unit *select_instructions(const struct ir_unit *source, unsigned width, struct text *log);
