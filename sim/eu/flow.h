/* Control flow. Each channel has its own instruction pointer: the thread's, or a point where it is parked. */
#pragma once

#include "sim/eu/kernel.h"

/* How many bytes ahead of an instruction of this size control can go next; zero if nowhere ahead. */
int64_t eu_reach(const struct gen_inst *inst, size_t size);

/* These translate a kernel: the first, then the next two for each instruction, then the last. */
void eu_find_meeting_points(struct eu_kernel *kernel);
void eu_add_meeting(struct eu_kernel *kernel, const struct eu_inst *inst);
bool eu_add_flow(struct eu_kernel *kernel, const struct eu_inst *inst); /* False for other instructions. */
void eu_link_branches(struct eu_kernel *kernel);
