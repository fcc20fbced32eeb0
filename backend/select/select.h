/* Instruction selection. */
#pragma once

#include "backend/mir/mir.h"

struct select_options {
    unsigned width;
    bool saves_registers;      /* At the cost of some instructions. */
    bool private_in_registers; /* Needs select_can_keep_private. */
};

/* Whether the private variables could live in registers at that width. */
bool select_can_keep_private(const struct ir_unit *source, unsigned width);

/* Leaves `source` as it is, so that it can be selected again at another width. NULL, with the reason in
 * `log`, for a kernel that needs more than the hardware's tables hold. */
struct mir_unit *select_instructions(const struct ir_unit *source, struct select_options options,
                                     struct text *log);
