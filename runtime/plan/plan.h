/* A plan carries out several launches that follow each other, as boxes of work-groups in an order of its own.
 */
#pragma once

#include "runtime/batch/launch.h"
#include "runtime/plan/regions.h"
#include "runtime/plan/setting.h"

enum { MAX_PLANNED_LAUNCHES = 16 };

/* Bands cut a launch across its outer axis, and tiles also across its inner one. */
enum direction { OUTER, INNER, DIRECTION_COUNT };

struct stage {
    struct launch *launch;
    unsigned lag;                    /* It does tile t in step t + lag. */
    uint32_t *cuts[DIRECTION_COUNT]; /* The group at which each tile starts, and then the number of groups. */
    unsigned command_count;          /* More than one if it is fused. The scheduler sets it. */
};

struct plan {
    unsigned launch_count;               /* It stands for so many of the launches that it was offered. */
    float weights[MAX_PLANNED_LAUNCHES]; /* For each of those, an estimate of its share of the time. */
    struct stage stages[MAX_PLANNED_LAUNCHES];
    unsigned stage_count;
    uint32_t tiles[DIRECTION_COUNT];
    uint32_t next_turn, turn_count; /* A turn is that of one stage in one step. */
    uint32_t cuts[];
};

/* Whether it may gain from waiting for the launches that follow it. */
static inline bool launch_may_lead_plan(const struct launch *launch)
{
    return launch->outline && launch->outline->is_large;
}

/* The first launch is ready, and the others wait only for those before them. NULL if the first is best run by
 * itself. To be freed with `free`. */
struct plan *plan_new(const struct i915_node *node, enum planning setting, struct launch *const *launches,
                      unsigned count);

/* The launch as a whole. NULL when memory ran out. */
struct plan *plan_of_one(struct launch *launch);

/* Gives a launch the box that comes next, and returns it. The plan must not be finished. */
struct launch *plan_take_box(struct plan *plan);

/* Whether the last box has been taken. */
static inline bool plan_is_finished(const struct plan *plan)
{
    return plan->next_turn == plan->turn_count;
}
