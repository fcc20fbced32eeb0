/* Removes bank conflicts that no assignment could avoid. */
#pragma once

#include "backend/regalloc/grid.h"

/* Once registers have their locations, which `grid` shows. `block_start` has the positions of the blocks. */
void copy_across_banks(struct mir_function *function, struct grid *grid, const uint32_t *block_start);
