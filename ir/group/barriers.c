/* The lanes of a thread run in step, and its messages stay in order. So a barrier is needless at a SIMD width
 * if all that it orders lies within threads: if the group is one thread, or if each dword of local memory
 * that is written on one side of it and reached on the other belongs to one thread. Its fence stays.
 *
 * Barriers are judged in order, and the phases of each reach past those that have gone. One with a write to a
 * buffer or an image on one side, and any access to such on the other, stays whatever its flags say. */
#include "ir/analysis/divergence.h"
#include "ir/group/phases.h"
#include "ir/passes.h"

typedef VEC(struct ir_inst *) barrier_list;

static bool conflict_elsewhere(const struct ir_phase *writer, const struct ir_phase *other)
{
    return writer->writes_elsewhere && (other->reads_elsewhere || other->writes_elsewhere);
}

static bool writes_for_other_threads(struct ir_local_accesses *accesses, const struct ir_phase *writer,
                                     const struct ir_phase *other, unsigned width)
{
    vec_foreach (write, &writer->local_writes)
        if (ir_spread_with(accesses, *write, &other->local_reads) >= width ||
            ir_spread_with(accesses, *write, &other->local_writes) >= width)
            return true;
    return conflict_elsewhere(writer, other);
}

static bool is_needed(struct ir_local_accesses *accesses, const struct ir_inst *barrier, unsigned width)
{
    struct ir_phase before = ir_find_phase(accesses, barrier, IR_BACKWARD, width);
    struct ir_phase after = ir_find_phase(accesses, barrier, IR_FORWARD, width);

    return before.is_unknown || after.is_unknown ||
           writes_for_other_threads(accesses, &before, &after, width) ||
           writes_for_other_threads(accesses, &after, &before, width);
}

/* Threads that part may meet at different barriers, which works on the hardware as long as none goes. */
static bool lanes_may_wait_during(const struct ir_function *function, const barrier_list *barriers)
{
    uint32_t waiting_from = UINT32_MAX, left = barriers->count;

    for (uint32_t i = function->blocks.count; left && i-- > 0;) {
        const struct ir_block *block = function->blocks.items[i];

        for (; left && barriers->items[left - 1]->block == block; left--)
            if (waiting_from < i || (waiting_from == i && block->loop == block))
                return true;
        if (ir_is_join(block))
            waiting_from = MIN(waiting_from, block->waiting_from);
    }
    return false;
}

static barrier_list list_barriers(const struct ir_function *function)
{
    barrier_list barriers = {0};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->op == IR_BARRIER)
                vec_push(function->scratch, &barriers, inst);
    }
    return barriers;
}

/* Takes the widths from `narrowest` up. */
static unsigned widths_from(uint32_t narrowest)
{
    return (2 * GEN_WIDEST_SIMD - GEN_NARROWEST_SIMD) & ~low_mask(log2_ceil(narrowest));
}

/* Zero if it is not known. */
static uint32_t lanes_in_group(const struct ir_unit *unit)
{
    const uint32_t *lanes = unit->kernel->lanes_per_group;

    return unit->kernel->items_per_lane[0] ? lanes[0] * lanes[1] * lanes[2] : ir_group_size(unit);
}

bool ir_skip_barriers(struct ir_function *function)
{
    uint32_t size = lanes_in_group(function->unit);
    barrier_list barriers = size ? list_barriers(function) : (barrier_list){0};
    unsigned marked = barriers.count ? widths_from(size) : 0;

    vec_foreach (barrier, &barriers)
        (*barrier)->needless_widths = marked;
    if (!barriers.count || !ir_knows_group(function) || lanes_may_wait_during(function, &barriers))
        return marked;

    struct ir_local_accesses accesses = ir_find_local_accesses(function);
    for (unsigned width = GEN_NARROWEST_SIMD; width <= GEN_WIDEST_SIMD && width < size; width *= 2) {
        vec_foreach (barrier, &barriers) {
            (*barrier)->needless_widths |= is_needed(&accesses, *barrier, width) ? 0 : width;
            marked |= (*barrier)->needless_widths;
        }
    }
    return marked;
}
