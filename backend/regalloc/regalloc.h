/* Register allocation, in the order of its steps. */
#pragma once

#include "backend/mir/mir.h"

/* Gives each predicate and condition a flag register. A mask reaches its own register only if it must. */
void allocate_flags(struct mir_function *function);

/* Merges the registers that phis connect, and so leaves SSA form. */
void coalesce_phis(struct mir_function *function);

/* Gives each register its location, after spilling until at most `budget` bytes are live. Without a budget
 * nothing is spilled. Returns false when the registers do not suffice. Its callees come first. */
bool allocate_registers(struct mir_function *function, unsigned budget);

/* Confirms from first principles that no instruction destroys a value that a lane still needs. */
bool check_allocation(struct mir_function *function, struct text *log);
