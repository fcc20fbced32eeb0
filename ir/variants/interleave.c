/* Thread coarsening (Magni, Dubach and O'Boyle, 2013). The items of a lane go in step, as the lanes of a
 * thread do: an instruction is copied once for each item if a source differs between them, and else only
 * once.
 *
 * Items may disagree on a branch. It then lies in a region: a run of blocks that is entered only from its
 * first, and left only to its last. Those two are shared, and the items run the blocks between them one after
 * another. Item 0 leaves the first block. It comes to a join block, which has its copies of the last block's
 * phis and from which item 1 starts, and so on; the last join goes on to the last block.
 *
 * Values that differ make regions, and regions make values differ, so both are found as one fixed point. */
#include "ir/variants/interleave.h"

struct block_state {
    bool is_inside;    /* Between the ends of a region. */
    bool goes_by_item; /* It is in a region, and not its last block. */

    /* For each item. But those of a region's first block are itself, and then the joins. */
    struct ir_block **copies;
};

struct weaver {
    const struct ir_interleaver *items;
    struct ir_block *const *blocks;
    struct block_state *states;
    bool *differs, *is_given; /* By value. */
};

struct ir_interleaver ir_interleaver_new(const struct ir_function *from, struct ir_function *to,
                                         unsigned count)
{
    return (struct ir_interleaver){from, to, count,
                                   arena_array(to->arena, struct ir_inst *, (size_t)from->id_count * count)};
}

static struct block_state *state_of(const struct weaver *w, const struct ir_block *block)
{
    return &w->states[block->index];
}

static bool ends_region(const struct weaver *w, const struct ir_block *block)
{
    return block->index && !state_of(w, block)->is_inside && w->states[block->index - 1].goes_by_item;
}

/* Of the region in which a block is followed by another. */
static struct ir_block *first_of_region(const struct weaver *w, uint32_t index)
{
    while (w->states[index].is_inside)
        index--;
    return w->blocks[index];
}

struct run {
    uint32_t first, last;
};

/* One step towards a region. A loop that is entered or repeated from within the run joins it whole. */
static struct run widen(const struct weaver *w, struct run run)
{
    struct run wider = {run.first - w->states[run.first].is_inside, run.last + w->states[run.last].is_inside};

    for (uint32_t i = run.first; i < run.last; i++) {
        const struct ir_block *block = w->blocks[i];

        for (unsigned edge = 0; edge < ir_succ_count(block); edge++) {
            wider.first = MIN(wider.first, block->succ[edge]->index - 1);
            wider.last = MAX(wider.last, block->succ[edge]->index);
        }
        for (uint32_t n = 0; i > run.first && n < block->preds.count; n++) {
            wider.first = MIN(wider.first, block->preds.items[n]->index);
            wider.last = MAX(wider.last, block->preds.items[n]->index + 1);
        }
    }
    return wider;
}

static void add_region(const struct weaver *w, const struct ir_block *branching)
{
    struct run run = {0}, wider = {branching->index, branching->index + 1};

    while (wider.first != run.first || wider.last != run.last) {
        run = wider;
        wider = widen(w, run);
    }
    for (uint32_t i = run.first; i < run.last; i++) {
        w->states[i].goes_by_item = true;
        w->states[i].is_inside = i > run.first;
    }
}

static bool must_differ(const struct weaver *w, const struct ir_inst *inst)
{
    if (state_of(w, inst->block)->is_inside || inst->op == IR_ATOMIC)
        return true;
    if (inst->op == IR_PHI && ends_region(w, inst->block))
        return true;
    ir_foreach_src (source, inst)
        if (w->differs[(*source)->id])
            return true;
    return false;
}

static bool spread_differences(const struct weaver *w)
{
    bool progress = false;

    ir_foreach_block (block, w->items->from) {
        ir_foreach_inst (inst, block) {
            if (w->differs[inst->id] || w->is_given[inst->id] || !must_differ(w, inst))
                continue;
            w->differs[inst->id] = progress = true;
            if (inst->op == IR_BRANCH && !state_of(w, block)->goes_by_item)
                add_region(w, block);
        }
    }
    return progress;
}

static void note_given_values(const struct weaver *w)
{
    ir_foreach_block (block, w->items->from) {
        ir_foreach_inst (inst, block) {
            const struct ir_inst *first = *ir_item_value(w->items, inst, 0);

            w->is_given[inst->id] = first;
            for (unsigned item = 1; item < w->items->count; item++)
                w->differs[inst->id] |= *ir_item_value(w->items, inst, item) != first;
        }
    }
}

/* Private memory and the operations of sub-groups belong to the lane, and a subroutine may read ids. */
static bool may_share_lane(const struct weaver *w, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_BARRIER:
        return !state_of(w, inst->block)->is_inside;
    case IR_LANE:
    case IR_FIRST_ID:
    case IR_LOAD_ROWS:
    case IR_BLOCK_READ:
    case IR_BLOCK_WRITE:
    case IR_CALL:
    case IR_TIMESTAMP:
        return false;
    default:
        return !ir_is(inst, IR_CROSS_LANE) && !(ir_is(inst, IR_ACCESS) && inst->space == IR_SPACE_PRIVATE);
    }
}

static bool all_may_share_lane(const struct weaver *w)
{
    ir_foreach_block (block, w->items->from) {
        ir_foreach_inst (inst, block)
            if (!may_share_lane(w, inst))
                return false;
    }
    return true;
}

static void add_blocks(const struct weaver *w, struct ir_block *start)
{
    struct ir_function *to = w->items->to;

    ir_foreach_block (block, w->items->from) {
        struct block_state *state = state_of(w, block);
        unsigned count = state->goes_by_item ? w->items->count + !state->is_inside : 1;

        state->copies = arena_array(to->arena, struct ir_block *, count);
        for (unsigned i = 0; i < count; i++) {
            state->copies[i] = block->index || i ? ir_add_block(to) : start;
            state->copies[i]->unroll_hint = state->is_inside || !i ? block->unroll_hint : 0;
        }
    }
}

static unsigned copy_count(const struct weaver *w, const struct ir_inst *inst)
{
    return w->differs[inst->id] ? w->items->count : 1;
}

static struct ir_inst *copy_for_item(const struct weaver *w, const struct ir_inst *inst, unsigned item)
{
    if (ir_has(inst, IR_LEAF))
        return ir_leaf(w->items->to, inst);

    const struct block_state *state = state_of(w, inst->block);
    struct ir_inst *copy = ir_copy_inst(w->items->to, inst);
    bool has_own_block = state->is_inside || inst == inst->block->last;

    /* A phi gets its sources along with the edges. */
    if (inst->op == IR_PHI)
        copy->src_count = 0;
    ir_foreach_src (source, copy)
        *source = *ir_item_value(w->items, *source, item);
    if (copy->flags & IR_GUARDED && ir_is_const(copy->src[copy->src_count - 1], true)) {
        copy->flags &= ~IR_GUARDED;
        copy->src_count--;
    }
    ir_insert(state->copies[has_own_block ? item : 0], NULL, copy);
    return copy;
}

static void copy_instructions(const struct weaver *w, const struct ir_block *block)
{
    unsigned ends = state_of(w, block)->goes_by_item ? w->items->count : 1;

    for (const struct ir_inst *inst = block->first; inst != block->last; inst = inst->next) {
        for (unsigned item = 0; item < w->items->count && !w->is_given[inst->id]; item++)
            *ir_item_value(w->items, inst, item) =
                item < copy_count(w, inst) ? copy_for_item(w, inst, item) : *ir_item_value(w->items, inst, 0);
    }
    for (unsigned item = 0; item < ends && block->last->op != IR_RETURN; item++)
        copy_for_item(w, block->last, item);
}

static void add_edge(const struct weaver *w, struct ir_block *from, unsigned edge, struct ir_block *to)
{
    from->succ[edge] = to;
    vec_push(w->items->to->arena, &to->preds, from);
}

/* A copy of a phi has room for as many sources as the original, which is never too few. */
static void add_source(struct ir_inst *phi, struct ir_inst *source)
{
    phi->src[phi->src_count++] = source;
}

/* Of a block inside a region, for one item. */
static void connect_inside(const struct weaver *w, const struct ir_block *block, unsigned item)
{
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const struct ir_block *pred = block->preds.items[i];

        add_edge(w, state_of(w, pred)->copies[item], ir_edge_to(pred, block),
                 state_of(w, block)->copies[item]);
        ir_foreach_phi (phi, block)
            add_source(*ir_item_value(w->items, phi, item), *ir_item_value(w->items, phi->src[i], item));
    }
}

/* The edges of one item out of the region that ends at `last`. */
static void connect_join(const struct weaver *w, const struct ir_block *last, struct ir_block *join,
                         unsigned item)
{
    vec_foreach (pred, &last->preds)
        if (state_of(w, *pred)->goes_by_item)
            add_edge(w, state_of(w, *pred)->copies[item], ir_edge_to(*pred, last), join);
    ir_foreach_phi (phi, last) {
        struct ir_inst *joined = ir_add_phi(w->items->to, join, phi->type);

        joined->src_count = 0;
        for (uint32_t i = 0; i < phi->src_count; i++)
            if (state_of(w, last->preds.items[i])->goes_by_item)
                add_source(joined, *ir_item_value(w->items, phi->src[i], item));
        add_source(*ir_item_value(w->items, phi, item), joined);
    }
}

static void connect_shared(const struct weaver *w, const struct ir_block *block)
{
    struct ir_block *copy = state_of(w, block)->copies[0];

    if (ends_region(w, block)) {
        struct ir_block **joins = state_of(w, first_of_region(w, block->index - 1))->copies + 1;
        struct ir_block *last_join = joins[w->items->count - 1];

        for (unsigned item = 0; item < w->items->count; item++)
            connect_join(w, block, joins[item], item);
        ir_end_block(w->items->to, last_join, NULL, copy, NULL);
        add_edge(w, last_join, 0, copy);
    }
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const struct ir_block *pred = block->preds.items[i];

        if (state_of(w, pred)->goes_by_item)
            continue;
        add_edge(w, state_of(w, pred)->copies[0], ir_edge_to(pred, block), copy);
        ir_foreach_phi (phi, block)
            for (unsigned item = 0; item < copy_count(w, phi); item++)
                add_source(*ir_item_value(w->items, phi, item), *ir_item_value(w->items, phi->src[i], item));
    }
}

struct ir_block *ir_interleave(const struct ir_interleaver *items, struct ir_block *start)
{
    const struct ir_function *from = items->from;
    struct arena *arena = items->to->arena;
    const struct weaver w = {
        .items = items,
        .blocks = from->blocks.items,
        .states = arena_array(arena, struct block_state, from->blocks.count),
        .differs = arena_array(arena, bool, from->id_count),
        .is_given = arena_array(arena, bool, from->id_count),
    };

    if (vec_last(&from->blocks)->last->op != IR_RETURN)
        return NULL;
    note_given_values(&w);
    while (spread_differences(&w))
        continue;
    if (!all_may_share_lane(&w))
        return NULL;

    add_blocks(&w, start);
    ir_foreach_block (block, from)
        copy_instructions(&w, block);
    ir_foreach_block (block, from) {
        if (!state_of(&w, block)->is_inside)
            connect_shared(&w, block);
        for (unsigned item = 0; item < items->count && state_of(&w, block)->is_inside; item++)
            connect_inside(&w, block, item);
    }
    return state_of(&w, vec_last(&from->blocks))->copies[0];
}
