/* From optimised Gen IR to a kernel's code and description. */
#pragma once

#include "hw/device.h"
#include "ir/debug.h"
#include "ir/ir.h"

/* Completes `source->kernel`, with memory from the unit's arena. */
bool compile_kernel(struct ir_unit *source, const struct gen_device *device,
                    const struct debug_options *debug, struct text *log);

/* Refuses a word skip=ir.NAME or skip=backend.NAME that does not name an optional step. */
bool check_skipped_steps(const struct debug_options *debug, struct text *log);
