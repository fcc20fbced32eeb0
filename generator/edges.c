/* Accesses at the edges of buffers, which only their guards keep in bounds. A compiler that moves, widens or
 * merges them must not let a valid one depend on bytes outside the buffer.
 *
 * A sweep visits base + step for a run of steps that starts before the buffer, or ends after it, or both. It
 * is a loop or straight code. Each buffer is made for its sweep, with an exact size. */
#include "generator/generator.h"

enum { MAX_STEPS = 12 };

struct sweep {
    struct variable *array;
    struct node *base;          /* NULL for none. Never negative. */
    int first, end;             /* The steps. */
    struct node *least, *limit; /* Of the index. Without `least`, no index is negative. */
    struct node *also;          /* A further condition, or NULL. */
    struct node *sum;           /* Takes what is read. NULL if the sweep writes. */
    struct node *factor;        /* Of what is read; or what is written. */
    bool is_atomic;
};

/* An argument that nothing else uses, so that the compiler knows nothing of it. */
static struct node *hidden_number(struct generator *g, unsigned number)
{
    struct variable *argument = new_variable(g, "edge", INT, PRIVATE, INPUT);

    argument->is_parameter = true;
    store_value(INT, argument->initial, &(struct value){{{number}}});
    return use(g, argument);
}

static struct node *divergent_number(struct generator *g, unsigned limit)
{
    return with_number(g, OP_REM, cast(g, INT, use(g, g->global_index)), limit);
}

static void choose_guards(struct generator *g, struct sweep *sweep)
{
    unsigned length = sweep->array->type->length;

    sweep->limit = chance(g, 85) ? hidden_number(g, length) : literal(g, INT, length);
    if (chance(g, 25))
        sweep->limit = OPERATION(g, SUB, sweep->limit, divergent_number(g, 3));
    if (sweep->first < 0)
        sweep->least = chance(g, 70) ? hidden_number(g, 0) : literal(g, INT, 0);
    if (sweep->least && chance(g, 25))
        sweep->least = OPERATION(g, ADD, sweep->least, divergent_number(g, 2));
    sweep->also = chance(g, 15) ? condition(g, 0) : NULL;
}

static struct node *guard_of(struct generator *g, const struct sweep *sweep, struct node *index)
{
    struct node *inside = OPERATION(g, LESS, index, sweep->limit);

    if (sweep->least)
        inside = NODE(g, BOTH, INT, OPERATION(g, AT_LEAST, index, sweep->least), inside);
    return sweep->also ? NODE(g, BOTH, INT, sweep->also, inside) : inside;
}

static struct node *visit(struct generator *g, const struct sweep *sweep, struct node *step, bool selects)
{
    struct node *index = sweep->base ? OPERATION(g, ADD, sweep->base, step) : step;
    struct node *element = element_of(g, use(g, sweep->array), index);
    struct node *inside = guard_of(g, sweep, index);

    if (sweep->is_atomic)
        return when(g, inside,
                    make_node(g, (struct node){ATOMIC, element->type, .operation = sweep->array->tally},
                              KIDS(element, sweep->factor)));
    if (!sweep->sum)
        return when(g, inside, accumulate(g, element, sweep->factor));

    struct node *term = converted(g, sweep->sum->type, element);
    if (sweep->factor)
        term = OPERATION(g, MUL, term, sweep->factor);
    if (selects)
        return accumulate(g, sweep->sum,
                          NODE(g, CHOOSE, term->type, inside, term, literal(g, term->type, 0)));
    return when(g, inside, accumulate(g, sweep->sum, term));
}

static struct node *run_sweep(struct generator *g, const struct sweep *sweep)
{
    bool selects = chance(g, 30);

    if (chance(g, 25)) {
        struct node *steps = empty_block(g);

        for (int step = sweep->first; step < sweep->end; step++)
            append(g, steps, visit(g, sweep, literal(g, INT, step), selects));
        return steps;
    }

    struct variable *counter = new_variable(g, "i", INT, PRIVATE, FIXED);
    struct node *loop = counting_loop(g, counter, sweep->end);

    KID(KID(loop, 0), 1) = literal(g, INT, sweep->first);
    if (chance(g, 15))
        KID(KID(loop, 1), 1) = hidden_number(g, sweep->end);
    append(g, KID(loop, 3), visit(g, sweep, use(g, counter), selects));
    return loop;
}

/* Narrow elements are the likeliest to share a message. */
static const struct type *edge_element(struct generator *g)
{
    if (chance(g, 35))
        return ANY_OF(g, &g->numbers);
    return number_type(ONE_OF(g, SIGNED, UNSIGNED), ONE_OF(g, 8, 8, 16, 16, 32, 64), 1);
}

/* Its result is observed, so that the sweep is no dead code. */
static struct node *reading_sweep(struct generator *g)
{
    const struct type *element = edge_element(g);
    const struct type *total = element->kind == REAL || element->bits > 16 || chance(g, 30)
                                   ? element
                                   : number_type(element->kind, 32, element->lanes);
    unsigned length = between(g, 1, MAX_STEPS - 2);
    struct sweep sweep = {.first = (int)below(g, 7) - 3};

    sweep.end = MAX(sweep.first + 2, (int)MIN(MAX_STEPS, length + below(g, 7)));
    if (chance(g, 20)) {
        sweep.base = small_uniform(g, INT);
        length += below(g, 16);
    } else if (chance(g, 30)) {
        unsigned stride = ONE_OF(g, 1, 1, 2, 4);

        sweep.base = with_number(g, OP_MUL, cast(g, INT, use(g, g->global_index)), stride);
        length += stride * (volume(g->program->range.global) - below(g, 4));
    }
    sweep.array = new_variable(g, "in", array_type(g->arena, element, length),
                               chance(g, 40) ? CONSTANT : GLOBAL, INPUT);
    sweep.array->is_restrict = chance(g, 30);
    sweep.sum = use(g, new_variable(g, "sum", total, PRIVATE, PLAIN));
    sweep.factor = chance(g, 50) ? cast(g, total, with_number(g, OP_ADD, divergent_number(g, 3), 1)) : NULL;
    choose_guards(g, &sweep);
    return STATEMENT(g, BLOCK, run_sweep(g, &sweep), observe(g, sweep.sum));
}

/* Each work-item has a run of elements, but the buffer lacks the start of the first, or the end of the last.
 */
static struct node *writing_sweep(struct generator *g)
{
    bool is_atomic = chance(g, g->program->features & LONG_ATOMICS ? 60 : 20);
    const struct type *element = is_atomic ? atomic_type(g) : edge_element(g);
    unsigned share = ONE_OF(g, 2, 3, 4, 4, 8), missing = below(g, share);
    unsigned length = share * volume(g->program->range.global) - missing - below(g, share + 2);
    struct sweep sweep = {.first = -(int)missing, .end = (int)(share - missing), .is_atomic = is_atomic};

    sweep.array =
        new_variable(g, "ragged", array_type(g->arena, element, length), GLOBAL, is_atomic ? TALLY : OWNED);
    sweep.array->tally = commutative_atomic(g);
    sweep.base = with_number(g, OP_MUL, cast(g, INT, use(g, g->global_index)), share);
    sweep.factor = expression(g, element, 0);
    choose_guards(g, &sweep);
    return run_sweep(g, &sweep);
}

MAKER(edge_sweep)
{
    if (!g->global_index || g->setting.repeats > 4)
        return NULL;
    return chance(g, 70) ? reading_sweep(g) : writing_sweep(g);
}
