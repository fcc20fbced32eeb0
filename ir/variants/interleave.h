/* Runs several work-items in one lane. */
#pragma once

#include "ir/ir.h"

struct ir_interleaver {
    const struct ir_function *from; /* Ordered, and with resolved sources. */
    struct ir_function *to;
    unsigned count;          /* Of items. */
    struct ir_inst **values; /* `count` for each value of `from`. */
};

struct ir_interleaver ir_interleaver_new(const struct ir_function *from, struct ir_function *to,
                                         unsigned count);

/* What stands for a value in one item. The caller sets it, in all items, for the leaves that differ between
 * them and for any other value that it has made already. */
static inline struct ir_inst **ir_item_value(const struct ir_interleaver *items, const struct ir_inst *value,
                                             unsigned item)
{
    return &items->values[value->id * items->count + item];
}

/* Appends the copies to `start`, a block of `to` without an end. Returns the block in which they finish,
 * again without an end. NULL, with `to` unchanged, if the items cannot share a lane. */
struct ir_block *ir_interleave(const struct ir_interleaver *items, struct ir_block *start);
