/* Variables that are assigned in several blocks, as SSA values. All needs ordered blocks. */
#pragma once

#include "ir/ir.h"
#include "support/ssa.h"

struct ir_ssa {
    struct ir_function *function;
    struct ir_block **blocks; /* In preorder of the dominator tree. */
    struct dominator_tree tree;
};

struct ir_variable {
    struct ir_ssa *ssa;
    enum ir_type type;
    bool has_phis;
    struct ssa_variable definitions;
};

struct ir_ssa *ir_ssa_new(struct ir_function *function); /* In the scratch arena. */
struct ir_variable ir_variable_new(struct ir_ssa *ssa, enum ir_type type);

/* The assignments of one block come together, and all come before the first read. */
void ir_assign(struct ir_variable *variable, const struct ir_block *block, struct ir_inst *value);
struct ir_inst *ir_read_at_start(struct ir_variable *variable, const struct ir_block *block);

/* The copies that have been made of values, where control flow may now reach a use through either. */
typedef VEC(struct ir_duplicate) ir_duplicate_list;

struct ir_duplicate {
    struct ir_inst *original, *copy;
};

/* Gives each use that its value no longer dominates the original or the copy that reaches it. */
void ir_repair_uses(struct ir_function *function, const ir_duplicate_list *duplicates);
