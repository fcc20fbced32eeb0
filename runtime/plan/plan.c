/* Skewed tiling, run as a wavefront.
 *
 * Each launch is cut into the same number of tiles along two axes (tiling.c), at places such that a tile
 * depends on no tile of an earlier launch that is further along either axis (cuts.c). Tiles are numbered row
 * by row. In step t, each launch does its tile t less its lag, and its lag exceeds that of every launch that
 * it depends on. So the boxes of one step are independent, and one stall serves them all. The stalls
 * themselves come from the regions of the boxes (overlap.c). */
#include "runtime/plan/plan.h"

#include <stdlib.h>

#include "runtime/plan/cuts.h"
#include "runtime/plan/tiling.h"

static void find_cuts(struct plan *plan, struct launch *const *launches, enum direction direction)
{
    uint32_t cuts[MAX_PLANNED_LAUNCHES] = {0};

    for (uint32_t tile = 1; tile <= plan->tiles[direction]; tile++) {
        advance_cuts(launches, plan->stage_count, direction, tile, plan->tiles[direction], cuts);
        for (unsigned i = 0; i < plan->stage_count; i++)
            plan->stages[i].cuts[direction][tile] = cuts[i];
    }
}

/* Within a step the last stage comes first, since its bytes have waited longest. */
static const struct stage *stage_of_turn(const struct plan *plan)
{
    return &plan->stages[plan->stage_count - 1 - plan->next_turn % plan->stage_count];
}

/* False if the next turn has nothing to do. */
static bool find_box(const struct plan *plan, struct group_box *box)
{
    const struct stage *stage = stage_of_turn(plan);
    uint32_t step = plan->next_turn / plan->stage_count;

    if (step < stage->lag || step - stage->lag >= plan->tiles[OUTER] * plan->tiles[INNER])
        return false;

    const uint32_t tile[DIRECTION_COUNT] = {[OUTER] = (step - stage->lag) / plan->tiles[INNER],
                                            [INNER] = (step - stage->lag) % plan->tiles[INNER]};
    *box = launch_groups(stage->launch);
    for (unsigned direction = 0; direction < DIRECTION_COUNT && stage->cuts[direction]; direction++) {
        const uint32_t *cut = &stage->cuts[direction][tile[direction]];

        if (cut[0] == cut[1])
            return false;
        narrow_box(stage->launch, direction, cut[0], cut[1], box);
    }
    return true;
}

static void skip_empty_turns(struct plan *plan)
{
    struct group_box box;

    while (!plan_is_finished(plan) && !find_box(plan, &box))
        plan->next_turn++;
}

static struct plan *plan_tiles(const struct tiling *tiling, struct launch *const *launches)
{
    const uint32_t *tiles = tiling->tiles;
    size_t cut_count = (size_t)tiling->count * (tiles[OUTER] + tiles[INNER] + DIRECTION_COUNT);
    struct plan *plan = calloc(1, sizeof(*plan) + cut_count * sizeof(*plan->cuts));

    if (!plan)
        return NULL;
    plan->launch_count = plan->stage_count = tiling->count;
    plan->tiles[OUTER] = tiles[OUTER];
    plan->tiles[INNER] = tiles[INNER];

    uint32_t *cuts = plan->cuts;
    for (unsigned i = 0; i < tiling->count; i++) {
        plan->stages[i] = (struct stage){
            .launch = launches[i], .lag = tiling->lags[i], .cuts = {cuts, cuts + tiles[OUTER] + 1}};
        plan->weights[i] = tiling->clocks[i];
        plan->turn_count =
            MAX(plan->turn_count, (tiles[OUTER] * tiles[INNER] + tiling->lags[i]) * tiling->count);
        launches[i]->is_banded = true;
        cuts += tiles[OUTER] + tiles[INNER] + DIRECTION_COUNT;
    }
    find_cuts(plan, launches, OUTER);
    find_cuts(plan, launches, INNER);
    skip_empty_turns(plan);
    return plan;
}

struct plan *plan_new(const struct i915_node *node, enum planning setting, struct launch *const *launches,
                      unsigned count)
{
    unsigned outlined = 0;

    while (outlined < count && launches[outlined]->outline)
        outlined++;
    if (outlined < 2)
        return NULL;

    struct tiling tiling = choose_tiling(node, setting, launches, outlined);
    return tiling.count ? plan_tiles(&tiling, launches) : NULL;
}

struct plan *plan_of_one(struct launch *launch)
{
    struct plan *plan = calloc(1, sizeof(*plan));

    if (plan)
        *plan = (struct plan){.launch_count = 1,
                              .stages = {{.launch = launch}},
                              .stage_count = 1,
                              .tiles = {1, 1},
                              .turn_count = 1};
    return plan;
}

struct launch *plan_take_box(struct plan *plan)
{
    struct launch *launch = stage_of_turn(plan)->launch;
    struct group_box box;

    find_box(plan, &box);
    launch_set_box(launch, &box);
    plan->next_turn++;
    skip_empty_turns(plan);
    return launch;
}
