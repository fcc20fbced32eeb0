/* The forms of instructions, for sim/forms.h. */
#pragma once

#include "sim/eu/kernel.h"

/* Adds a step that records the instruction when it runs. */
void forms_add_step(struct eu_kernel *kernel, const struct eu_inst *inst);
