/* Instructions that hang or go wrong, for the faults hung-form and wrong-form. */
#pragma once

#include "sim/eu/kernel.h"

/* If a fault names one of the instruction's forms, adds a defective step for it and returns true. */
bool defects_add_step(struct eu_kernel *kernel, const struct eu_inst *inst);

/* Whether such a step has hung since the last call. */
bool defects_take_hang(void);
