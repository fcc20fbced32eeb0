/* Local simplification. Each function gives a value that can stand for `inst`, made at the builder's cursor,
 * or NULL. `inst` need not be in a block yet. */
#pragma once

#include "ir/build/builder.h"

/* Tries all of those below. May reorder the sources of `inst`, which puts a constant second. */
struct ir_inst *ir_rewrite(struct ir_builder *b, struct ir_inst *inst);

struct ir_inst *ir_fold_constants(struct ir_function *function, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_integer(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_width(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_condition(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_masks(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_fields(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_digits(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_float(struct ir_builder *b, const struct ir_inst *inst);
struct ir_inst *ir_rewrite_settled_float(struct ir_builder *b, struct ir_inst *inst);

/* Reads its sources as constants. False unless it works on their bits; the result may have extra high ones.
 */
bool ir_fold_bits(const struct ir_inst *inst, uint64_t *result);

/* The bits of an operation that works on bits, or of a select, if its sources had these. */
bool ir_fold_with(const struct ir_inst *inst, const uint64_t *sources, uint64_t *result);

/* Constants of type B16, B32 and B64 as real numbers. */
double ir_real_value(const struct ir_inst *constant);
struct ir_inst *ir_real_const(struct ir_function *function, enum ir_type type, double value);

/* The value of the narrower `type` that `x` was widened from, or that equals the constant; or else NULL. */
struct ir_inst *ir_exactly_narrowed(struct ir_function *function, struct ir_inst *x, enum ir_type type);
