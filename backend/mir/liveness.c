/* Liveness by path exploration (Brandner et al., 2011): from each use of a register, walk up to its
 * definitions.
 *
 * That costs as much as the answer is long, which is quadratic where thousands of values cross thousands of
 * blocks. So the walks share an allowance that grows with the function. Once that is spent, a register whose
 * walk is long counts as live in its hull: all blocks from its first mention to its last, or to the end of a
 * loop that reads it again. The blocks between two mentions are then noted as one span. */
#include "backend/mir/mir.h"

/* In edges followed. */
enum { STEPS_PER_REGISTER = 32, SHARED_STEPS = 100000, SHARED_STEPS_PER_REGISTER = 4 };

/* A block that writes a register, or reads it before writing it. */
struct mention {
    uint32_t block;
    bool reads_first, writes;
    struct mention *next;
};

struct liveness {
    struct mir_function *function;
    struct mention *mentions; /* By register: the head of a list from the last block to the first. */
    uint32_t *writes, *live_in, *live_out; /* By block: the last register for which that was so. */
    uint32_t *entered, *left; /* The blocks that a walk has found the register live into, and out of. */
    uint32_t entered_count, left_count;
    uint64_t shared_steps;
};

static bool is_empty(const struct mention *m)
{
    return !m->reads_first && !m->writes;
}

static inline void mention(struct liveness *l, uint32_t vreg, uint32_t block, bool writes)
{
    struct mention *last = &l->mentions[vreg];

    if (is_empty(last)) {
        *last = (struct mention){.block = block, .reads_first = !writes};
    } else if (last->block != block) {
        struct mention *earlier = arena_copy(l->function->scratch, last, sizeof(*last));

        *last = (struct mention){.block = block, .reads_first = !writes, .next = earlier};
    }
    last->writes |= writes;
}

static void scan_block(struct liveness *l, struct mir_block *block)
{
    uint32_t index = block->ir->index;

    block->live_in.count = block->live_out.count = block->spans.count = 0;
    block->span_bytes = 0;
    mir_foreach_inst (inst, block) {
        if (inst->predicate)
            mention(l, inst->predicate, index, false);
        mir_foreach_use (use, inst)
            mention(l, use->vreg, index, false);
        if (inst->condition)
            mention(l, inst->condition, index, true);
        mir_foreach_def (def, inst) {
            if (inst->merges)
                mention(l, def->vreg, index, false);
            mention(l, def->vreg, index, true);
        }
    }
}

static void enter(struct liveness *l, uint32_t vreg, uint32_t block)
{
    l->live_in[block] = vreg;
    l->entered[l->entered_count++] = block;
}

static void leave(struct liveness *l, uint32_t vreg, uint32_t block)
{
    if (l->live_out[block] == vreg)
        return;
    l->live_out[block] = vreg;
    l->left[l->left_count++] = block;
    if (l->writes[block] != vreg && l->live_in[block] != vreg)
        enter(l, vreg, block);
}

/* Returns false if that takes too many steps. */
static bool walk_up(struct liveness *l, uint32_t vreg)
{
    uint64_t steps = 0, own_steps = STEPS_PER_REGISTER;

    l->entered_count = l->left_count = 0;
    for (const struct mention *m = &l->mentions[vreg]; m; m = m->next) {
        own_steps++;
        if (m->writes)
            l->writes[m->block] = vreg;
        if (m->reads_first)
            enter(l, vreg, m->block);
    }
    for (uint32_t i = 0; i < l->entered_count; i++) {
        const struct ir_block *block = l->function->blocks[l->entered[i]].ir;

        steps += block->preds.count;
        if (steps > own_steps + l->shared_steps) {
            l->shared_steps = 0;
            return false;
        }
        vec_foreach (pred, &block->preds)
            leave(l, vreg, (*pred)->index);
    }
    l->shared_steps -= steps - MIN(steps, own_steps);
    return true;
}

static void note_walk(const struct liveness *l, uint32_t vreg)
{
    struct mir_function *function = l->function;

    for (uint32_t i = 0; i < l->entered_count; i++)
        vec_push(function->arena, &function->blocks[l->entered[i]].live_in, vreg);
    for (uint32_t i = 0; i < l->left_count; i++)
        vec_push(function->arena, &function->blocks[l->left[i]].live_out, vreg);
}

/* Until add_up_spans, `span_bytes` is a block's difference from the next. */
static void add_span(struct mir_function *function, uint32_t vreg, uint32_t first, uint32_t end)
{
    if (first == end)
        return;
    vec_push(function->arena, &function->blocks[end - 1].spans, (struct mir_span){vreg, first});
    function->blocks[end - 1].span_bytes += (int)mir_footprint(function, vreg);
    if (first)
        function->blocks[first - 1].span_bytes -= (int)mir_footprint(function, vreg);
}

static void add_up_spans(struct mir_function *function)
{
    for (uint32_t i = function->block_count - 1; i > 0; i--)
        function->blocks[i - 1].span_bytes += function->blocks[i].span_bytes;
}

/* The block after the loops that mention the register but do not make it; zero if there is none. */
static uint32_t end_of_loops(const struct liveness *l, uint32_t vreg, const struct mention *first)
{
    const struct mir_block *blocks = l->function->blocks;
    const struct ir_block *start = blocks[first->reads_first ? 0 : first->block].ir;
    uint32_t end = 0;

    for (const struct mention *m = &l->mentions[vreg]; m; m = m->next) {
        const struct ir_block *loop = ir_outermost_loop_without(blocks[m->block].ir->loop, start);

        if (loop)
            end = MAX(end, loop->latch->index + 1);
    }
    return end;
}

static void note_hull(const struct liveness *l, uint32_t vreg)
{
    struct mir_function *function = l->function;
    const struct mention *first = &l->mentions[vreg];

    while (first->next)
        first = first->next;

    uint32_t end = end_of_loops(l, vreg, first);
    for (const struct mention *m = &l->mentions[vreg]; m; m = m->next) {
        if (m->block < end) {
            add_span(function, vreg, m->block + 1, end);
            vec_push(function->arena, &function->blocks[m->block].live_out, vreg);
        }
        if (m->reads_first)
            vec_push(function->arena, &function->blocks[m->block].live_in, vreg);
        end = m->block;
    }
    if (first->reads_first)
        add_span(function, vreg, 0, first->block);
}

void mir_find_liveness(struct mir_function *function)
{
    if (function->has_liveness)
        return;

    struct arena *arena = function->scratch;
    struct liveness l = {
        .function = function,
        .mentions = arena_array(arena, struct mention, function->vregs.count),
        .writes = arena_array(arena, uint32_t, function->block_count),
        .live_in = arena_array(arena, uint32_t, function->block_count),
        .live_out = arena_array(arena, uint32_t, function->block_count),
        .entered = arena_array(arena, uint32_t, function->block_count),
        .left = arena_array(arena, uint32_t, function->block_count),
        .shared_steps = SHARED_STEPS + (uint64_t)SHARED_STEPS_PER_REGISTER * function->vregs.count,
    };

    mir_foreach_block (block, function)
        scan_block(&l, block);
    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++) {
        /* Most are made and used in one block. */
        if (!l.mentions[vreg].reads_first && !l.mentions[vreg].next)
            continue;
        if (walk_up(&l, vreg))
            note_walk(&l, vreg);
        else
            note_hull(&l, vreg);
    }
    add_up_spans(function);
    function->has_liveness = true;
}

static void rename_list(mir_vreg_list *list, const uint32_t *names, uint32_t *last_list, uint32_t number)
{
    uint32_t count = 0;

    vec_foreach (vreg, list) {
        uint32_t name = names[*vreg];

        if (last_list[name] != number)
            list->items[count++] = name;
        last_list[name] = number;
    }
    list->count = count;
}

void mir_rename_liveness(struct mir_function *function, const uint32_t *names)
{
    uint32_t *last_list = arena_array(function->scratch, uint32_t, function->vregs.count);

    mir_foreach_block (block, function) {
        rename_list(&block->live_in, names, last_list, 2 * block->ir->index + 1);
        rename_list(&block->live_out, names, last_list, 2 * block->ir->index + 2);
        /* The span of one register may cover a mention of another. */
        if (block->spans.count)
            function->has_liveness = false;
    }
}
