/* Makes one kernel of several launches, in which each work-item does in turn what its twins did: the
 * work-items of the same index. docs/internals/planning.md has the rules. Each function says in `log` why it
 * refuses. */
#pragma once

#include "ir/debug.h"
#include "ir/fusion/linear.h"

/* One launch, as a function of the index. */
struct ir_stage {
    struct ir_unit *unit;
    const uint8_t *args; /* Its row of the shape's `args_of`. */

    /* From ir_prepare_stage. */
    VEC(struct cruller_guard) guards; /* The facts about arguments that have been put in. */
    struct ir_grid domain;            /* It has no effect elsewhere, and must not run there. */
    bool was_loop;                    /* Each iteration has become a work-item. */
    bool may_run_long;                /* It still has a loop that is not known to be short. */
};

/* stage.c: takes a unit as it was stored. */
bool ir_prepare_stage(struct ir_stage *stage, const struct cruller_guard *facts, uint32_t fact_count,
                      const struct debug_options *debug, struct text *log);

static inline bool ir_reaches_object(const struct ir_inst *inst)
{
    return ir_is(inst, IR_ACCESS) || inst->op == IR_SAMPLE || inst->op == IR_FETCH ||
           inst->op == IR_IMAGE_WRITE;
}

static inline bool ir_writes_object(const struct ir_inst *inst)
{
    return inst->op == IR_STORE || inst->op == IR_IMAGE_WRITE;
}

/* How many of its first sources say where it reads or writes. */
static inline uint32_t ir_place_source_count(const struct ir_inst *access)
{
    if (ir_is(access, IR_ACCESS))
        return 1;
    return ir_operand_count(access) - (access->op == IR_IMAGE_WRITE ? IR_MAX_TUPLE : 0);
}

/* The argument of the fused kernel that an access of the stage reaches. */
static inline unsigned ir_object_of(const struct ir_stage *stage, const struct ir_inst *access)
{
    if (!ir_is(access, IR_ACCESS))
        return stage->args[access->image];
    if (access->space == IR_SPACE_DATA)
        return stage->args[stage->unit->kernel->arg_count];
    return stage->args[access->space - IR_SPACE_ARG];
}

/* grid_stride.c: gives each iteration of a grid-stride loop an index of its own, if the stage is such a loop.
 * Its unit has been cleaned, and needs that again if this returns true. */
bool ir_flatten_grid_stride(struct ir_stage *stage);

enum { IR_MAX_CELL_BYTES = 64 };

/* What the stages do with an object. Sets of stages are masks. */
struct ir_object {
    unsigned readers, writers;
    unsigned copy_readers; /* Those that read it through its copy. */
    bool is_image, is_dead;

    /* Each work-item reaches only a part of its own, its cell: a texel, or some bytes of a buffer. */
    bool has_cells;
    struct ir_linear place[FUSION_AXES]; /* The coordinates, or the address. */
    uint32_t place_count;
    uint32_t cell_bytes, piece_bytes; /* Each access is to whole pieces. */
};

struct ir_chain {
    const struct fusion_shape *shape;
    struct ir_stage *stages;
    uint32_t stage_count;

    /* From ir_find_twins. */
    struct ir_grid domain; /* Around those of the stages. */
    struct ir_object objects[FUSION_MAX_ARGS];
};

/* twins.c: whether the stages may be fused, and would gain. It leaves them as they are. */
bool ir_find_twins(struct ir_chain *chain, struct text *log);

/* join.c */
struct ir_grid ir_fused_range(const struct ir_chain *chain);

/* Uses up the stages, and adds the fused function to `unit`, which then needs cleaning. */
void ir_join_stages(const struct ir_chain *chain, struct ir_unit *unit);
