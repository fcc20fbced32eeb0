/* Four steps, each about linear in the size of the graph:
 *
 * 1. Sort the blocks in reverse postorder. In a reducible graph an edge then goes backwards only to a loop's
 * header.
 * 2. Find the loops, innermost first, by walking back from each latch. Union-find steps over the loops that
 * are known already (Tarjan, 1974). Where a loop has several ways in or back, add a block and start again.
 * 3. Move each loop's blocks together.
 * 4. Find the dominators in one sweep (Cooper, Harvey and Kennedy, 2001), and number their tree so that a
 * test of dominance is two comparisons. */
#include "ir/analysis/order.h"

#include "support/bitset.h"

static void renumber(struct ir_function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->index = i;
}

static void detach_unreached(const struct ir_function *function, const uint64_t *reached)
{
    ir_foreach_block (block, function) {
        for (uint32_t i = block->preds.count; i-- > 0;)
            if (!bitset_has(reached, block->preds.items[i]->index))
                ir_remove_pred(block, i);
    }
}

/* Reverse postorder. Of two successors the later is visited first, which keeps the order that there was. */
static void sort_forward(struct ir_function *function)
{
    uint32_t count = function->blocks.count, depth = 0, first = count;
    struct ir_block **stack = arena_array(function->scratch, struct ir_block *, count);
    struct ir_block **order = arena_array(function->scratch, struct ir_block *, count);
    uint64_t *reached = bitset_new(function->scratch, count);

    stack[depth++] = function->blocks.items[0];
    bitset_add(reached, 0);
    while (depth) {
        struct ir_block *block = stack[depth - 1], *next = NULL;

        for (unsigned i = 0; i < ir_succ_count(block); i++)
            if (!bitset_has(reached, block->succ[i]->index) && (!next || block->succ[i]->index > next->index))
                next = block->succ[i];
        if (next) {
            bitset_add(reached, next->index);
            stack[depth++] = next;
        } else {
            order[--first] = stack[--depth];
        }
    }
    if (first)
        detach_unreached(function, reached);
    function->blocks.count = count - first;
    memcpy(function->blocks.items, order + first, function->blocks.count * sizeof(*order));
    renumber(function);
}

/* While the loops are being found, `far_loop` is the outermost that a search from there has reached. */
static struct ir_block *outermost_so_far(struct ir_block *loop)
{
    struct ir_block *outermost = loop;

    while (outermost->far_loop)
        outermost = outermost->far_loop;
    while (loop != outermost) {
        struct ir_block *next = loop->far_loop;

        loop->far_loop = outermost;
        loop = next;
    }
    return outermost;
}

/* Walks back from a latch, and steps over the loops that are known already. */
static void claim_loop_body(struct ir_function *function, struct ir_block *header, struct ir_block *latch)
{
    VEC(struct ir_block *) work = {0};

    vec_push(function->scratch, &work, latch);
    while (work.count) {
        struct ir_block *block = vec_pop(&work);

        if (block->loop) {
            block = outermost_so_far(block->loop);
            if (block == header)
                continue;
            block->outer_loop = block->far_loop = header;
        } else {
            block->loop = header;
        }
        vec_foreach (pred, &block->preds)
            if ((*pred)->index < block->index)
                vec_push(function->scratch, &work, *pred);
    }
}

static void find_loops(struct ir_function *function)
{
    ir_foreach_block (block, function)
        block->loop = block->outer_loop = block->far_loop = block->latch = NULL;

    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *header = function->blocks.items[i];

        vec_foreach (pred, &header->preds) {
            if ((*pred)->index >= i) {
                header->loop = header;
                header->latch = *pred;
                claim_loop_body(function, header, *pred);
            }
        }
    }
}

static bool is_edge_of_kind(const struct ir_block *header, const struct ir_block *pred, bool backward)
{
    return (pred->index >= header->index) == backward;
}

/* Sends the header's backward or forward edges through one new block. */
static struct ir_block *funnel_edges(struct ir_function *function, struct ir_block *header, bool backward)
{
    struct ir_block *funnel = ir_add_block(function);

    vec_foreach (pred, &header->preds) {
        if (is_edge_of_kind(header, *pred, backward)) {
            vec_push(function->arena, &funnel->preds, *pred);
            ir_retarget(*pred, header, funnel);
        }
    }
    unsigned kept = ir_pred_index(header, funnel->preds.items[0]);
    ir_foreach_phi (phi, header) {
        struct ir_inst *merged = ir_add_phi(function, funnel, phi->type), **source = merged->src;

        for (uint32_t i = 0; i < phi->src_count; i++)
            if (is_edge_of_kind(header, header->preds.items[i], backward))
                *source++ = phi->src[i];
        phi->src[kept] = merged;
    }
    for (uint32_t i = header->preds.count; --i > kept;)
        if (is_edge_of_kind(header, header->preds.items[i], backward))
            ir_remove_pred(header, i);
    header->preds.items[kept] = funnel;
    ir_end_block(function, funnel, NULL, header, NULL);
    return funnel;
}

/* Returns whether blocks were added. */
static bool give_loops_one_way_in_and_back(struct ir_function *function)
{
    uint32_t count = function->blocks.count;

    for (uint32_t i = 0; i < count; i++) {
        struct ir_block *header = function->blocks.items[i], *entry = NULL;
        unsigned entries = 0;

        if (!header->latch)
            continue;
        vec_foreach (pred, &header->preds) {
            if ((*pred)->index < i) {
                entries++;
                entry = *pred;
            }
        }
        if (header->preds.count - entries > 1 || header->latch->loop != header)
            funnel_edges(function, header, true);
        if (entries > 1 || entry->succ[1])
            funnel_edges(function, header, false);
    }
    return function->blocks.count > count;
}

/* Each loop takes a run of places where its header stood. */
static void make_loops_contiguous(struct ir_function *function)
{
    uint32_t count = function->blocks.count, next_outside = 0;
    uint32_t *size = arena_array(function->scratch, uint32_t, count);
    uint32_t *next_inside = arena_array(function->scratch, uint32_t, count);
    struct ir_block **old = arena_copy(function->scratch, function->blocks.items, count * sizeof(*old));

    for (uint32_t i = count; i-- > 0;) {
        const struct ir_block *parent = old[i]->latch ? old[i]->outer_loop : old[i]->loop;

        size[i]++;
        if (parent)
            size[parent->index] += size[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct ir_block *parent = old[i]->latch ? old[i]->outer_loop : old[i]->loop;
        uint32_t *next = parent ? &next_inside[parent->index] : &next_outside;
        uint32_t place = count - 1; /* That of the return. */

        if (old[i]->succ[0]) {
            place = *next;
            *next += size[i];
        }
        next_inside[i] = place + 1;
        old[i]->loop_depth = (parent ? parent->loop_depth : 0) + !!old[i]->latch;
        function->blocks.items[place] = old[i];
    }
    renumber(function);
}

/* A block comes after its dominators, so one that is later than the other cannot be the answer. */
struct ir_block *ir_common_dominator(struct ir_block *a, struct ir_block *b)
{
    while (a != b) {
        if (a->index < b->index)
            SWAP(a, b);
        if (a->far_dominator && a->far_dominator->index >= b->index)
            a = a->far_dominator;
        else
            a = a->dominator;
    }
    return a;
}

void ir_note_use(struct ir_block **needed_in, const struct ir_inst *value, struct ir_block *block)
{
    struct ir_block **needed = &needed_in[value->id];

    if (!ir_has(value, IR_LEAF))
        *needed = *needed ? ir_common_dominator(*needed, block) : block;
}

struct ir_block **ir_find_phi_uses(const struct ir_function *function)
{
    struct ir_block **needed_in = arena_array(function->scratch, struct ir_block *, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_phi (phi, block)
            for (uint32_t i = 0; i < phi->src_count; i++)
                ir_note_use(needed_in, phi->src[i], block->preds.items[i]);
    }
    return needed_in;
}

struct ir_block *ir_sequel(const struct ir_function *function, const struct ir_block *block)
{
    enum { MAX_DISTANCE = 12 };
    uint32_t furthest = 0;

    for (uint32_t i = block->index; i < MIN(block->index + MAX_DISTANCE, function->blocks.count); i++) {
        struct ir_block *next = function->blocks.items[i];

        if (next != block && (next->latch || !ir_dominates(block, next)))
            return NULL;
        if (next != block && furthest == i)
            return next;
        if (next->loop && next->loop->latch == next)
            return NULL;
        for (unsigned edge = 0; edge < ir_succ_count(next); edge++)
            furthest = MAX(furthest, next->succ[edge]->index);
    }
    return NULL;
}

/* Skew-binary jump pointers (Myers, 1983) reach any dominator in a logarithmic number of steps. `jumps` has,
 * by block, the length of its jump. */
static void link_far_dominator(struct ir_block *block, uint32_t *jumps)
{
    struct ir_block *parent = block->dominator, *next = parent ? parent->far_dominator : NULL;
    bool joins_two = next && jumps[parent->index] == jumps[next->index];

    block->far_dominator = joins_two ? next->far_dominator : parent;
    jumps[block->index] = joins_two ? 2 * jumps[parent->index] + 1 : !!parent;
}

/* In a reducible graph the backward edges add nothing, so one sweep is enough. */
static void find_dominators(struct ir_function *function)
{
    uint32_t count = function->blocks.count;
    uint32_t *size = arena_array(function->scratch, uint32_t, count);
    uint32_t *jumps = arena_array(function->scratch, uint32_t, count);

    ir_foreach_block (block, function) {
        block->dominator = NULL;
        vec_foreach (pred, &block->preds)
            if ((*pred)->index < block->index)
                block->dominator = block->dominator ? ir_common_dominator(block->dominator, *pred) : *pred;
        link_far_dominator(block, jumps);
    }
    for (uint32_t i = count; i-- > 0;) {
        size[i]++;
        if (i)
            size[function->blocks.items[i]->dominator->index] += size[i];
    }
    /* Until all of its children are placed, a block's end is the next free place. */
    ir_foreach_block (block, function) {
        block->tree_first = block->dominator ? block->dominator->tree_end : 0;
        block->tree_end = block->tree_first + 1;
        if (block->dominator)
            block->dominator->tree_end += size[block->index];
    }
}

/* The same jump pointers in the tree of loops, where the length of a jump is a difference of depths. */
static void link_far_loop(struct ir_block *header)
{
    struct ir_block *parent = header->outer_loop, *next = parent ? parent->far_loop : NULL;
    bool joins_two = next && next->far_loop &&
                     parent->loop_depth - next->loop_depth == next->loop_depth - next->far_loop->loop_depth;

    header->far_loop = joins_two ? next->far_loop : parent;
}

struct ir_block *ir_outermost_loop_without(struct ir_block *loop, const struct ir_block *block)
{
    if (ir_loop_contains(loop, block))
        return NULL;
    while (!ir_loop_contains(loop->outer_loop, block))
        loop = ir_loop_contains(loop->far_loop, block) ? loop->outer_loop : loop->far_loop;
    return loop;
}

void ir_order_blocks(struct ir_function *function)
{
    do {
        renumber(function);
        sort_forward(function);
        find_loops(function);
    } while (give_loops_one_way_in_and_back(function));
    make_loops_contiguous(function);
    find_dominators(function);
    ir_foreach_block (block, function)
        link_far_loop(block);
}
