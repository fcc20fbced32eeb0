/* Runs the passes of ir/passes.h. With `debug->validate`, one that leaves a function invalid, or that does
 * not do what its row says, is named in `log`. */
#pragma once

#include "ir/debug.h"
#include "ir/passes.h"

/* What is the same for all variants of a kernel. Takes any control flow, and also its own result. */
bool ir_clean(struct ir_unit *unit, const struct debug_options *debug, struct text *log);

/* Takes a cleaned unit, and fixes the bits of every float that it computes, so that all variants agree. */
bool ir_settle_floats(struct ir_unit *unit, const struct debug_options *debug, struct text *log);

/* Takes a settled unit, and leaves it ready for selection. */
bool ir_tune(struct ir_unit *unit, const struct debug_options *debug, struct text *log);

enum ir_result { IR_UNCHANGED, IR_CHANGED, IR_FAULTY };

/* For a tuned unit that would spill. It stays ready for selection. */
enum ir_result ir_reload(struct ir_unit *unit, const struct debug_options *debug, struct text *log);
enum ir_result ir_relieve_pressure(struct ir_unit *unit, const struct debug_options *debug, struct text *log);

/* Refuses a word skip=ir.NAME that does not name an optional pass. */
bool ir_check_skipped(const struct debug_options *debug, struct text *log);
