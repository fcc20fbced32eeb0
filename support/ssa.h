/* SSA construction, for any IR: which definition of a variable reaches a block. */
#pragma once

#include "support/frontiers.h"

struct ssa_definition {
    uint32_t block;
    bool is_phi;
    void *value; /* For a phi NULL, until the caller finds it needed and makes it. */
};

/* Zero-initialise, and set `tree`. */
struct ssa_variable {
    struct dominator_tree *tree;
    VEC(struct ssa_definition) definitions;
    VEC(struct ssa_run {
        uint32_t first; /* From this block up to the next run, the variable leaves each block so. */
        struct ssa_definition *definition;
    })
    runs;
};

/* Blocks may come in any order, but the assignments of one block come together, and the last counts. */
void ssa_assign(struct ssa_variable *variable, uint32_t block, void *value);
void ssa_place_phis(struct ssa_variable *variable); /* After all assignments, and before the queries. */

/* NULL where the variable is unset. */
struct ssa_definition *ssa_at_start(const struct ssa_variable *variable, uint32_t block);
struct ssa_definition *ssa_at_end(const struct ssa_variable *variable, uint32_t block);
