/* A block's work-items follow from its predecessors' and the tables of their branches. To compare two
 * footprints, the first marks its dwords with the work-items that reach them, and the second reads the marks.
 * Different local arguments, and the kernel's own variables, have no dword in common. An address outside
 * local memory is undefined, and counts as no access. */
#include "ir/group/footprints.h"

/* Dwords that are marked or looked up. Later comparisons give the worst answer. */
enum { MAX_STEPS = 1 << 23, MAX_CONDITION_DEPTH = 3 };

struct dword_mark {
    uint32_t stamp;
    uint16_t item, spread; /* The first work-item, and the bits in which the others differ from it. */
};

/* False only if `condition` cannot be `outcome` for that work-item. */
static bool may_be(const struct ir_item_tables *tables, const struct ir_inst *condition, bool outcome,
                   uint32_t item, unsigned depth)
{
    const struct ir_item_table *table = ir_table_of(tables, condition);

    if (table)
        return table->values[item] == outcome;
    if (depth && condition->op == IR_NOT)
        return may_be(tables, condition->src[0], !outcome, item, depth - 1);
    if (depth && condition->op == (outcome ? IR_AND : IR_OR))
        return may_be(tables, condition->src[0], outcome, item, depth - 1) &&
               may_be(tables, condition->src[1], outcome, item, depth - 1);
    return true;
}

static bool may_take_edge(const struct ir_local_accesses *accesses, const struct ir_block *pred,
                          const struct ir_block *block, uint32_t item)
{
    if (!accesses->may_run[pred->index]->values[item])
        return false;
    return pred->last->op != IR_BRANCH ||
           may_be(&accesses->tables, pred->last->src[0], pred->succ[0] == block, item, MAX_CONDITION_DEPTH);
}

/* Whoever comes round a loop again has entered it. */
static const struct ir_item_table *find_runners(struct ir_local_accesses *accesses,
                                                const struct ir_block *block)
{
    for (uint32_t item = 0; item < accesses->tables.item_count; item++) {
        bool may_run = !block->index;

        vec_foreach (pred, &block->preds)
            may_run = may_run || (*pred != block->latch && may_take_edge(accesses, *pred, block, item));
        accesses->tables.draft->values[item] = may_run;
    }
    return ir_intern_table(&accesses->tables, IR_BOOL, NULL);
}

static uint32_t local_dwords(const struct ir_local_accesses *accesses)
{
    return accesses->tables.function->unit->device->local_memory_bytes / 4;
}

struct ir_local_accesses ir_find_local_accesses(struct ir_function *function)
{
    struct ir_local_accesses accesses = {
        .tables = ir_tabulate_items(function),
        .may_run = arena_array(function->scratch, const struct ir_item_table *, function->blocks.count),
    };

    accesses.marks = arena_array(function->scratch, struct dword_mark, local_dwords(&accesses));
    ir_foreach_block (block, function)
        accesses.may_run[block->index] = find_runners(&accesses, block);
    return accesses;
}

bool ir_may_touch_local(const struct ir_inst *inst)
{
    if (ir_is(inst, IR_ACCESS))
        return inst->space == IR_SPACE_LOCAL;
    return ir_has(inst, IR_EFFECT) && !ir_has(inst, IR_ENDS_BLOCK) && inst->op != IR_FENCE &&
           inst->op != IR_BARRIER;
}

struct dword_range {
    uint32_t first, end;
};

static struct dword_range dwords_of(const struct ir_local_accesses *accesses,
                                    const struct ir_footprint_table *footprint, uint32_t item)
{
    uint64_t address = footprint->addresses->values[item];
    uint64_t end = MIN(div_round_up(address + footprint->bytes, 4), local_dwords(accesses));

    return footprint->may_run->values[item] ? (struct dword_range){address / 4, end}
                                            : (struct dword_range){0};
}

const struct ir_item_table *ir_runners_of(struct ir_local_accesses *accesses, const struct ir_inst *access)
{
    const struct ir_item_table *in_block = accesses->may_run[access->block->index];
    struct ir_item_tables *tables = &accesses->tables;

    if (!(access->flags & IR_GUARDED))
        return in_block;
    for (uint32_t item = 0; item < tables->item_count; item++)
        tables->draft->values[item] =
            in_block->values[item] &&
            may_be(tables, access->src[access->src_count - 1], true, item, MAX_CONDITION_DEPTH);
    return ir_intern_table(tables, IR_BOOL, NULL);
}

static void find_extent(const struct ir_local_accesses *accesses, struct ir_footprint_table *footprint)
{
    footprint->first_dword = UINT32_MAX;
    for (uint32_t item = 0; item < accesses->tables.item_count; item++) {
        struct dword_range range = dwords_of(accesses, footprint, item);

        if (range.first < range.end) {
            footprint->first_dword = MIN(footprint->first_dword, range.first);
            footprint->last_dword = MAX(footprint->last_dword, range.end - 1);
        }
    }
}

struct ir_footprint_table *ir_footprint_of(struct ir_local_accesses *accesses, const struct ir_inst *inst)
{
    bool is_plain = (inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & IR_VOLATILE);
    const struct ir_item_table *addresses = is_plain ? ir_table_of(&accesses->tables, inst->src[0]) : NULL;

    if (!addresses)
        return NULL;

    const struct ir_item_table *may_run = ir_runners_of(accesses, inst);
    struct ir_footprint_table *first = map_get(&accesses->by_addresses, addresses);
    for (struct ir_footprint_table *known = first; known; known = known->next_with_addresses)
        if (known->may_run == may_run && known->bytes == inst->bytes)
            return known;

    struct arena *arena = accesses->tables.function->scratch;
    struct ir_footprint_table *footprint = arena_new(arena, struct ir_footprint_table);
    *footprint = (struct ir_footprint_table){
        .addresses = addresses, .may_run = may_run, .bytes = inst->bytes, .next_with_addresses = first};
    find_extent(accesses, footprint);
    map_set(arena, &accesses->by_addresses, addresses, footprint);
    return footprint;
}

static void mark_dwords(struct ir_local_accesses *accesses, const struct ir_footprint_table *footprint)
{
    accesses->stamp++;
    for (uint32_t item = 0; item < accesses->tables.item_count; item++) {
        struct dword_range range = dwords_of(accesses, footprint, item);

        for (uint32_t dword = range.first; dword < range.end; dword++) {
            struct dword_mark *mark = &accesses->marks[dword];

            if (mark->stamp != accesses->stamp)
                *mark = (struct dword_mark){.stamp = accesses->stamp, .item = item};
            mark->spread |= mark->item ^ item;
        }
    }
}

static struct ir_meeting read_marks(const struct ir_local_accesses *accesses,
                                    const struct ir_footprint_table *footprint)
{
    struct ir_meeting meeting = {0};

    for (uint32_t item = 0; item < accesses->tables.item_count; item++) {
        struct dword_range range = dwords_of(accesses, footprint, item);

        for (uint32_t dword = range.first; dword < range.end; dword++) {
            const struct dword_mark *mark = &accesses->marks[dword];

            if (mark->stamp == accesses->stamp) {
                meeting.exists = true;
                meeting.spread |= mark->spread | (mark->item ^ item);
            }
        }
    }
    return meeting;
}

struct ir_meeting ir_meeting_of(struct ir_local_accesses *accesses, struct ir_footprint_table *a,
                                const struct ir_footprint_table *b)
{
    const struct ir_meeting worst = {.exists = true, .spread = UINT32_MAX};

    if (!a || !b)
        return worst;
    if (a->addresses->base != b->addresses->base || a->first_dword > b->last_dword ||
        b->first_dword > a->last_dword)
        return (struct ir_meeting){0};

    struct ir_meeting *meeting = map_get(&a->meetings, b);
    if (meeting)
        return *meeting;
    if (accesses->steps > MAX_STEPS)
        return worst;

    struct arena *arena = accesses->tables.function->scratch;
    accesses->steps += accesses->tables.item_count * div_round_up(a->bytes + b->bytes, 4);
    mark_dwords(accesses, a);
    meeting = arena_new(arena, struct ir_meeting);
    *meeting = read_marks(accesses, b);
    map_set(arena, &a->meetings, b, meeting);
    return *meeting;
}
