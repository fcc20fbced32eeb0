/* Integer operations that Gen lacks, built from those that it has. For dwords and 64-bit values alike. */
#pragma once

#include "ir/build/builder.h"

struct ir_inst *ir_mul_high(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y);
struct ir_inst *ir_add_saturated(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y);
struct ir_inst *ir_sub_saturated(struct ir_builder *b, bool is_signed, struct ir_inst *x, struct ir_inst *y);

/* Each gives a dword, and the counts of zeros give the width for 0. */
struct ir_inst *ir_leading_zeros(struct ir_builder *b, struct ir_inst *x);
struct ir_inst *ir_trailing_zeros(struct ir_builder *b, struct ir_inst *x);
struct ir_inst *ir_count_ones(struct ir_builder *b, struct ir_inst *x);
