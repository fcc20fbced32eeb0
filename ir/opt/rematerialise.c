/* LLVM and ir_global_code_motion hoist all that does not vary in a loop. A value that takes a few
 * instructions is cheaper to make again in each iteration than to spill, so such values go back into the
 * loops that are short of registers. */
#include "ir/analysis/order.h"
#include "ir/analysis/pressure.h"
#include "ir/passes.h"

/* What SIMD8 can hold between blocks, with room for the work within them. */
enum { ROOM = 96 * IR_LANE_DWORD };

/* Of the cheap scalars that a loop reads. More would cost SIMD32 its registers, to save little. */
enum { MAX_HOISTED_SCALARS = 128 };

/* In instructions: about what it costs to issue a fill and to wait for it. */
enum { MAX_WORK = 8, SLOW_WORK = 4 };

struct sinker {
    const float *costs;
    float *work;
    struct ir_block **needed_in; /* By value: the block that dominates the uses seen so far. */
    uint32_t *last_use;          /* By value: a block. */
    bool *is_wanted;             /* By value: a user has moved. */
    float *excess;               /* By header: the pressure to be rid of. */
    uint32_t *scalars_kept;      /* By header. */
};

/* By value: the instructions that move with it. */
static float *find_work(const struct ir_function *function)
{
    float *work = arena_array(function->scratch, float, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!ir_has(inst, IR_PURE))
                continue;
            work[inst->id] = ir_has(inst, IR_SLOW) ? SLOW_WORK : 1;
            ir_foreach_src (source, inst)
                if ((*source)->uses == 1)
                    work[inst->id] += work[(*source)->id];
        }
    }
    return work;
}

static float *find_excess(const struct ir_function *function)
{
    const uint32_t *pressure = ir_estimate_pressure(function, NULL);
    float *excess = arena_array(function->scratch, float, function->blocks.count);

    /* Backwards, so that a header comes after the rest of its loop, and passes the result outwards. */
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        const struct ir_block *loop = function->blocks.items[i]->loop;

        if (!loop)
            continue;
        excess[loop->index] = MAX(excess[loop->index], (float)pressure[i] - ROOM);
        if (loop->index == i && loop->outer_loop)
            excess[loop->outer_loop->index] = MAX(excess[loop->outer_loop->index], excess[i]);
    }
    return excess;
}

/* Whether it goes to `target`, which is in a loop that it is outside of. */
static bool should_sink(struct sinker *s, const struct ir_inst *inst, const struct ir_block *target)
{
    float gain = (float)ir_footprint(inst) - s->costs[inst->id];
    float *excess = &s->excess[target->loop->index];

    if (s->is_wanted[inst->id] && inst->uses == 1)
        return gain >= 0;
    if (gain <= 0 || s->work[inst->id] > MAX_WORK)
        return false;
    if (*excess > 0) {
        *excess -= gain;
        return true;
    }
    if (inst->divergent)
        return false;
    s->scalars_kept[target->loop->index]++;
    return s->scalars_kept[target->loop->index] > MAX_HOISTED_SCALARS;
}

static uint32_t *find_last_uses(const struct ir_function *function)
{
    uint32_t *last = arena_array(function->scratch, uint32_t, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            for (uint32_t i = 0; i < inst->src_count; i++)
                last[inst->src[i]->id] = MAX(last[inst->src[i]->id], ir_use_block(inst, i)->index);
    }
    return last;
}

static bool is_used_only_in_inner_loop(const struct sinker *s, const struct ir_inst *inst)
{
    const struct ir_block *target = s->needed_in[inst->id];

    return target && !ir_loop_contains(target->loop, inst->block) &&
           ir_loop_contains(inst->block->loop, target) && s->last_use[inst->id] <= target->loop->latch->index;
}

static bool visit(struct sinker *s, struct ir_inst *inst)
{
    struct ir_block *target = s->needed_in[inst->id];
    bool moves = ir_has(inst, IR_PURE) && inst->type != IR_BOOL && is_used_only_in_inner_loop(s, inst) &&
                 should_sink(s, inst, target);

    if (moves)
        ir_move(target, ir_first_after_phis(target), inst);
    ir_foreach_src (source, inst) {
        ir_note_use(s->needed_in, *source, inst->block);
        s->last_use[(*source)->id] = MAX(s->last_use[(*source)->id], inst->block->index);
        s->is_wanted[(*source)->id] |= moves;
    }
    return moves;
}

static bool sink_into_loops(struct ir_function *function, float *excess)
{
    struct sinker s = {
        .costs = ir_find_deferral_costs(function),
        .work = find_work(function),
        .needed_in = ir_find_phi_uses(function),
        .last_use = find_last_uses(function),
        .is_wanted = arena_array(function->scratch, bool, function->id_count),
        .excess = excess,
        .scalars_kept = arena_array(function->scratch, uint32_t, function->blocks.count),
    };
    bool has_moved = false;

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        ir_foreach_inst_reverse (inst, function->blocks.items[i])
            if (inst->op != IR_PHI)
                has_moved |= visit(&s, inst);
    }
    return has_moved;
}

bool ir_rematerialise(struct ir_function *function)
{
    return sink_into_loops(function, find_excess(function));
}

/* ir_global_code_motion leaves what only a loop needs in its preheader. */
static bool has_long_preheader(const struct ir_function *function)
{
    ir_foreach_block (block, function) {
        unsigned count = 0;

        if (!block->latch)
            continue;
        ir_foreach_inst (inst, block->dominator)
            if (ir_has(inst, IR_PURE) && !inst->divergent)
                count++;
        if (count > MAX_HOISTED_SCALARS)
            return true;
    }
    return false;
}

bool ir_limit_hoisted_scalars(struct ir_function *function)
{
    if (!has_long_preheader(function))
        return false;
    return sink_into_loops(function, arena_array(function->scratch, float, function->blocks.count));
}
