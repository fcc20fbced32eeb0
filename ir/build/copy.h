/* Copies of blocks and functions. All need resolved sources. */
#pragma once

#include "ir/build/ssa.h"

struct ir_copier {
    const struct ir_function *from;
    struct ir_function *to;
    uint32_t first, last;     /* The blocks to copy. */
    struct ir_inst **values;  /* By original. */
    struct ir_block **blocks; /* Likewise. */
};

struct ir_copier ir_copier_new(const struct ir_function *from, struct ir_function *to);

/* What stands for `value` in the latest copy. */
struct ir_inst *ir_copy_of(const struct ir_copier *c, struct ir_inst *value);

/* Adds `pred` to `target`, whose phis take the copies of what they take from `original`. */
void ir_copy_edge(const struct ir_copier *c, const struct ir_block *original, struct ir_block *pred,
                  struct ir_block *target);

/* Appends the copies to `to`. The first block gets no predecessors and no phis: the caller has put values in
 * their place. The last gets no successors. Edges that leave the others go where they did. */
void ir_copy_blocks(struct ir_copier *c);

/* Lists the values of the latest copy, whose first block must by now have its one predecessor. */
void ir_note_duplicates(const struct ir_copier *c, ir_duplicate_list *duplicates);

struct ir_function *ir_copy_function(const struct ir_function *function);
