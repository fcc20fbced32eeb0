/* LLVM and ir_global_code_motion sink pure code to its uses. A running sum then leaves the blocks that make
 * its terms, and all terms stay live to the end. This pass undoes that where registers are short.
 *
 * An instruction is a reducer if its sources take more room than its result. One that stands beyond a crowded
 * block rises to the earliest block in which its sources can be had, and takes the pure ones with it. All
 * else stays late. The new placement is taken only if the estimate of pressure finds it better. */
#include "ir/analysis/order.h"
#include "ir/analysis/pressure.h"
#include "ir/passes.h"

/* Between blocks. With more than this, SIMD32 and SIMD16 have too little left for the work within them. */
enum { CROWDED = 16 * IR_LANE_DWORD, NARROW = 48 * IR_LANE_DWORD };

struct crowding {
    uint32_t peak;
    uint64_t excess; /* Over NARROW, summed over the blocks. */
};

static struct crowding measure(const struct ir_function *function, const uint32_t *pressure)
{
    struct crowding crowding = {0};

    for (uint32_t i = 0; i < function->blocks.count; i++) {
        crowding.peak = MAX(crowding.peak, pressure[i]);
        crowding.excess += pressure[i] - MIN(pressure[i], NARROW);
    }
    return crowding;
}

/* The first dominator of `home` that is in the same loop and not before `ready`; or else `home`. */
static struct ir_block *first_in_same_loop(const struct ir_function *function, struct ir_block *ready,
                                           struct ir_block *home)
{
    if (!ir_loop_contains(home->loop, ready))
        return home->loop;
    while (ready->loop != home->loop && ready->index < home->index)
        ready = function->blocks.items[ready->loop->latch->index + 1];
    return ready->loop == home->loop && ir_dominates(ready, home) ? ready : home;
}

static struct ir_block **find_earliest(const struct ir_function *function)
{
    struct ir_block **earliest = arena_array(function->scratch, struct ir_block *, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_block *ready = function->blocks.items[0];

            earliest[inst->id] = block;
            if (!ir_has(inst, IR_PURE))
                continue;
            ir_foreach_src (source, inst)
                if (earliest[(*source)->id]->index > ready->index)
                    ready = earliest[(*source)->id];
            earliest[inst->id] = first_in_same_loop(function, ready, block);
        }
    }
    return earliest;
}

/* By block: the last one up to it that starts crowded, or zero. */
static uint32_t *find_last_crowded(const struct ir_function *function, const uint32_t *pressure)
{
    uint32_t *last = arena_array(function->scratch, uint32_t, function->blocks.count);

    for (uint32_t i = 1; i < function->blocks.count; i++)
        last[i] = pressure[i] > CROWDED ? i : last[i - 1];
    return last;
}

static void raise_to(struct ir_block **places, const struct ir_inst *inst, struct ir_block *block)
{
    if (block->index < (places[inst->id] ?: inst->block)->index)
        places[inst->id] = block;
}

/* By value: where it is to go, or NULL. */
static struct ir_block **choose_places(const struct ir_function *function, const uint32_t *pressure)
{
    struct ir_block **places = arena_array(function->scratch, struct ir_block *, function->id_count);
    struct ir_block **earliest = find_earliest(function);
    const uint32_t *last_crowded = find_last_crowded(function, pressure);
    const float *costs = ir_find_deferral_costs(function);

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        ir_foreach_inst_reverse (inst, function->blocks.items[i]) {
            bool is_reducer = costs[inst->id] > (float)ir_footprint(inst);

            if (is_reducer && earliest[inst->id]->index < last_crowded[i])
                raise_to(places, inst, earliest[inst->id]);
            if (places[inst->id])
                ir_foreach_src (source, inst)
                    raise_to(places, *source, places[inst->id]);
        }
    }
    return places;
}

static bool raise_reducers(struct ir_function *function, bool would_spill)
{
    const uint32_t *pressure = ir_estimate_pressure(function, NULL);
    struct crowding before = measure(function, pressure);

    if (!before.excess)
        return false;

    /* Raised code runs where it was not asked for, and waits for its sources sooner: a small gain pays only
     * if it saves spills. */
    struct ir_block **places = choose_places(function, pressure);
    struct crowding after = measure(function, ir_estimate_pressure(function, places));
    if (would_spill ? after.excess >= before.excess : after.peak > before.peak / 2)
        return false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (places[inst->id])
                ir_move(places[inst->id], places[inst->id]->last, inst);
    }
    return true;
}

bool ir_raise_reducers(struct ir_function *function)
{
    return function->blocks.count > 1 && raise_reducers(function, false);
}

bool ir_raise_all_reducers(struct ir_function *function)
{
    return raise_reducers(function, true);
}
