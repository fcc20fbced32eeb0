/* A dword as a constant plus multiples of other values, modulo 2^32. Neighbouring texels and addresses have
 * the same terms. */
#pragma once

#include "ir/build/builder.h"

enum { IR_MAX_TERMS = 8 };

struct ir_term {
    struct ir_inst *value;
    uint32_t factor;
};

struct ir_sum {
    struct ir_term terms[IR_MAX_TERMS]; /* By id. */
    unsigned count;
    int32_t constant;
};

struct ir_sum ir_sum_of(struct ir_inst *value);
bool ir_have_same_terms(const struct ir_sum *a, const struct ir_sum *b);
unsigned ir_low_zeros_of_terms(const struct ir_sum *sum);

/* Without the constant. */
struct ir_inst *ir_build_terms(struct ir_builder *b, const struct ir_sum *sum);
