/* An estimate of register pressure between blocks. It needs the analysis of divergence, and resolved sources.
 */
#pragma once

#include "ir/ir.h"

/* The unit is a scalar dword. A dword for each lane counts as at SIMD8, where it is a register. */
enum { IR_LANE_DWORD = 8 };

unsigned ir_footprint(const struct ir_inst *value);

/* By block, what is live at its start. `places` may give, by value, a block to count it in instead of its
 * own. */
uint32_t *ir_estimate_pressure(const struct ir_function *function, struct ir_block *const *places);

/* By value, the footprint of the sources that must be held if it is to be computed later. Each user bears an
 * equal share of a source, and a pure source may itself be computed later. Needs use counts. */
float *ir_find_deferral_costs(const struct ir_function *function);
