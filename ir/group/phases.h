/* A phase is what may run between one barrier and the next. */
#pragma once

#include "ir/group/footprints.h"

typedef VEC(struct ir_footprint_table *) ir_footprint_list;

struct ir_phase {
    ir_footprint_list local_reads, local_writes; /* Each once. */
    bool reads_elsewhere, writes_elsewhere;      /* Buffers that may change, and images. */
    bool is_unknown;                             /* It is too long to follow. */
};

enum ir_direction { IR_BACKWARD, IR_FORWARD };

/* All that may run before or after `start`, with no barrier between. It looks past the barriers that are
 * needless at `width`, which may be zero. */
struct ir_phase ir_find_phase(struct ir_local_accesses *accesses, const struct ir_inst *start,
                              enum ir_direction direction, unsigned width);

/* The bits in which two work-items can differ that meet through `footprint` and any of `others`. */
uint32_t ir_spread_with(struct ir_local_accesses *accesses, struct ir_footprint_table *footprint,
                        const ir_footprint_list *others);
