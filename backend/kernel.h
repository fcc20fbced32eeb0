/* From optimised Gen IR to a kernel's code and description. */
#pragma once

#include "hw/device.h"
#include "ir/debug.h"
#include "ir/ir.h"

/* Only CRULLER_DEBUG=validate gives KERNEL_FAULTY, so that no later attempt hides a fault of the compiler. */
enum kernel_outcome { KERNEL_DONE, KERNEL_DOES_NOT_FIT, KERNEL_FAULTY };

/* Completes `unit->kernel`, with memory from the unit's arena, or else says why not in `log`. `clocks` gets
 * an estimate of the time of one work-item. */
enum kernel_outcome compile_code(struct ir_unit *unit, const struct debug_options *debug, bool may_spill,
                                 float *clocks, struct text *log);

/* Refuses a word skip=ir.NAME or skip=backend.NAME that does not name an optional step. */
bool check_skipped_steps(const struct debug_options *debug, struct text *log);
