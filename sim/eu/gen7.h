/* What Gen7's EU does otherwise, as steps around those of an instruction. */
#pragma once

#include "sim/eu/kernel.h"

void eu_add_gen7_checks(struct eu_kernel *kernel, const struct eu_inst *inst);  /* Before them. */
void eu_add_gen7_effects(struct eu_kernel *kernel, const struct eu_inst *inst); /* After them. */
