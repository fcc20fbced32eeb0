/* Loops, all of which count. */
#include "generator/generator.h"

enum { MAX_REPEATS = 48, MAX_SUMMING_REPEATS = 160, MAX_SMALL = 15 };

static struct node *loop_of(struct generator *g, struct node *counter, struct node *first, struct node *test,
                            struct node *next)
{
    return STATEMENT(g, FOR, STATEMENT(g, ASSIGN, counter, first), test, STATEMENT(g, ASSIGN, counter, next),
                     empty_block(g));
}

struct node *counting_loop(struct generator *g, struct variable *counter, unsigned count)
{
    struct node *i = use(g, counter);

    return loop_of(g, i, literal(g, i->type, 0), with_number(g, OP_LESS, i, count),
                   with_number(g, OP_ADD, i, 1));
}

/* From 0 to `*most`, which it sets. */
static struct node *trip_count(struct generator *g, const struct type *type, bool is_uniform, unsigned *most)
{
    unsigned room = MAX(2, MAX_REPEATS / g->setting.repeats);

    if (chance(g, 35)) {
        *most = MIN(room, ONE_OF(g, 1, 2, 3, 3, 4, 4, 5, 7, 8, 9, 16, 19, 33));
        return literal(g, type, *most);
    }

    struct node *count = small_uniform(g, type);
    *most = MAX_SMALL;
    if (!is_uniform && chance(g, 45))
        count = chance(g, 50) ? expression(g, type, 0) : cast(g, type, index_expression(g));
    else if (room > MAX_SMALL)
        return count;
    *most = room > 8 ? 7 : 3;
    return with_number(g, OP_AND, count, *most);
}

/* A bound that the body may change could run away from the counter, or cross it. */
static struct node *shaped_loop(struct generator *g, struct node *i, struct node *count, bool is_steady,
                                bool is_uniform)
{
    const struct type *type = i->type;
    struct node *zero = literal(g, type, 0), *up = with_number(g, OP_ADD, i, 1),
                *down = with_number(g, OP_SUB, i, 1);
    struct node *first =
        is_uniform || chance(g, 50) ? small_uniform(g, type) : cast(g, type, work_item(g, GLOBAL_ID, 0));
    unsigned step = between(g, 2, 4);

    switch (below(g, 13)) {
    case 0:
        return loop_of(g, i, count, OPERATION(g, GREATER, i, zero), down);
    case 1:
        return loop_of(g, i, type->kind == SIGNED ? OPERATION(g, NEGATE, count) : zero,
                       OPERATION(g, AT_MOST, i, count), up);
    case 2:
        return loop_of(g, i, zero, operation_on(g, is_steady ? OP_UNEQUAL : OP_LESS, KIDS(i, count)), up);
    case 3:
        return loop_of(g, i, zero, OPERATION(g, LESS, i, with_number(g, OP_MUL, count, step)),
                       with_number(g, OP_ADD, i, step + below(g, 2)));
    case 4:
        return loop_of(g, i, with_number(g, OP_MUL, count, 9), OPERATION(g, GREATER, i, zero),
                       with_number(g, OP_SHR, i, 1));
    case 5:
        return loop_of(g, i, literal(g, type, 1), OPERATION(g, LESS, i, count), with_number(g, OP_SHL, i, 1));
    case 6:
        first = with_number(g, OP_AND, first, 63);
        return loop_of(g, i, first, OPERATION(g, LESS, i, OPERATION(g, ADD, first, count)), up);
    case 7:
        return loop_of(
            g, i, with_number(g, OP_AND, first, 7), OPERATION(g, LESS, i, count),
            OPERATION(g, ADD, i,
                      with_number(g, OP_ADD, with_number(g, OP_AND, small_uniform(g, type), 3), 1)));
    case 8:
        /* It ends at the largest number, or wraps around. */
        first =
            literal(g, type, (int64_t)(low_mask(ONE_OF(g, type->bits - 1, type->bits, 32)) - below(g, 16)));
        return loop_of(
            g, i, first,
            operation_on(g, is_steady ? OP_UNEQUAL : OP_LESS, KIDS(i, OPERATION(g, ADD, first, count))), up);
    default:
        return loop_of(g, i, zero, OPERATION(g, LESS, i, count), up);
    }
}

/* The same test, but the loop ends where its compare is true. */
static struct node *negated_opposite(struct generator *g, struct node *test)
{
    static const enum operation opposites[OPERATION_COUNT] = {[OP_UNEQUAL] = OP_EQUAL,
                                                              [OP_LESS] = OP_AT_LEAST,
                                                              [OP_AT_MOST] = OP_GREATER,
                                                              [OP_GREATER] = OP_AT_MOST};

    test->operation = opposites[test->operation];
    return NODE(g, NEITHER, INT, test);
}

struct node *enter_loop(struct generator *g, bool is_uniform)
{
    const struct type *type = index_type(g);
    unsigned most;

    if (chance(g, 10))
        type = number_type(type->kind, type->kind == SIGNED ? 16 : 8, 1);

    struct variable *counter = new_variable(g, "i", type, PRIVATE, FIXED);
    struct node *count = trip_count(g, type, is_uniform, &most);
    struct node *loop =
        shaped_loop(g, use(g, counter), count,
                    !g->tangle.count && (count->form == LITERAL || most == MAX_SMALL), is_uniform);
    if (chance(g, 8) && KID(loop, 1)->operation == OP_LESS)
        loop->form = DO_WHILE;
    else if (chance(g, 10))
        loop->number = ONE_OF(g, 1, 1, 2, 4);
    if (chance(g, 25))
        KID(loop, 1) = negated_opposite(g, KID(loop, 1));
    enter_scope(g, counter);
    g->setting.repeats *= most;
    g->setting.is_converged &= is_uniform;
    g->setting.can_break = g->setting.can_continue = !g->setting.is_converged;
    return loop;
}

MAKER(general_loop)
{
    struct setting outside = g->setting;
    unsigned scope = g->scope.count;

    if (g->setting.repeats > MAX_REPEATS / 2)
        return NULL;

    struct node *loop = enter_loop(g, false);
    KID(loop, 3) = block(g, ONE_OF(g, 1, 2, 2, 3, 4, 6));
    g->setting = outside;
    if (chance(g, 80))
        leave_scope(g, scope);
    return loop;
}

static struct node *summand(struct generator *g, const struct type *type)
{
    struct variable *input = pick_variable(g, ROLE(INPUT) | ROLE(TILE), NULL);
    struct node *counter = use(g, vec_last(&g->scope));

    if (!input || input->type->kind != ARRAY || !is_number(input->type->element))
        return expression(g, type, 0);

    struct node *base = index_expression(g), *step = cast(g, base->type, counter);
    if (chance(g, 15))
        base = with_number(g, OP_AND, expression(g, base->type, 0), 255);
    if (chance(g, 25))
        step = OPERATION(g, MUL, step, small_uniform(g, base->type));
    else if (chance(g, 20))
        step = with_number(g, OP_MUL, step, between(g, 2, 4));
    g->last_element =
        element_of(g, use(g, input), bounded(g, OPERATION(g, ADD, base, step), input->type->length));
    return converted(g, type, g->last_element);
}

/* An iteration may read what the last one stored, or what the next will. */
static struct node *store_along_counter(struct generator *g)
{
    struct variable *array = pick_variable(g, ROLE(OWNED), NULL);

    if (!array || !is_number(array->type->element))
        return NULL;

    struct node *counter = cast(g, INT, use(g, vec_last(&g->scope))),
                *value = summand(g, array->type->element);
    struct node *other =
        own_element(g, array, bounded(g, with_number(g, OP_ADD, counter, below(g, 3)), array->share));
    return STATEMENT(
        g, ASSIGN,
        own_element(g, array, bounded(g, with_number(g, OP_ADD, counter, below(g, 2)), array->share)),
        chance(g, 50) ? OPERATION(g, ADD, other, value) : value);
}

/* Short bodies that load along the counters: what gets unrolled, and has its addresses and loads merged. */
MAKER(summing_loop)
{
    struct setting outside = g->setting;
    unsigned scope = g->scope.count;
    struct node *outermost = empty_block(g), *body = outermost, *sum = place_to_write(g, NULL);

    if (!sum || g->setting.repeats > MAX_SUMMING_REPEATS / 8)
        return NULL;
    for (unsigned levels = ONE_OF(g, 1, 1, 2, 2, 3); levels && g->setting.repeats < MAX_SUMMING_REPEATS / 3;
         levels--) {
        bool is_uniform = chance(g, 80);
        unsigned repeats = g->setting.repeats;

        g->setting.repeats = MAX(1, repeats / 3);
        repeats /= g->setting.repeats;
        struct node *loop = enter_loop(g, is_uniform);
        g->setting.repeats *= repeats;
        append(g, body, loop);
        body = KID(loop, 3);
    }

    struct node *term = summand(g, sum->type);
    if (chance(g, 50))
        term = OPERATION(g, MUL, term, summand(g, sum->type));

    struct node *step = accumulate(g, sum, term);
    append(g, body, chance(g, 20) ? when(g, condition(g, 1), step) : step);
    sum = chance(g, 25) ? place_to_write(g, NULL) : NULL;
    if (sum)
        append(g, body, accumulate(g, sum, summand(g, sum->type)));
    if (chance(g, 40))
        append(g, body, store_along_counter(g));
    g->setting = outside;
    leave_scope(g, scope);
    return outermost;
}

MAKER(walking_loop)
{
    enum { REACH = 4, MAX_TRIPS = 2 * MAX_SMALL + 2, MAX_STRIDE = 7 };
    struct setting outside = g->setting;
    unsigned scope = g->scope.count;
    struct variable *input = pick_variable(g, ROLE(INPUT), NULL);

    if (!input || input->is_image || input->type->length <= REACH + MAX_TRIPS * MAX_STRIDE ||
        g->setting.repeats > MAX_REPEATS / 2)
        return NULL;

    const struct type *pointer = pointer_type(g->arena, input->type->element, REACH, input->space, true);
    struct variable *walker = new_variable(g, "p", pointer, PRIVATE, INPUT);
    struct node *p = use(g, walker),
                *stride = chance(g, 60) ? literal(g, INT, between(g, 1, 4))
                                        : with_number(g, OP_AND, small_uniform(g, INT), MAX_STRIDE);
    struct node *start =
        element_of(g, use(g, input),
                   bounded(g, index_expression(g), input->type->length - REACH - MAX_TRIPS * MAX_STRIDE));
    struct node *loop = enter_loop(g, chance(g, 60));

    enter_scope(g, walker);
    g->setting.can_label = g->setting.is_converged = false;
    g->setting.can_break = g->setting.can_continue = true;
    KID(loop, 3) = block(g, between(g, 1, 2));
    append(g, KID(loop, 3), STATEMENT(g, ASSIGN, p, NODE(g, ADDRESS, pointer, element_of(g, p, stride))));
    g->setting = outside;
    leave_scope(g, scope);
    return STATEMENT(g, BLOCK, STATEMENT(g, ASSIGN, p, NODE(g, ADDRESS, pointer, start)), loop);
}
