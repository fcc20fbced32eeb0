/* One sweep from the last instruction to the first builds each register's segments, as for linear scan
 * (Wimmer and Franz, 2010): a use opens a segment, and the definition or the start of the block closes it. A
 * register that is live into a join is also live from where the first lanes began to wait for it. */
#include "backend/regalloc/ranges.h"

#include "ir/analysis/divergence.h"

struct builder {
    struct mir_function *function;
    struct ranges ranges;
    uint32_t *open_end; /* Going backwards: where the segment whose start is not found yet ends, or zero. */
    const bool *wanted; /* By register. NULL: all of them, with the lanes that wait. */

    /* A segment tree of minima, over the position from which lanes wait for each block. */
    uint32_t *waits_from;
};

static bool is_wanted(const struct builder *b, uint32_t vreg)
{
    return !b->wanted || b->wanted[vreg];
}

/* Segments arrive from the last to the first. */
static void add_segment(struct builder *b, uint32_t vreg, uint32_t start, uint32_t end, uint32_t copy_of)
{
    struct segment *first = b->ranges.of[vreg];
    bool runs_on = first && first->start == end && end % 2 == 0 && !mir_vreg(b->function, vreg)->is_phi;

    if (!first || (first->start >= end && !runs_on)) {
        first = arena_new(b->function->scratch, struct segment);
        *first = (struct segment){.start = start, .end = end, .copy_of = copy_of, .next = b->ranges.of[vreg]};
        b->ranges.of[vreg] = first;
    } else if (start < first->start) {
        first->start = start;
        first->copy_of = copy_of;
    } else if (start % 2) {
        first->is_rewritten = true;
    }
}

/* The next write to an unread part of an answer would wait for the message. So it is held for a while, unless
 * registers are short. */
static uint32_t end_of_unread(const struct builder *b, const struct mir_inst *inst, uint32_t position)
{
    enum { HELD_INSTRUCTIONS = 24 };
    bool is_held = inst->op == GEN_SEND && inst->dst_count > 1 && b->function->must_coalesce;
    uint32_t end = position + 2;

    for (unsigned count = 0; is_held && inst->next && count < HELD_INSTRUCTIONS; count++, inst = inst->next)
        end += 2;
    return end;
}

static void visit_inst(struct builder *b, const struct mir_inst *inst, uint32_t position)
{
    mir_foreach_def (def, inst) {
        if (!is_wanted(b, def->vreg))
            continue;

        uint32_t *end = &b->open_end[def->vreg];
        uint32_t copy_of = mir_is_copy(b->function, inst) ? inst->src->vreg : 0;

        add_segment(b, def->vreg, position + 1, *end ?: end_of_unread(b, inst, position), copy_of);
        *end = inst->merges ? position + 1 : 0;
    }
    mir_foreach_use (use, inst) {
        if (!is_wanted(b, use->vreg))
            continue;

        uint32_t end = position + (mir_may_overwrite(b->function, inst, use) ? 1 : 2);

        b->open_end[use->vreg] = MAX(b->open_end[use->vreg], end);
    }
}

/* Lanes wait from the end of the block that sent them ahead, or during all of a loop that they have left. */
static uint32_t waiting_start(const struct builder *b, const struct ir_block *join)
{
    const struct ir_block *from = b->function->blocks[join->waiting_from].ir;
    bool left_loop = from->latch && from->latch->index < join->index;

    return b->ranges.block_start[left_loop ? from->index : from->index + 1];
}

static void find_waits(struct builder *b)
{
    uint32_t count = b->function->block_count;

    b->waits_from = arena_array(b->function->scratch, uint32_t, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        const struct ir_block *block = b->function->blocks[i].ir;

        b->waits_from[count + i] = ir_is_join(block) ? waiting_start(b, block) : b->ranges.block_start[i];
    }
    for (size_t i = count - 1; i > 0; i--)
        b->waits_from[i] = MIN(b->waits_from[2 * i], b->waits_from[2 * i + 1]);
}

static uint32_t earliest_wait(const struct builder *b, uint32_t first_block, uint32_t last_block)
{
    uint32_t count = b->function->block_count, earliest = UINT32_MAX;

    for (uint32_t low = count + first_block, end = count + last_block + 1; low < end; low /= 2, end /= 2) {
        if (low % 2) {
            earliest = MIN(earliest, b->waits_from[low]);
            low++;
        }
        if (end % 2)
            earliest = MIN(earliest, b->waits_from[end - 1]);
    }
    return earliest;
}

/* For a register that is live into each of these blocks, from the start of the first up to `end`. */
static void add_live_in(struct builder *b, uint32_t vreg, uint32_t first_block, uint32_t last_block,
                        uint32_t end)
{
    uint32_t start = b->ranges.block_start[first_block];

    /* Without an end, its last use was a copy that coalescing has removed. */
    if (!is_wanted(b, vreg) || !end)
        return;
    add_segment(b, vreg, start, end, 0);
    if (b->wanted && mir_vreg(b->function, vreg)->lane_bytes)
        return;

    uint32_t waits_from = earliest_wait(b, first_block, last_block);
    if (waits_from < start)
        add_segment(b, vreg, waits_from, start, 0);
}

static void visit_block(struct builder *b, const struct mir_block *block)
{
    uint32_t index = block->ir->index, position = b->ranges.block_start[index + 1];

    vec_foreach (span, &block->spans)
        add_live_in(b, span->vreg, span->first, index, position);
    vec_foreach (vreg, &block->live_out)
        b->open_end[*vreg] = position;
    for (const struct mir_inst *inst = block->last; inst; inst = inst->prev) {
        position -= 2;
        visit_inst(b, inst, position);
    }
    vec_foreach (vreg, &block->live_in) {
        add_live_in(b, *vreg, index, index, b->open_end[*vreg]);
        b->open_end[*vreg] = 0;
    }
}

static struct ranges build_ranges(struct mir_function *function, const bool *wanted)
{
    mir_clear_scratch(function);

    struct builder b = {
        .function = function,
        .ranges.of = arena_array(function->scratch, struct segment *, function->vregs.count),
        .ranges.block_start = arena_array(function->scratch, uint32_t, function->block_count + 1),
        .open_end = arena_array(function->scratch, uint32_t, function->vregs.count),
        .wanted = wanted,
    };

    mir_find_liveness(function);
    mir_foreach_block (block, function) {
        /* The label counts as an instruction. */
        b.ranges.length += 2;
        mir_foreach_inst (inst, block)
            b.ranges.length += 2;
        b.ranges.block_start[block->ir->index + 1] = b.ranges.length;
    }
    find_waits(&b);
    for (uint32_t i = function->block_count; i-- > 0;)
        visit_block(&b, &function->blocks[i]);
    return b.ranges;
}

struct ranges find_ranges(struct mir_function *function)
{
    return build_ranges(function, NULL);
}

struct ranges find_ranges_of_running_lanes(struct mir_function *function, const bool *wanted)
{
    return build_ranges(function, wanted);
}

unsigned peak_pressure(const struct mir_function *function, struct ranges *ranges)
{
    int *change = arena_array(function->scratch, int, ranges->length + 1), bytes = 0, peak = 0;

    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++) {
        for (const struct segment *segment = ranges->of[vreg]; segment; segment = segment->next) {
            change[segment->start] += (int)mir_footprint(function, vreg);
            change[segment->end] -= (int)mir_footprint(function, vreg);
        }
    }
    for (uint32_t position = 0; position < ranges->length; position++) {
        bytes += change[position];
        ranges->peak = bytes > peak ? position : ranges->peak;
        peak = MAX(peak, bytes);
    }
    return peak;
}
