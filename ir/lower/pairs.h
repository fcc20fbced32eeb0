/* 64-bit integer arithmetic on two dwords. */
#pragma once

#include "ir/build/builder.h"

struct pair {
    struct ir_inst *low, *high;
};

struct pair pair_of(struct ir_builder *b, struct ir_inst *value);
struct pair pair_select(struct ir_builder *b, struct ir_inst *condition, struct pair x, struct pair y);
struct pair pair_add(struct ir_builder *b, struct pair x, struct pair y);
struct pair pair_subtract(struct ir_builder *b, struct pair x, struct pair y);
struct pair pair_negate_if(struct ir_builder *b, struct ir_inst *condition, struct pair x);
struct pair pair_shift(struct ir_builder *b, enum ir_op op, struct pair x, struct ir_inst *count);
struct ir_inst *pair_compare(struct ir_builder *b, enum ir_op op, struct pair x, struct pair y);

/* These iteration and saturate as Gen IR's conversions do. */
struct ir_inst *pair_to_float(struct ir_builder *b, bool is_signed, struct pair x);
struct pair pair_from_float(struct ir_builder *b, bool is_signed, struct ir_inst *x);
struct ir_inst *pair_to_double(struct ir_builder *b, bool is_signed, struct pair x);
struct ir_inst *pair_round_to_float(struct ir_builder *b, struct pair x);
