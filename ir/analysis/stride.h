/* How an integer changes along a loop, or from lane to lane. These are guesses for the optimiser's choices:
 * they overlook overflow. */
#pragma once

#include "ir/ir.h"

enum {
    IR_STRIDE_LARGE = 1 << 20, /* Even steps of a size that only the launch decides, such as rows. */
    IR_STRIDE_NON_AFFINE = 1 << 30,
};

/* What `value` gains when `counter`, a phi of a loop's header, gains 1. */
int32_t ir_loop_stride(const struct ir_inst *value, const struct ir_inst *counter);

/* What it gains from one work-item to the next in a row. Needs an estimate of divergence. */
int32_t ir_lane_stride(const struct ir_inst *value);
int32_t ir_stride_along(const struct ir_inst *value, unsigned axis); /* Likewise on any axis. */
