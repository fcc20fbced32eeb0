/* Coarsening across groups. A lane runs a cell: a rectangle of neighbouring work-items. */
#pragma once

#include "ir/build/builder.h"
#include "ir/variants/interleave.h"
#include "ir/variants/variants.h"

enum { IR_CELL_AXES = 2 };

/* Until it is coarsened, a kernel has parameters: the global id less the offset on each axis, and then this.
 */
enum { IR_ITEM_NUMBER = 3 };

/* The sides of a cell are powers of two. */
struct ir_cell {
    uint32_t items[IR_CELL_AXES], lanes_per_group[IR_CELL_AXES];
    bool has_whole_groups; /* From ir_put_groups_abreast. */
};

/* Whether an instruction lets work-items of different groups run in step. */
bool ir_may_join_cell(const struct ir_inst *inst);

/* global_index.c: whether no work-item of a cleaned unit can tell which group it is in. */
bool ir_ignores_groups(const struct ir_unit *unit);

/* For such a unit. Puts parameters in place of the ids of the group and within it. It can then be specialised
 * and cleaned, and must be coarsened. */
void ir_forget_groups(struct ir_unit *unit);

/* abreast.c: whether groups are one work-item wide, and may run in step with their neighbours. */
bool ir_groups_are_columns(const struct ir_facts *facts);

/* For a unit that is specialised on such facts. Puts a parameter in place of the group's id along x. It must
 * then be coarsened, with a cell of one row. */
void ir_put_groups_abreast(struct ir_unit *unit);

enum ir_edges {
    IR_WITH_EDGES,
    IR_INTERIOR_ONLY, /* For an estimate. Such code is wrong at the edges. */
};

/* `launch` is a typical one. False, with the unit unchanged, if work-items cannot share a lane.
 * `clamped_axes` gets a mask of those at whose ends cells will most likely fall outside the interior. */
bool ir_coarsen(struct ir_unit *unit, struct ir_cell cell, const struct ir_facts *launch, enum ir_edges edges,
                unsigned *clamped_axes);

struct ir_interior {
    struct ir_inst *holds; /* A bool. */
    unsigned clamped_axes;
};

/* interior.c: gives the items, whose parameters are set, the values that they have away from the edges. Those
 * and the test are made at the cursor. */
struct ir_interior ir_assume_interior(struct ir_builder *b, const struct ir_interleaver *items,
                                      const struct ir_facts *launch);
