/* The integers of a kernel that are linear in a work-item's index: its global id, without the offset. */
#pragma once

#include "ir/build/builder.h"
#include "program/fusion.h"

/* The work-items whose indices lie below `end`, in groups of `local`. */
struct ir_grid {
    uint32_t local[FUSION_AXES], end[FUSION_AXES];

    /* May be NULL. Each work-item is taken to run this loop so often, with its index along x and all phis of
     * the header advancing by `end[0]` work-items at a time. */
    const struct ir_block *loop;
    uint32_t iterations;
};

/* The stride is zero along an axis that has only one work-item. */
struct ir_linear {
    int64_t offset, stride[FUSION_AXES];
};

struct ir_linear_values {
    struct ir_grid grid;
    struct ir_form *forms; /* By value. */
};

/* Of a cleaned function. */
struct ir_linear_values ir_find_linear_values(const struct ir_function *function, const struct ir_grid *grid);

/* False unless it equals that for all of the grid, as a signed number. */
bool ir_is_linear(const struct ir_linear_values *values, const struct ir_inst *value,
                  struct ir_linear *linear);

/* Whether a compare has one outcome for all of the grid. */
bool ir_is_decided(const struct ir_linear_values *values, const struct ir_inst *compare, bool *outcome);

/* Whether a bool has this outcome exactly where the index along one axis lies below some end. */
bool ir_is_threshold(const struct ir_linear_values *values, const struct ir_inst *condition, bool outcome,
                     unsigned *axis, int64_t *end);

/* The least or the greatest value over the grid. */
int64_t ir_linear_extreme(const struct ir_linear *linear, const struct ir_grid *grid, bool is_greatest);

struct ir_inst *ir_build_id(struct ir_builder *b, enum ir_op op, unsigned axis); /* As a dword. */
struct ir_inst *ir_build_index(struct ir_builder *b, const struct ir_grid *grid, unsigned axis);
struct ir_inst *ir_build_linear(struct ir_builder *b, const struct ir_grid *grid,
                                const struct ir_linear *linear);
