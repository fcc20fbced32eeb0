/* Turns values of Gen IR into the steps of a footprint. */
#pragma once

#include "ir/ir.h"
#include "program/footprint.h"
#include "support/map.h"

/* A list of comparisons that hold at some place in the code. NULL is the empty one. */
struct assumption;

struct slicer {
    struct arena *arena;
    VEC(struct cruller_footprint_step) steps; /* The first is FOOTPRINT_ANY. */
    const struct assumption **in_block;
    struct map steps_by_hash, steps_by_value;
    uint32_t assumption_count, work, depth;
    int32_t lane_count; /* At most. */
};

enum { ANY_STEP = 0 };

void slicer_init(struct slicer *s, struct arena *arena, const struct ir_function *function);

/* What holds wherever the instruction runs. */
const struct assumption *assumptions_at(struct slicer *s, const struct ir_inst *inst);

/* These give the number of a step. There may come to be more than FOOTPRINT_MAX_STEPS. */
uint16_t slice_value(struct slicer *s, const struct ir_inst *value, const struct assumption *known);
uint16_t slice_constant(struct slicer *s, int32_t number);
uint16_t slice_field(struct slicer *s, struct cruller_field field);
uint16_t add_step(struct slicer *s, struct cruller_footprint_step step);
