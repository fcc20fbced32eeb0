/* Fusing launches, from the driver's side: see docs/internals/planning.md. */
#pragma once

#include "program/fusion.h"
#include "runtime/program/kernel.h"
#include "runtime/queue/fusable.h"

/* A launch as it was enqueued, or the copy of a whole object. Its work holds the objects. */
struct fusion_part {
    struct fusable fusable;
    uint64_t enqueue_time;
    struct ndrange range;
    cl_mem copy_from, copy_to;
    struct _cl_kernel *kernel; /* Its bytes, which follow these. It is not an object. */
};

/* May be NULL. */
static inline const struct fusion_part *fusion_part_of(const struct work *work)
{
    return (const struct fusion_part *)work->fusable;
}

/* fusion.c: gives the work of a launch its `fusable`, if there is a chance. */
void fusion_note_launch(const struct _cl_kernel *kernel, const struct ndrange *range, struct work *work);

/* Where an argument of the fused kernel comes from. */
struct fusion_source {
    cl_mem mem;
    const struct _cl_kernel *kernel; /* NULL for a side of the copy. */
    uint32_t index;                  /* The number of its arguments stands for its program's data. */
};

/* Parts that follow each other, and that pass memory on. */
struct fusion_chain {
    struct fusion_shape shape;
    const struct fusion_part *head, *launches[FUSION_MAX_LAUNCHES];
    struct fusion_source sources[FUSION_MAX_ARGS];
    uint64_t passed_bytes;
    uint64_t key; /* Of all but the values of arguments. It is the same in every process. */
};

static inline unsigned fusion_chain_length(const struct fusion_chain *chain)
{
    return chain->shape.launch_count + (chain->shape.copy_to != FUSION_NO_ARG);
}

/* fusion_chain.c: the longest that starts at `works[first]`. False if there is none. */
bool fusion_find_chain(struct work *const *works, unsigned first, unsigned count, struct fusion_chain *chain);

/* fusion_policy.c */

/* Is offered each module that has been made for a chain of this shape, and returns whether it takes it. */
typedef bool fusion_taker(const struct fusion_chain *chain, struct module *module, void *data);

enum fusion_answer {
    FUSION_TAKEN,
    FUSION_PENDING, /* It may get code if it goes on recurring. */
    FUSION_REFUSED,
};

enum fusion_answer fusion_look_up(const struct fusion_chain *chain, fusion_taker *take, void *data);
