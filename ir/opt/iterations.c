#include "ir/opt/iterations.h"

#include "ir/build/builder.h"

enum { MAX_STEP_BITS = 24 };

static struct ir_function *function_of(const struct iterations *r)
{
    return r->copier.to;
}

static void jump(struct iterations *r, struct ir_block *target)
{
    ir_end_block(function_of(r), r->tail, NULL, target, NULL);
    vec_push(function_of(r)->arena, &target->preds, r->tail);
}

static struct ir_inst **copy_state(const struct iterations *r)
{
    unsigned count = 0;

    ir_foreach_phi (phi, r->loop->header)
        count++;

    struct ir_inst **state = arena_array(function_of(r)->arena, struct ir_inst *, count);
    return r->state ? memcpy(state, r->state, count * sizeof(*state)) : state;
}

static void take_state(struct iterations *r, unsigned pred)
{
    struct ir_inst **value = r->state;

    ir_foreach_phi (phi, r->loop->header)
        *value++ =
            pred == r->loop->back ? ir_copy_of(&r->copier, phi->src[pred]) : ir_resolve(phi->src[pred]);
}

void iterations_start(struct iterations *r, const struct ir_counted_loop *loop)
{
    r->loop = loop;
    r->copier.first = loop->header->index;
    r->copier.last = loop->header->latch->index;
    r->tail = loop->header->preds.items[loop->entry];
    r->state = NULL;
    r->state = copy_state(r);
    take_state(r, loop->entry);
}

void iterations_add(struct iterations *r, unsigned count)
{
    while (count--) {
        struct ir_inst **value = r->state;

        ir_foreach_phi (phi, r->loop->header)
            r->copier.values[phi->id] = *value++;
        ir_copy_blocks(&r->copier);
        jump(r, r->copier.blocks[r->copier.first]);
        if (r->duplicates)
            ir_note_duplicates(&r->copier, r->duplicates);
        r->tail = r->copier.blocks[r->copier.last];
        take_state(r, r->loop->back);
    }
}

/* Makes `block` the tail, where the state from the tail meets that from one more edge. Returns the phis. */
static struct ir_inst **meet_at(struct iterations *r, struct ir_block *block, struct ir_block *other)
{
    struct ir_inst **value = r->state;

    vec_push(function_of(r)->arena, &block->preds, r->tail);
    vec_push(function_of(r)->arena, &block->preds, other);
    ir_foreach_phi (phi, r->loop->header) {
        struct ir_inst *merged = ir_add_phi(function_of(r), block, phi->type);

        merged->src[0] = *value;
        *value++ = merged;
    }
    r->tail = block;
    return copy_state(r);
}

static void feed_other_edge(const struct iterations *r, struct ir_inst **phis, struct ir_inst *const *values)
{
    ir_foreach_phi (phi, r->loop->header)
        (*phis++)->src[1] = *values++;
}

static struct ir_inst **start_loop(struct iterations *r, struct ir_block *latch)
{
    struct ir_block *header = ir_add_block(function_of(r));

    ir_end_block(function_of(r), r->tail, NULL, header, NULL);
    return meet_at(r, header, latch);
}

void iterations_end_in_loop(struct iterations *r)
{
    struct ir_block *header = r->loop->header;
    struct ir_inst **value = r->state;

    ir_end_block(function_of(r), r->tail, NULL, header, NULL);
    header->preds.items[r->loop->entry] = r->tail;
    ir_foreach_phi (phi, header)
        phi->src[r->loop->entry] = *value++;
}

static struct ir_block *exit_of(const struct ir_counted_loop *loop)
{
    return ir_other_succ(loop->header->latch, loop->header);
}

void iterations_end_in_last_iteration(struct iterations *r)
{
    iterations_end_in_loop(r);
    ir_remove_pred(r->loop->header, r->loop->back);
    ir_end_block(function_of(r), r->loop->header->latch, NULL, exit_of(r->loop), NULL);
}

void iterations_end_in_multiples(struct iterations *r, unsigned factor)
{
    struct ir_block *header = r->loop->header;
    struct ir_inst **phis = start_loop(r, header->latch);
    struct ir_block *new_header = r->tail;

    iterations_add(r, factor - 1);
    iterations_end_in_loop(r);
    ir_foreach_phi (phi, header)
        (*phis++)->src[1] = phi->src[r->loop->back];
    ir_remove_pred(header, r->loop->back);
    ir_retarget(header->latch, header, new_header);
}

static struct ir_inst *comes_before(struct ir_builder *b, const struct ir_counted_loop *loop,
                                    struct ir_inst *x, struct ir_inst *y)
{
    return ir_binary(b, loop->less, loop->counts_down ? y : x, loop->counts_down ? x : y);
}

/* The value that the counter must not have reached, if `factor` iterations are to follow. */
static struct ir_inst *find_limit(struct ir_builder *b, const struct ir_counted_loop *loop, unsigned factor,
                                  struct ir_inst **is_sound)
{
    unsigned steps = factor - 2 + loop->tests_next;
    struct ir_inst *reach = ir_const(b->function, loop->step->type, 0);

    /* It is too late for a 64-bit product. */
    for (unsigned i = 0; i < steps; i++)
        reach = ir_binary(b, IR_ADD, reach, loop->step);

    if (!loop->is_strict && steps)
        reach = ir_binary_imm(b, IR_ADD, reach, loop->counts_down ? 1 : UINT64_MAX);

    struct ir_inst *limit = ir_binary(b, IR_SUB, loop->bound, reach);
    struct ir_inst *size = loop->counts_down ? ir_negate(b, loop->step) : loop->step;
    struct ir_inst *is_modest =
        ir_binary_imm(b, IR_ULT, ir_binary_imm(b, IR_ADD, size, UINT64_MAX), 1 << MAX_STEP_BITS);
    struct ir_inst *wraps = comes_before(b, loop, loop->bound, limit);
    *is_sound = ir_binary(b, IR_AND, is_modest, ir_unary(b, IR_NOT, wraps));
    return limit;
}

/* A loop that tests before it steps ends up to two steps past its bound. Wrapped, that would pass for early.
 */
static struct ir_inst *may_wrap_at_end(struct ir_builder *b, const struct ir_counted_loop *loop)
{
    struct ir_inst *end = ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, loop->bound, loop->step), loop->step);

    return comes_before(b, loop, end, loop->bound);
}

static struct ir_inst *current_counter(const struct iterations *r)
{
    struct ir_inst **value = r->state;

    for (const struct ir_inst *phi = r->loop->header->first; phi != r->loop->counter; phi = phi->next)
        value++;
    return *value;
}

static struct ir_builder builder_at_tail(const struct iterations *r)
{
    struct ir_inst *last = r->tail->last;

    return (struct ir_builder){.function = function_of(r),
                               .block = r->tail,
                               .before = last && ir_has(last, IR_ENDS_BLOCK) ? last : NULL};
}

/* Goes on in a new block if `condition` is `when`. The caller tells `other` of its predecessor. */
static void go_on_if(struct iterations *r, struct ir_inst *condition, bool when, struct ir_block *other)
{
    struct ir_block *next = ir_add_block(function_of(r));

    ir_end_block(function_of(r), r->tail, condition, when ? next : other, when ? other : next);
    vec_push(function_of(r)->arena, &next->preds, r->tail);
    r->tail = next;
}

static void leave_if_done(struct iterations *r)
{
    const struct ir_block *latch = r->loop->header->latch;
    struct ir_inst *test = ir_copy_of(&r->copier, latch->last->src[0]);
    struct ir_builder b = builder_at_tail(r);

    ir_copy_edge(&r->copier, latch, r->tail, exit_of(r->loop));
    go_on_if(r, ir_binary(&b, test->op, test->src[0], test->src[1]), latch->succ[0] == r->loop->header,
             exit_of(r->loop));
}

void iterations_add_if_remaining(struct iterations *r, unsigned factor, bool repeats)
{
    struct ir_builder b = builder_at_tail(r);
    struct ir_inst *is_sound, *limit = find_limit(&b, r->loop, factor, &is_sound), **skipped = copy_state(r);
    struct ir_block *start = r->tail, *after = ir_add_block(function_of(r));

    if (repeats && !r->loop->tests_next)
        is_sound = ir_binary(&b, IR_AND, is_sound, ir_unary(&b, IR_NOT, may_wrap_at_end(&b, r->loop)));
    go_on_if(r, ir_binary(&b, IR_AND, is_sound, comes_before(&b, r->loop, current_counter(r), limit)), true,
             after);

    struct ir_inst **phis = repeats ? start_loop(r, NULL) : NULL;
    struct ir_block *header = r->tail;
    iterations_add(r, factor);
    if (repeats) {
        header->preds.items[1] = r->tail;
        feed_other_edge(r, phis, r->state);
        b = builder_at_tail(r);
        go_on_if(r, comes_before(&b, r->loop, current_counter(r), limit), false, header);
    }
    leave_if_done(r);
    ir_end_block(function_of(r), r->tail, NULL, after, NULL);
    feed_other_edge(r, meet_at(r, after, start), skipped);
}
