/* Makes instructions at a cursor. What it returns may be simpler than what was asked for, or may exist
 * already. */
#pragma once

#include "ir/ir.h"

struct ir_builder {
    struct ir_function *function;
    struct ir_block *block;
    struct ir_inst *before; /* NULL: at the end of the block. */
    uint8_t flags;          /* For new arithmetic. */
    bool no_wrap;           /* Likewise. */
    struct ir_table *known; /* When set, values that dominate the cursor are reused. */
};

static inline struct ir_builder ir_builder_before(struct ir_function *function, struct ir_inst *inst)
{
    return (struct ir_builder){.function = function, .block = inst->block, .before = inst};
}

/* Right after the definition of `value`, and after any phis and leaves there. */
struct ir_builder ir_builder_after(struct ir_function *function, struct ir_inst *value);

struct ir_inst *ir_build(struct ir_builder *b, struct ir_inst *model);

/* An equal value in `b->known` that dominates the cursor; otherwise `inst`, which is then remembered. */
struct ir_inst *ir_share(struct ir_builder *b, struct ir_inst *inst);

/* The type of the result follows from the sources. */
struct ir_inst *ir_unary(struct ir_builder *b, enum ir_op op, struct ir_inst *x);
struct ir_inst *ir_binary(struct ir_builder *b, enum ir_op op, struct ir_inst *x, struct ir_inst *y);
struct ir_inst *ir_binary_imm(struct ir_builder *b, enum ir_op op, struct ir_inst *x, uint64_t y);
struct ir_inst *ir_fma(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y, struct ir_inst *z);
struct ir_inst *ir_select(struct ir_builder *b, struct ir_inst *condition, struct ir_inst *x,
                          struct ir_inst *y);

struct ir_inst *ir_convert(struct ir_builder *b, enum ir_op op, enum ir_type type, struct ir_inst *x);
struct ir_inst *ir_extend(struct ir_builder *b, bool is_signed, unsigned bits, enum ir_type type,
                          struct ir_inst *x);
struct ir_inst *ir_low(struct ir_builder *b, struct ir_inst *x); /* The low dword. */
struct ir_inst *ir_negate(struct ir_builder *b, struct ir_inst *x);
struct ir_inst *ir_extract(struct ir_function *function, struct ir_inst *tuple,
                           unsigned index); /* Beside the tuple. */
struct ir_inst *ir_payload(struct ir_builder *b, enum ir_type type, enum cruller_field_kind kind,
                           unsigned index, unsigned offset);

static inline struct ir_inst *ir_dword(struct ir_builder *b, uint32_t value)
{
    return ir_const(b->function, IR_B32, value);
}
