/* The format of stored IR. Every number is an unsigned LEB128, and a string is its length and its bytes.
 *
 *     unit:        version, width, flush_denormals, private_bytes, function count, functions
 *     function:    name, block count, value count, blocks
 *     block:       predecessor count, predecessors, instructions up to one that ends it, successor count,
 * successors instruction: operation, shape, [flags], [position], sources, attributes or a constant's value
 *
 * Operations are numbered as they first appear, and there the number is followed by the operation's name and
 * the names of its attributes. So the table of operations may be reordered and extended, and a changed row is
 * noticed. A shape packs the number of sources, two bits that announce the optional parts, and the type.
 * Values are numbered in order within a function. A source is its distance back from its user, and a position
 * its distance from the last one, both zigzag-coded. */
#pragma once

#include "ir/ir.h"

/* Raise it when types, flags, spaces or atomic operations are renumbered, or an operation changes its
 * meaning. */
enum { STORED_VERSION = 1 };

enum {
    SHAPE_TYPE_MASK = 7,
    SHAPE_HAS_FLAGS = 1 << 3,
    SHAPE_HAS_POSITION = 1 << 4,
    SHAPE_SOURCES_SHIFT = 5,
};

enum { LEB128_BITS = 7, LEB128_MORE = 1 << LEB128_BITS };

/* Validation takes memory that grows with the square of the blocks. */
enum { STORED_MAX_BLOCKS = 1 << 14 };

static inline unsigned count_attributes(enum ir_op op)
{
    const char *names = ir_ops[op].attributes;
    unsigned count = *names != '\0';

    for (; *names; names++)
        count += *names == ' ';
    return count;
}

/* Such an attribute is an operation, and is stored as one. */
static inline bool has_combiner(const struct ir_inst *inst)
{
    return inst->op == IR_REDUCE || inst->op == IR_SCAN;
}

/* Beyond ir_validate: whether attributes and types are those that the translation could have given. */
bool stored_check(const struct ir_unit *unit, struct text *log);
