/* Bounds on integers, from a look at the last few instructions that make them. */
#pragma once

#include "ir/ir.h"

/* As a signed number, so that the sum of a few cannot overflow. */
static inline bool ir_is_small_const(const struct ir_inst *value)
{
    int64_t number = sign_extend(value->value, ir_bits(value->type));

    return value->op == IR_CONST && value->type >= IR_B32 && number > -(1 << 28) && number < 1 << 28;
}

/* Whether it is a private variable's address, or that plus a constant. Those are far from wrapping. */
static inline bool ir_is_near_variable(const struct ir_inst *value)
{
    return value->op == IR_VARIABLE || (ir_is_with_const(value, IR_ADD) && value->src[0]->op == IR_VARIABLE);
}

/* Whether `x` less `y` is known. Unless `may_wrap`, it is also their difference as signed numbers. */
bool ir_find_difference(const struct ir_inst *x, const struct ir_inst *y, bool may_wrap, int64_t *difference);

uint64_t ir_upper_bound(const struct ir_inst *value); /* As an unsigned number. */

unsigned ir_low_zeros(const struct ir_inst *value); /* How many of its lowest bits are known to be zero. */

static inline bool ir_fits(const struct ir_inst *value, unsigned bits)
{
    return ir_upper_bound(value) <= low_mask(bits);
}

/* Whether a 64-bit value is its low dword, sign-extended. */
static inline bool ir_is_signed_dword(const struct ir_inst *value)
{
    if (value->op == IR_CONST)
        return sign_extend(value->value, 32) == (int64_t)value->value;
    return value->op == IR_SEXT || ir_fits(value, 31);
}
