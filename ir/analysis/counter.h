/* Loops that count. */
#pragma once

#include "ir/ir.h"

/* Its latch repeats at least while `counter`, or its next value, has not reached `bound`. */
struct ir_counted_loop {
    struct ir_block *header;
    unsigned entry, back; /* Which predecessors of the header the preheader and the latch are. */
    struct ir_inst *counter, *step, *bound;
    bool tests_next, counts_down, is_strict;
    enum ir_op less;
    uint32_t trip_count; /* Zero if it is not known. */
};

/* Needs resolved sources. */
bool ir_find_counter(struct ir_block *header, struct ir_counted_loop *loop);
