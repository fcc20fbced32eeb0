/* A sweep decides what to evict by Belady's rule, weighed by how often the memory traffic would run.
 *
 * A spilled register is stored after each definition and is in memory between blocks, so that no edge needs
 * code and waiting lanes need no register. Within a block, one load serves its uses until it is evicted
 * again. */
#include "backend/regalloc/spill.h"

#include "hw/messages.h"

enum { MAX_SLOT_REGISTERS = 1 << 12 };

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

struct slot {
    uint32_t offset, bytes, free_from;
};

struct spiller {
    struct mir_function *function;
    const struct ranges *ranges;
    struct value *values;
    uint32_t value_count;
    mir_vreg_list *starting; /* By position. */
    mir_vreg_list resident;
    unsigned pressure;
    VEC(struct slot) slots;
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
    value->first = value->next = arena_new(s->function->arena, struct mention);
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
            vec_push(s->function->arena, &s->starting[segment->start / 2], vreg);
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
        vec_push(s->function->arena, &s->resident, vreg);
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
            sweep_inst(s, inst, position += 2, budget);
            if (position <= s->ranges->peak && inst->position)
                s->function->peak_position = inst->position;
        }
    }
}

static void give_slot(struct spiller *s, uint32_t vreg)
{
    const struct segment *last = s->ranges->of[vreg];
    uint32_t bytes = resident_bytes(s, vreg), start = last->start, index = 0;

    while (last->next)
        last = last->next;
    while (index < s->slots.count &&
           (s->slots.items[index].bytes != bytes || s->slots.items[index].free_from >= start))
        index++;
    if (index == s->slots.count) {
        vec_push(s->function->arena, &s->slots, (struct slot){s->function->kernel->spill_bytes, bytes, 0});
        s->function->kernel->spill_bytes += bytes;
    }
    s->slots.items[index].free_from = last->end;
    s->values[vreg].slot = s->slots.items[index].offset;
}

static void give_slots(struct spiller *s)
{
    for (uint32_t i = 0; i < s->ranges->length / 2; i++) {
        vec_foreach (vreg, &s->starting[i]) {
            struct value *value = &s->values[*vreg];

            if (value->is_spilled && !value->segment) {
                give_slot(s, *vreg);
                value->segment = s->ranges->of[*vreg];
                value->next = value->first;
            }
        }
    }
}

/* Whole registers move, whatever lanes are enabled. */
/* No lane is masked, so the kind of mask is free: it is the one that Intel's compiler uses. */
static struct mir_inst *scratch_message(struct spiller *s, const struct value *value, bool writes)
{
    struct mir_function *function = s->function;
    const struct mir_vreg *vreg = mir_vreg(function, value->stand_in);
    struct mir_inst *inst = mir_new_inst(function, GEN_SEND, !writes, 1 + writes);

    inst->lanes = vreg->bytes > GEN_GRF_BYTES ? 16 : 8;
    inst->both_halves = mir_has_two_halves(function, vreg);
    inst->src[0] = mir_reg(function, function->r0, GEN_UD);
    *(writes ? &inst->src[1] : inst->dst) = mir_reg(function, value->stand_in, GEN_UD);
    inst->message = (struct mir_message){
        .desc = gen_pack(GEN_DESC_HEADER, 1) | gen_pack(GEN_SCRATCH_MESSAGE, 1) |
                gen_pack(GEN_SCRATCH_WRITE, writes) | gen_pack(GEN_SCRATCH_DWORD_MASK, writes) |
                gen_pack(GEN_SCRATCH_LOG2_REGISTERS, log2_floor(vreg->bytes / GEN_GRF_BYTES)) |
                gen_pack(GEN_SCRATCH_OFFSET, value->slot / GEN_GRF_BYTES),
        .sfid = GEN_SFID_DATA0,
        .first_payload = 1,
        .is_scratch = true,
    };
    *(writes ? &function->kernel->spill_count : &function->kernel->fill_count) += 1U << inst->both_halves;
    return inst;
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
        mir_insert(block, inst, scratch_message(s, &s->values[vreg], false));
    }
}

/* Copies all of a register, whatever lanes are enabled, to where it can follow a header. */
static struct mir_inst *copy_to_part(struct mir_function *function, uint32_t vreg)
{
    struct mir_vreg shape = *mir_vreg(function, vreg);
    struct mir_inst *copy = mir_new_inst(function, GEN_MOV, 1, 1);
    enum gen_type type = shape.lane_bytes == 8 ? GEN_UQ : GEN_UD;

    shape.is_part = true;
    *copy->dst = mir_reg(function, mir_add_vreg(function, shape), type);
    *copy->src = mir_reg(function, vreg, type);
    copy->dst->stride = copy->src->stride = 1;
    copy->lanes = shape.bytes / gen_type_size(type);
    copy->both_halves = mir_has_two_halves(function, &shape);
    return copy;
}

static void store_after(struct spiller *s, struct mir_block *block, const struct mir_inst *inst,
                        uint32_t vreg)
{
    struct mir_inst *store = scratch_message(s, &s->values[vreg], true);

    mir_insert(block, inst->next, store);
    if (s->function->device->has_split_send)
        return;

    struct mir_inst *copies[] = {mir_copy_header(s->function, store->src[0], store->both_halves),
                                 copy_to_part(s->function, store->src[1].vreg)};
    for (unsigned i = 0; i < ARRAY_SIZE(copies); i++) {
        mir_insert(block, store, copies[i]);
        store->src[i] = *copies[i]->dst;
    }
    store->message.first_payload = 2;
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
        store_after(s, block, inst, def->vreg);
        def->vreg = s->values[def->vreg].stand_in;
    }
}

bool spill(struct mir_function *function, const struct ranges *ranges, unsigned budget)
{
    struct spiller s = {
        .function = function,
        .ranges = ranges,
        .values = arena_array(function->arena, struct value, function->vregs.count),
        .value_count = function->vregs.count,
        .starting = arena_array(function->arena, mir_vreg_list, ranges->length / 2),
    };

    find_mentions(&s);
    choose_evictions(&s, budget);
    give_slots(&s);
    mir_foreach_block (block, function) {
        uint32_t position = ranges->block_start[block->ir->index];

        mir_foreach_inst (inst, block)
            rewrite_inst(&s, block, inst, position += 2);
    }
    return function->kernel->spill_bytes <= MAX_SLOT_REGISTERS * GEN_GRF_BYTES;
}
