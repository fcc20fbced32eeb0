/* Spilling is Belady's rule along the order of the blocks, weighed by how often the memory traffic would run.
 *
 * 1. List, for each register, the instructions that mention it.
 * 2. Sweep forwards with the set of resident registers. While they take more than the budget, evict the one
 * with the most bytes times distance to its next mention, over the cost of its stores and loads.
 * 3. Give each spilled register a slot of scratch, which is free again after its life.
 * 4. Rewrite the instructions to use short-lived stand-ins, with a fill before and a spill after.
 *
 * A spilled register is stored after each definition and is in memory between blocks, so that no edge needs
 * code and waiting lanes need no register. Within a block, one load serves its uses until it is evicted
 * again. */
#include "backend/regalloc/spill.h"

#include "backend/regalloc/scratch.h"

/* An instruction that mentions a register. */
struct mention {
    uint32_t position;
    const struct mir_block *block;
    bool starts_afresh; /* No register holds the value just before. */
    struct mention *next;
};

struct value {
    struct mention *first, *next;
    float spill_cost;
    uint32_t resident_until; /* Zero when it is not in a register. */
    bool is_spilled;
    uint32_t slot, stand_in;
    const struct segment *segment;
};

struct spiller {
    struct mir_function *function;
    const struct ranges *ranges;
    struct value *values;
    uint32_t value_count;
    mir_vreg_list *starting; /* By position. */
    mir_vreg_list resident;
    unsigned pressure;
};

static void add_mention(struct spiller *s, const struct mir_block *block, uint32_t vreg, uint32_t position,
                        bool writes)
{
    struct value *value = &s->values[vreg];
    struct mention *later = value->first;

    if (writes || !later || later->block != block)
        value->spill_cost += ir_frequency(block->ir);
    if (later && later->position == position)
        return;
    value->first = value->next = arena_new(s->function->scratch, struct mention);
    *value->first = (struct mention){.position = position, .block = block, .next = later};
    if (later && later->block != block)
        later->starts_afresh = true;
}

static void find_mentions(struct spiller *s)
{
    for (uint32_t i = s->function->block_count; i-- > 0;) {
        const struct mir_block *block = &s->function->blocks[i];
        uint32_t position = s->ranges->block_start[i + 1];

        mir_foreach_inst_reverse (inst, block) {
            position -= 2;
            mir_foreach_operand (operand, inst)
                add_mention(s, block, operand->vreg, position, operand < inst->src);
        }
    }
    for (uint32_t vreg = 1; vreg < s->value_count; vreg++) {
        s->values[vreg].segment = s->ranges->of[vreg];
        for (const struct segment *segment = s->ranges->of[vreg]; segment; segment = segment->next)
            vec_push(s->function->scratch, &s->starting[segment->start / 2], vreg);
    }
}

static unsigned resident_bytes(const struct spiller *s, uint32_t vreg)
{
    unsigned bytes = mir_footprint(s->function, vreg);

    return s->values[vreg].is_spilled ? MAX(bytes, GEN_GRF_BYTES) : bytes;
}

static void keep_until(struct spiller *s, uint32_t vreg, uint32_t until)
{
    struct value *value = &s->values[vreg];

    if (!value->resident_until) {
        vec_push(s->function->scratch, &s->resident, vreg);
        s->pressure += resident_bytes(s, vreg);
    }
    value->resident_until = MAX(value->resident_until, until);
}

static void release(struct spiller *s, uint32_t index)
{
    uint32_t vreg = s->resident.items[index];

    s->pressure -= resident_bytes(s, vreg);
    s->values[vreg].resident_until = 0;
    s->resident.items[index] = vec_last(&s->resident);
    s->resident.count--;
}

/* The room that evicting gains, over what it costs. Zero if it cannot go. */
static float benefit(const struct spiller *s, uint32_t vreg, uint32_t position)
{
    const struct value *value = &s->values[vreg];
    const struct mir_vreg *info = mir_vreg(s->function, vreg);
    uint32_t next = value->next ? MIN(value->next->position, value->resident_until) : value->resident_until;

    if (info->pinned || info->is_part || (value->next && value->next->position == position))
        return 0;
    return (float)(next - position) * (float)resident_bytes(s, vreg) /
           (value->is_spilled ? ir_frequency(value->next->block->ir) : value->spill_cost);
}

static bool evict_one(struct spiller *s, uint32_t position)
{
    uint32_t best = 0;
    float best_benefit = 0;

    for (uint32_t i = 0; i < s->resident.count; i++) {
        float gain = benefit(s, s->resident.items[i], position);

        if (gain > best_benefit) {
            best_benefit = gain;
            best = i;
        }
    }
    if (!(best_benefit > 0))
        return false;

    struct value *value = &s->values[s->resident.items[best]];
    release(s, best);
    value->is_spilled = true;
    if (value->next)
        value->next->starts_afresh = true;
    return true;
}

static void start_segments(struct spiller *s, uint32_t position)
{
    for (uint32_t i = s->resident.count; i-- > 0;)
        if (s->values[s->resident.items[i]].resident_until <= position)
            release(s, i);
    vec_foreach (vreg, &s->starting[position / 2]) {
        struct value *value = &s->values[*vreg];

        if (!value->is_spilled)
            keep_until(s, *vreg, value->segment->end);
        value->segment = value->segment->next;
    }
}

static void sweep_inst(struct spiller *s, const struct mir_inst *inst, uint32_t position, unsigned budget)
{
    start_segments(s, position);
    mir_foreach_operand (operand, inst) {
        const struct value *value = &s->values[operand->vreg];
        const struct mention *later = value->next->next;

        if (value->is_spilled)
            keep_until(s, operand->vreg, later && !later->starts_afresh ? later->position + 1 : position + 1);
    }
    while (s->pressure > budget && evict_one(s, position))
        continue;
    mir_foreach_operand (operand, inst) {
        struct value *value = &s->values[operand->vreg];

        if (value->next && value->next->position == position)
            value->next = value->next->next;
    }
}

static void choose_evictions(struct spiller *s, unsigned budget)
{
    mir_foreach_block (block, s->function) {
        uint32_t position = s->ranges->block_start[block->ir->index];

        start_segments(s, position);
        while (s->pressure > budget && evict_one(s, position))
            continue;
        mir_foreach_inst (inst, block) {
            position += 2;
            sweep_inst(s, inst, position, budget);
            if (position <= s->ranges->peak && inst->position)
                s->function->peak_position = inst->position;
        }
    }
}

static uint32_t end_of_life(const struct segment *segment)
{
    while (segment->next)
        segment = segment->next;
    return segment->end;
}

/* A value has its slot from the start of its first segment to the end of its last. Returns false when scratch
 * is full. */
static bool give_slots(struct spiller *s)
{
    struct arena *arena = s->function->scratch;
    struct spill_area area = spill_area_new(s->function);
    mir_vreg_list *ended = arena_array(arena, mir_vreg_list, s->ranges->length / 2 + 1);

    for (uint32_t i = 0; i < s->ranges->length / 2; i++) {
        vec_foreach (vreg, &ended[i])
            return_slot(&area, resident_bytes(s, *vreg), s->values[*vreg].slot);
        vec_foreach (vreg, &s->starting[i]) {
            struct value *value = &s->values[*vreg];

            if (!value->is_spilled || value->segment)
                continue;
            value->segment = s->ranges->of[*vreg];
            value->next = value->first;
            if (!take_slot(&area, resident_bytes(s, *vreg), &value->slot))
                return false;
            vec_push(arena, &ended[(end_of_life(value->segment) + 1) / 2], *vreg);
        }
    }
    return true;
}

static void new_stand_in(struct spiller *s, uint32_t vreg)
{
    const struct mir_vreg *original = mir_vreg(s->function, vreg);
    struct mir_vreg shape = {.bytes = MAX(original->bytes, GEN_GRF_BYTES),
                             .lane_bytes = original->lane_bytes};

    s->values[vreg].stand_in = mir_add_vreg(s->function, shape);
}

static void ensure_loaded(struct spiller *s, struct mir_block *block, struct mir_inst *inst, uint32_t vreg)
{
    if (!s->values[vreg].stand_in) {
        new_stand_in(s, vreg);
        insert_fill(s->function, block, inst, s->values[vreg].stand_in, s->values[vreg].slot);
    }
}

/* Whether lanes that are not running have a value in the register that is about to be written. */
static bool holds_other_lanes(struct spiller *s, uint32_t vreg, uint32_t position)
{
    const struct segment **segment = &s->values[vreg].segment;

    while ((*segment)->end <= position + 1)
        *segment = (*segment)->next;
    return mir_vreg(s->function, vreg)->lane_bytes && (*segment)->start <= position;
}

static bool is_spilled(const struct spiller *s, const struct mir_operand *operand)
{
    return operand->vreg < s->value_count && s->values[operand->vreg].is_spilled;
}

static void rewrite_inst(struct spiller *s, struct mir_block *block, struct mir_inst *inst, uint32_t position)
{
    mir_foreach_operand (operand, inst) {
        struct value *value = &s->values[operand->vreg];

        if (is_spilled(s, operand) && value->next && value->next->position == position) {
            value->stand_in = value->next->starts_afresh ? 0 : value->stand_in;
            value->next = value->next->next;
        }
    }
    mir_foreach_use (use, inst) {
        if (is_spilled(s, use)) {
            ensure_loaded(s, block, inst, use->vreg);
            use->vreg = s->values[use->vreg].stand_in;
        }
    }
    mir_foreach_def (def, inst) {
        if (!is_spilled(s, def))
            continue;
        inst->merges |= holds_other_lanes(s, def->vreg, position);
        if (inst->merges)
            ensure_loaded(s, block, inst, def->vreg);
        else
            new_stand_in(s, def->vreg);

        const struct value *value = &s->values[def->vreg];
        insert_spill(s->function, block, inst->next, value->stand_in, value->slot);
        def->vreg = value->stand_in;
    }
}

bool spill(struct mir_function *function, const struct ranges *ranges, unsigned budget)
{
    struct spiller s = {
        .function = function,
        .ranges = ranges,
        .values = arena_array(function->scratch, struct value, function->vregs.count),
        .value_count = function->vregs.count,
        .starting = arena_array(function->scratch, mir_vreg_list, ranges->length / 2),
    };

    find_mentions(&s);
    choose_evictions(&s, budget);
    if (!give_slots(&s))
        return false;
    function->has_liveness = false;
    mir_foreach_block (block, function) {
        uint32_t position = ranges->block_start[block->ir->index];

        mir_foreach_inst (inst, block) {
            position += 2;
            rewrite_inst(&s, block, inst, position);
        }
    }
    return true;
}
