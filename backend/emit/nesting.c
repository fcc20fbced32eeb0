/* Gives the blocks the lanes that goto and join would give them, with if, else, endif, while and break alone.
 * No block is moved or copied, so liveness and divergence stay as they are.
 *
 * One sweep keeps a stack of open scopes, and a set of stops: the blocks ahead that lanes or jumps are bound
 * for. An edge on which lanes part opens an `if` that ends at its target. If a stop comes first, the scopes
 * would cross. So the `if` ends at that stop, and the lanes are marked with their target, in a register with
 * a word for each. Where marked lanes come back too early, a test of the marks opens another `if`, up to the
 * next stop. Beignet guards every block in that way.
 *
 * - An edge that all running lanes take is a jmpi, if it stays in its scope.
 * - Where all edges out of an `if` go to one later block, they go to an `else` instead.
 * - A loop is a `while` if lanes leave it early, and its exits are `break`. Lanes that go further than the
 * next block are marked, and after the loop they break out of the next one, or are tested as above.
 * - A mark stays after its lane has arrived, where it does no harm until the lane goes round a loop. So a
 * loop with a test in it clears the marks at its latch.
 *
 * These branches reach 256 KiB. In more code than that there are extra stops, so that no scope is too long.
 * Lanes leave a long loop by marks alone, and a jmpi goes round it while any has not left. */
#include "backend/emit/nesting.h"

#include "support/bitset.h"

enum {
    MAX_THEN_BLOCKS = 128, /* That are searched for an `else`, which keeps the time linear. */
    FLOW_BYTES_PER_BLOCK = 16 * GEN_INST_BYTES,
};

enum loop_kind { JUMPS_BACK, IS_WHILE, IS_MARKED };

struct loop {
    enum loop_kind kind;
    bool is_long;
    uint32_t furthest_exit;
    uint32_t top;                        /* A label. */
    uint32_t tests_before;               /* How many the plan had at the header. */
    uint32_t scope;                      /* Of a `while`: its place on the stack. */
    bool leaves_outer;                   /* Of a `while`: some lanes leave the next one too. */
    const struct ir_block *while_header; /* Of the innermost `while`, which may be itself. */
};

struct scope {
    bool is_loop;
    uint32_t end;      /* The block before which an `if` closes. A `while` closes after it. */
    uint32_t closer;   /* The label of its else, endif or while. */
    uint32_t furthest; /* The last block that the lanes which it holds back are marked for. */

    /* Of an `if` with an `else`. */
    uint32_t sequel;       /* Where its edges really go. */
    uint32_t outer_target; /* What stood for that block outside it. */
    uint32_t after_else, endif;
};

struct planner {
    const struct mir_function *function;
    struct flow_plan plan;
    VEC(struct scope) scopes; /* The first stands for the function. */
    struct loop *loops;       /* By header. */
    uint64_t *stops;
    uint32_t *target;  /* By block: where an edge to it goes, which may be an `else`. */
    uint32_t furthest; /* The last block that any running lane is marked for. */
    uint32_t test_count;
    const uint32_t *block_bytes;
};

static const struct ir_block *block_at(const struct planner *p, uint32_t index)
{
    return p->function->blocks[index].ir;
}

static struct scope *innermost(const struct planner *p)
{
    return &vec_last(&p->scopes);
}

static uint32_t next_stop(const struct planner *p, uint32_t after)
{
    return bitset_next(p->stops, after + 1, p->function->block_count);
}

static const struct ir_block *while_around(const struct planner *p, const struct ir_block *loop)
{
    return loop ? p->loops[loop->index].while_header : NULL;
}

/* Steps. */

static void add(struct planner *p, struct flow_step step)
{
    vec_push(p->function->arena, &p->plan.steps, step);
}

/* After the endifs before it. */
static uint32_t label_of(uint32_t block)
{
    return block + 1;
}

static uint32_t new_label(struct planner *p)
{
    return p->plan.label_count++;
}

static void place(struct planner *p, uint32_t label)
{
    add(p, (struct flow_step){.action = FLOW_LABEL, .jip = label});
}

static void branch(struct planner *p, enum gen_opcode op, enum flow_lanes lanes, uint32_t jip, uint32_t uip)
{
    add(p, (struct flow_step){.action = FLOW_BRANCH, .op = op, .lanes = lanes, .jip = jip, .uip = uip});
}

static void mark(struct planner *p, enum flow_lanes lanes, uint32_t block)
{
    add(p, (struct flow_step){.action = FLOW_MARK, .lanes = lanes, .block = block});
}

static void test(struct planner *p, enum flow_action action, uint32_t block)
{
    add(p, (struct flow_step){.action = action, .lanes = FLOW_ALL, .block = block});
    p->test_count++;
}

static enum flow_lanes other_edge(enum flow_lanes lanes)
{
    return lanes == FLOW_FIRST_EDGE ? FLOW_SECOND_EDGE : FLOW_FIRST_EDGE;
}

/* Only a jmpi without a predicate is sure to reach far. */
static void jump(struct planner *p, enum flow_lanes lanes, uint32_t label)
{
    if (!p->block_bytes || lanes == FLOW_ALL) {
        branch(p, GEN_JMPI, lanes, label, 0);
        return;
    }

    uint32_t stay = new_label(p);
    branch(p, GEN_JMPI, lanes == FLOW_TESTED ? FLOW_NONE_TESTED : other_edge(lanes), stay, 0);
    branch(p, GEN_JMPI, FLOW_ALL, label, 0);
    place(p, stay);
}

/* Scopes. */

static void open_if(struct planner *p, enum flow_lanes staying, uint32_t end, uint32_t furthest)
{
    struct scope scope = {.end = end, .closer = new_label(p), .furthest = furthest};

    branch(p, GEN_IF, staying, scope.closer, scope.closer);
    vec_push(p->function->arena, &p->scopes, scope);
}

static void open_if_with_else(struct planner *p, enum flow_lanes staying, uint32_t end, uint32_t sequel)
{
    struct scope scope = {.end = end, .sequel = sequel, .outer_target = p->target[sequel]};

    scope.closer = new_label(p);
    scope.after_else = new_label(p);
    scope.endif = new_label(p);
    branch(p, GEN_IF, staying, scope.after_else, scope.endif);
    vec_push(p->function->arena, &p->scopes, scope);
    bitset_add(p->stops, scope.outer_target);
    p->target[sequel] = end;
}

static void close_scopes(struct planner *p, uint32_t block)
{
    while (!innermost(p)->is_loop && innermost(p)->end == block) {
        struct scope scope = vec_pop(&p->scopes);

        place(p, scope.closer);
        p->furthest = MAX(p->furthest, scope.furthest);
        if (!scope.sequel) {
            branch(p, GEN_ENDIF, FLOW_ALL, innermost(p)->closer, 0);
            continue;
        }
        branch(p, GEN_ELSE, FLOW_ALL, scope.endif, scope.endif);
        place(p, scope.after_else);
        p->target[scope.sequel] = scope.outer_target;
        vec_push(p->function->arena, &p->scopes, {.end = scope.outer_target, .closer = scope.endif});
    }
}

static void hold_back_marked(struct planner *p, uint32_t block)
{
    if (p->furthest > block) {
        test(p, FLOW_TEST_DUE, block);
        open_if(p, FLOW_TESTED, next_stop(p, block), p->furthest);
    }
    p->furthest = 0;
}

/* Edges. */

/* The one block that all edges lead to, of those which leave the blocks between `from` and `end`, and are no
 * `break`. Zero if there is none. */
static uint32_t find_sequel(const struct planner *p, const struct ir_block *from, const struct ir_block *end)
{
    const struct ir_block *loop = while_around(p, from->loop);
    uint32_t sequel = 0;

    if (end->preds.count > 1 || end->index - from->index > MAX_THEN_BLOCKS)
        return 0;
    for (uint32_t i = from->index + 1; i < end->index; i++) {
        const struct ir_block *block = block_at(p, i);

        for (unsigned edge = 0; edge < ir_succ_count(block); edge++) {
            const struct ir_block *succ = block->succ[edge];

            if (succ->index < end->index || !ir_loop_contains(loop, succ))
                continue;
            if ((sequel && sequel != succ->index) || !ir_loop_contains(from->loop, succ))
                return 0;
            sequel = succ->index;
        }
    }
    return sequel;
}

static void part_lanes(struct planner *p, const struct ir_block *block, enum flow_lanes lanes,
                       const struct ir_block *succ)
{
    uint32_t target = p->target[succ->index], stop = next_stop(p, block->index);
    uint32_t sequel = target < stop ? find_sequel(p, block, succ) : 0;

    if (sequel && p->target[sequel] <= stop)
        open_if_with_else(p, other_edge(lanes), target, sequel);
    else
        open_if(p, other_edge(lanes), target, 0);
}

/* Tells the loops that lanes leave for `target` what to expect after their ends. */
static void note_exit(struct planner *p, const struct ir_block *header, uint32_t target)
{
    const struct ir_block *outer = while_around(p, header->outer_loop);

    while (outer && target > outer->latch->index) {
        p->loops[header->index].leaves_outer = true;
        header = outer;
        outer = while_around(p, header->outer_loop);
    }

    struct scope *scope = &p->scopes.items[p->loops[header->index].scope];
    scope->furthest = MAX(scope->furthest, target);
}

static void mark_exit(struct planner *p, const struct ir_block *header, enum flow_lanes lanes,
                      uint32_t target)
{
    bitset_add(p->stops, target);
    if (target == header->latch->index + 1)
        return;
    mark(p, lanes, target);
    note_exit(p, header, target);
}

static void mark_running(struct planner *p, enum flow_lanes lanes, uint32_t target)
{
    mark(p, lanes, target);
    bitset_add(p->stops, target);
    p->furthest = MAX(p->furthest, target);
}

static bool leaves_marked_loop(const struct planner *p, const struct ir_block *block, uint32_t target)
{
    const struct ir_block *loop = p->block_bytes ? block->loop : NULL;

    while (loop && target > loop->latch->index && p->loops[loop->index].kind != IS_MARKED)
        loop = loop->outer_loop;
    return loop && target > loop->latch->index;
}

/* Returns whether the lanes stop running, as against being only marked. */
static bool take_edge(struct planner *p, const struct ir_block *block, const struct ir_block *succ,
                      enum flow_lanes lanes)
{
    const struct ir_block *loop = while_around(p, block->loop);
    const struct scope *scope = innermost(p);
    uint32_t target = p->target[succ->index], stop = next_stop(p, block->index);
    bool needs_mark = leaves_marked_loop(p, block, target);
    bool is_together = !p->furthest && (lanes == FLOW_ALL || !block->last->divergent);

    if (target == block->index + 1 && !needs_mark)
        return false;
    if (loop && target > loop->latch->index) {
        mark_exit(p, loop, lanes, target);
        branch(p, GEN_BREAK, lanes, scope->closer, p->scopes.items[p->loops[loop->index].scope].closer);
    } else if (is_together && target <= scope->end && !needs_mark) {
        jump(p, lanes, target == scope->end && !scope->is_loop ? scope->closer : label_of(target));
    } else if (stop == block->index + 1 || lanes == FLOW_ALL) {
        mark_running(p, lanes, target);
        return false;
    } else if (target > stop || needs_mark) {
        mark(p, lanes, target);
        open_if(p, other_edge(lanes), MIN(stop, target), target);
    } else {
        part_lanes(p, block, lanes, succ);
    }
    bitset_add(p->stops, target);
    return true;
}

static void leave_block(struct planner *p, const struct ir_block *block)
{
    if (!block->succ[0])
        return;
    if (!block->succ[1]) {
        take_edge(p, block, block->succ[0], FLOW_ALL);
        return;
    }

    enum flow_lanes far = block->succ[1]->index > block->succ[0]->index ? FLOW_SECOND_EDGE : FLOW_FIRST_EDGE;
    enum flow_lanes near = other_edge(far);
    bool have_left = take_edge(p, block, block->succ[far], far);

    take_edge(p, block, block->succ[near], have_left ? FLOW_ALL : near);
}

/* Loops. */

static enum loop_kind choose_kind(const struct planner *p, const struct ir_block *header)
{
    const struct loop *loop = &p->loops[header->index];

    if (loop->is_long)
        return header->lanes_leave_early || p->furthest > header->index ? IS_MARKED : JUMPS_BACK;
    if (header->lanes_leave_early || p->target[loop->furthest_exit] > innermost(p)->end)
        return IS_WHILE;
    return leaves_marked_loop(p, header, loop->furthest_exit) ? IS_WHILE : JUMPS_BACK;
}

static void open_loop(struct planner *p, const struct ir_block *header)
{
    struct loop *loop = &p->loops[header->index];

    loop->kind = choose_kind(p, header);
    loop->tests_before = p->test_count;
    loop->top = new_label(p);
    loop->while_header = loop->kind == IS_WHILE ? header : while_around(p, header->outer_loop);
    place(p, loop->top);
    if (loop->kind == IS_MARKED)
        p->furthest = MAX(p->furthest, loop->furthest_exit);
    if (loop->kind == IS_WHILE) {
        loop->scope = p->scopes.count;
        vec_push(p->function->arena, &p->scopes,
                 {.is_loop = true, .end = header->latch->index, .closer = new_label(p)});
    }
}

static void close_while(struct planner *p, const struct ir_block *header, enum flow_lanes staying)
{
    const struct loop *loop = &p->loops[header->index];
    struct scope scope = vec_pop(&p->scopes);

    place(p, scope.closer);
    branch(p, GEN_WHILE, staying, loop->top, 0);
    p->furthest = scope.furthest;
    if (!loop->leaves_outer)
        return;

    const struct ir_block *outer = while_around(p, header->outer_loop);
    test(p, FLOW_TEST_LATE, outer->latch->index);
    branch(p, GEN_BREAK, FLOW_TESTED, innermost(p)->closer,
           p->scopes.items[p->loops[outer->index].scope].closer);
}

static void close_marked_loop(struct planner *p, const struct ir_block *header)
{
    close_scopes(p, header->latch->index + 1);
    add(p, (struct flow_step){.action = FLOW_CLEAR_TEST, .lanes = FLOW_ALL});
    test(p, FLOW_TEST_DUE, header->latch->index);
    jump(p, FLOW_TESTED, p->loops[header->index].top);
}

static void leave_latch(struct planner *p, const struct ir_block *latch)
{
    const struct ir_block *header = latch->loop, *exit = ir_other_succ(latch, header);
    const struct loop *loop = &p->loops[header->index];
    enum flow_lanes staying = exit ? (enum flow_lanes)ir_edge_to(latch, header) : FLOW_ALL;

    if (p->test_count > loop->tests_before)
        mark(p, FLOW_ALL, 0);
    switch (loop->kind) {
    case JUMPS_BACK:
        jump(p, staying, loop->top);
        if (exit)
            take_edge(p, latch, exit, FLOW_ALL);
        break;
    case IS_WHILE:
        if (exit)
            mark_exit(p, header, other_edge(staying), p->target[exit->index]);
        close_while(p, header, staying);
        break;
    case IS_MARKED:
        if (exit)
            mark_running(p, other_edge(staying), exit->index);
        close_marked_loop(p, header);
        break;
    }
}

static void find_furthest_exits(struct planner *p)
{
    for (uint32_t i = p->function->block_count; i-- > 0;) {
        const struct ir_block *block = block_at(p, i);
        uint32_t *furthest = block->loop ? &p->loops[block->loop->index].furthest_exit : NULL;

        for (unsigned edge = 0; furthest && edge < ir_succ_count(block); edge++)
            if (!ir_loop_contains(block->loop, block->succ[edge]))
                *furthest = MAX(*furthest, block->succ[edge]->index);
        if (block->latch && block->outer_loop && *furthest > block->outer_loop->latch->index) {
            struct loop *outer = &p->loops[block->outer_loop->index];

            outer->furthest_exit = MAX(outer->furthest_exit, *furthest);
        }
    }
}

/* A loop that is within reach has no such stop inside it. */
static void add_stops_within_reach(struct planner *p)
{
    uint32_t count = p->function->block_count;
    uint64_t *start = arena_array(p->function->arena, uint64_t, count + 1), last_stop = 0;

    for (uint32_t i = 0; i < count; i++)
        start[i + 1] = start[i] + p->block_bytes[i] + FLOW_BYTES_PER_BLOCK;
    for (uint32_t i = 0, end; i < count; i = end) {
        const struct ir_block *latch = block_at(p, i)->latch;

        end = (latch ? latch->index : i) + 1;
        if (start[end] - last_stop <= FLOW_REACH)
            continue;
        bitset_add(p->stops, i);
        last_stop = start[i];
        if (latch && start[end] - start[i] > FLOW_REACH) {
            p->loops[i].is_long = true;
            bitset_add(p->stops, end);
            end = i + 1;
        }
    }
}

static void visit_block(struct planner *p, const struct ir_block *block)
{
    uint32_t index = block->index;
    bool is_long_loop = p->loops[index].is_long;

    close_scopes(p, index);
    place(p, label_of(index));
    if (is_long_loop)
        open_loop(p, block);
    hold_back_marked(p, index);
    if (block->latch && !is_long_loop)
        open_loop(p, block);

    bool is_long = p->block_bytes && p->block_bytes[index] > FLOW_REACH && p->scopes.count > 1;
    add(p, (struct flow_step){.action = FLOW_BODY, .block = index, .is_long = is_long});
    if (block->loop && block->loop->latch == block)
        leave_latch(p, block);
    else
        leave_block(p, block);
}

struct flow_plan plan_flow(const struct mir_function *function, const uint32_t *block_bytes)
{
    uint32_t count = function->block_count;
    struct planner p = {
        .function = function,
        .plan.label_count = label_of(count),
        .loops = arena_array(function->arena, struct loop, count),
        .stops = bitset_new(function->arena, count + 1),
        .target = arena_array(function->arena, uint32_t, count),
        .block_bytes = block_bytes,
    };

    for (uint32_t i = 0; i < count; i++)
        p.target[i] = i;
    vec_push(function->arena, &p.scopes, {.end = count + 1});
    find_furthest_exits(&p);
    if (block_bytes)
        add_stops_within_reach(&p);
    for (uint32_t i = 0; i < count; i++)
        visit_block(&p, block_at(&p, i));
    p.plan.uses_marks = p.test_count;
    return p.plan;
}
