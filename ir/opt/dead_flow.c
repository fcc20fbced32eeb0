/* Removes the branches and loops on which no effect depends, as where only one lane of a long built-in's
 * result is used.
 *
 * A region is a run of blocks that is entered only from the block before it, its entry, and left only for the
 * block after it, its join. Regions nest, so they are found from the last entry back. Marking then goes as
 * for dead code, except that a branch is needed only once something in its region is. The entry of a region
 * that is not needed jumps to the join. A loop with an exit is taken to end. */
#include "ir/analysis/order.h"
#include "ir/passes.h"
#include "support/bitset.h"

enum { MAX_PARTS = 64 }; /* Of a region: blocks, and the regions directly within it. */

struct marker {
    struct ir_function *function;
    uint32_t *joins;           /* By entry; zero for other blocks. */
    struct ir_block **entries; /* By block: of the innermost region around it, or NULL. */
    uint64_t *needed;
    VEC(struct ir_inst *) pending;
};

static uint32_t next_part(const struct marker *m, uint32_t index)
{
    return m->joins[index] ?: index + 1;
}

static bool is_preheader(const struct ir_block *block)
{
    return block->last->op == IR_JUMP && block->succ[0]->latch && block->succ[0]->latch != block;
}

/* Zero if no region starts after `entry`. */
static uint32_t find_join(const struct marker *m, const struct ir_block *entry)
{
    uint32_t least = is_preheader(entry) ? entry->succ[0]->latch->index + 1 : 0, reach = 0;
    uint32_t index = entry->index;

    for (unsigned parts = 0; parts < MAX_PARTS; parts++) {
        const struct ir_block *block = m->function->blocks.items[index];

        if (!ir_dominates(entry, block))
            return 0;
        for (unsigned edge = 0; edge < ir_succ_count(block); edge++) {
            if (block->succ[edge]->index <= entry->index)
                return 0;
            reach = MAX(reach, block->succ[edge]->index);
        }
        reach = MAX(reach, m->joins[index]);
        index = next_part(m, index);
        if (index >= MAX(reach, least))
            return index == reach ? reach : 0;
    }
    return 0;
}

/* Returns whether there are any. */
static bool find_regions(struct marker *m)
{
    bool has_regions = false;

    for (uint32_t i = m->function->blocks.count; i-- > 0;) {
        struct ir_block *entry = m->function->blocks.items[i];

        if (entry->last->op == IR_BRANCH || is_preheader(entry))
            m->joins[i] = find_join(m, entry);
        for (uint32_t part = i + 1; part < m->joins[i]; part = next_part(m, part))
            m->entries[part] = entry;
        has_regions |= m->joins[i] != 0;
    }
    return has_regions;
}

static void mark(struct marker *m, struct ir_inst *inst)
{
    if (bitset_has(m->needed, inst->id))
        return;
    bitset_add(m->needed, inst->id);
    vec_push(m->function->scratch, &m->pending, inst);
}

/* The last instruction of an entry stands for its region. */
static void follow(struct marker *m, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;

    ir_foreach_src (source, inst)
        mark(m, *source);
    if (m->entries[block->index])
        mark(m, m->entries[block->index]->last);
    for (uint32_t i = 0; inst->op == IR_PHI && i < block->preds.count; i++)
        mark(m, block->preds.items[i]->last);
    if (inst != block->last)
        return;
    for (uint32_t part = block->index + 1; part < m->joins[block->index]; part = next_part(m, part))
        if (!m->joins[part])
            mark(m, m->function->blocks.items[part]->last);
}

/* A loop without a region may have no exit. */
static bool is_root(const struct marker *m, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;

    if (inst != block->last)
        return ir_has(inst, IR_EFFECT) || inst->flags & IR_VOLATILE;
    return !m->joins[block->index] && (!m->entries[block->index] || is_preheader(block));
}

static void mark_needed(struct marker *m)
{
    m->needed = bitset_new(m->function->scratch, m->function->id_count);
    ir_foreach_block (block, m->function) {
        ir_foreach_inst (inst, block)
            if (is_root(m, inst))
                mark(m, inst);
    }
    while (m->pending.count)
        follow(m, vec_pop(&m->pending));
}

static bool is_needless_entry(const struct marker *m, const struct ir_block *block)
{
    return m->joins[block->index] && !bitset_has(m->needed, block->last->id);
}

static void remove_unmarked(const struct marker *m)
{
    ir_foreach_block (block, m->function) {
        ir_foreach_inst (inst, block)
            if (inst != block->last && !bitset_has(m->needed, inst->id))
                ir_remove(inst);
    }
}

static void skip_region(const struct marker *m, struct ir_block *entry)
{
    struct ir_block *join = m->function->blocks.items[m->joins[entry->index]];

    if (entry->succ[0] != join && entry->succ[1] != join)
        vec_push(m->function->arena, &join->preds, entry);
    ir_end_block(m->function, entry, NULL, join, NULL);
}

bool ir_remove_dead_flow(struct ir_function *function)
{
    uint32_t count = function->blocks.count;
    struct marker m = {.function = function,
                       .joins = arena_array(function->scratch, uint32_t, count),
                       .entries = arena_array(function->scratch, struct ir_block *, count)};
    VEC(struct ir_block *) needless = {0};

    if (!find_regions(&m))
        return false;
    mark_needed(&m);
    for (uint32_t i = 0; i < count;) {
        bool is_needless = is_needless_entry(&m, function->blocks.items[i]);

        if (is_needless)
            vec_push(function->scratch, &needless, function->blocks.items[i]);
        i = is_needless ? m.joins[i] : i + 1;
    }
    if (!needless.count)
        return false;
    remove_unmarked(&m);
    vec_foreach (entry, &needless)
        skip_region(&m, *entry);
    return true;
}
