/* The private variables that are still in memory, and the accesses of each. */
#pragma once

#include "ir/ir.h"

struct ir_private_variable {
    struct ir_inst *address; /* Its IR_VARIABLE. */
    uint32_t size;
    bool escapes;                   /* There may be accesses besides these. */
    VEC(struct ir_inst *) accesses; /* In the order of the blocks. */
};

typedef VEC(struct ir_private_variable) ir_private_variable_list;

/* In the scratch arena. Needs resolved sources, and no dead code. */
ir_private_variable_list ir_find_private_variables(const struct ir_function *function);

/* The sources of IR_VARIABLE. */
enum { IR_VARIABLE_OFFSET, IR_VARIABLE_SIZE, IR_VARIABLE_ALIGNMENT };
