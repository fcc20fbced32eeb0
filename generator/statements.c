/* Assignments, calls, and control flow other than loops. */
#include "generator/generator.h"

enum { MAX_DEPTH = 5, RESULT_ALIGNMENT = 128 };

static const struct type *result_type(struct generator *g, const struct type *type)
{
    return array_type(g->arena, type, volume(g->program->range.global));
}

struct node *observe(struct generator *g, struct node *value)
{
    if (!value || !g->global_index)
        return NULL;

    struct variable *result = new_variable(g, "result", result_type(g, value->type), GLOBAL, RESULT);
    result->offset = g->program->results_size;
    g->program->results_size += align_up(result->type->size, RESULT_ALIGNMENT);
    return STATEMENT(g, ASSIGN, element_of(g, use(g, result), use(g, g->global_index)), value);
}

/* So that what the place held is not lost. */
struct node *accumulate(struct generator *g, struct node *place, struct node *value)
{
    enum operation operation = place->type->kind == REAL ? ONE_OF(g, OP_ADD, OP_ADD, OP_SUB)
                                                         : ONE_OF(g, OP_ADD, OP_ADD, OP_SUB, OP_XOR);

    return STATEMENT(g, ASSIGN, place, operation_on(g, operation, KIDS(place, value)));
}

static struct node *update(struct generator *g, struct node *place)
{
    if (!place)
        return NULL;

    struct node *value = value_of(g, place->type);
    return is_number(place->type) && chance(g, 65) ? accumulate(g, place, value)
                                                   : STATEMENT(g, ASSIGN, place, value);
}

static MAKER(uniform_assignment)
{
    g->wants_uniform = true;
    struct node *node = update(g, use(g, pick_variable(g, ROLE(UNIFORM), NULL)));
    g->wants_uniform = false;
    return node;
}

static MAKER(assignment)
{
    if (g->likes_rows && chance(g, 60))
        return uniform_assignment(g, type, depth);
    return update(g, place_to_write(g, chance(g, 80) ? NULL : ANY_OF(g, &g->numbers)));
}

static MAKER(lanes_assignment)
{
    const struct type *whole = ANY_OF(g, &g->numbers);
    struct node *vector = whole->lanes > 1 ? place_to_write(g, whole) : NULL;

    if (!vector || vector->form == SPAN)
        return NULL;

    unsigned count = ONE_OF(g, 2, 2, 3, 4, 8), first = below(g, whole->lanes), step = ONE_OF(g, 1, 1, 5, 7);
    struct node model = {LANES, with_lanes(whole, MIN(count, whole->lanes)), .number = 0};
    for (unsigned i = 0; i < model.type->lanes; i++)
        model.number |= (uint64_t)((first + i * step) % whole->lanes) << 4 * i;
    return STATEMENT(g, ASSIGN, make_node(g, model, KIDS(vector)), value_of(g, model.type));
}

static MAKER(flag_assignment)
{
    return STATEMENT(g, ASSIGN, use(g, pick_variable(g, ROLE(FLAG), NULL)), condition(g, 2));
}

static MAKER(copy)
{
    const type_list *types = chance(g, 50) ? &g->aggregates : &g->pointers;

    return types->count ? update(g, place_to_write(g, ANY_OF(g, types))) : NULL;
}

/* The compiler may join them. */
static MAKER(neighbouring_stores)
{
    struct variable *array = pick_variable(g, ROLE(OWNED), NULL);

    if (!array || array->share < 4 || !is_number(array->type->element))
        return NULL;

    struct node *stores = empty_block(g);
    for (unsigned count = between(g, 2, 4), first = below(g, array->share - 3), i = 0; i < count; i++)
        append(g, stores, update(g, own_element(g, array, literal(g, INT, first + i))));
    return stores;
}

/* In a loop this makes phis that depend on each other. */
static MAKER(rotation)
{
    const struct type *number = ANY_OF(g, &g->numbers);
    struct node *last = use(g, pick_variable(g, ROLE(PLAIN), number));

    if (!last)
        return NULL;

    struct node *spare = use(g, new_variable(g, "spare", number, PRIVATE, FIXED));
    struct node *moves = STATEMENT(g, BLOCK, STATEMENT(g, ASSIGN, spare, last));
    for (unsigned count = between(g, 1, 3); count; count--) {
        struct node *next = use(g, pick_variable(g, ROLE(PLAIN), number));

        append(g, moves, STATEMENT(g, ASSIGN, last, next));
        last = next;
    }
    append(g, moves, STATEMENT(g, ASSIGN, last, spare));
    return moves;
}

static MAKER(observation)
{
    return observe(g, chance(g, 50) ? place_to_read(g, NULL) : value_of(g, ANY_OF(g, &g->numbers)));
}

static MAKER(call)
{
    if (!g->program->functions.count || g->setting.repeats > (g->function->result ? 1 : 8))
        return NULL;

    struct function *callee = ANY_OF(g, &g->program->functions);
    struct node *node = LEAF(g, CALL, .type = callee->result->type, .function = callee);
    vec_foreach (parameter, &callee->variables) {
        if (!(*parameter)->is_parameter)
            break;

        struct node *argument = value_of(g, (*parameter)->type);
        if (!argument)
            return NULL;
        append(g, node, argument);
    }
    return STATEMENT(g, ASSIGN, use(g, pick_variable(g, ROLE(PLAIN), node->type)), node);
}

static bool may_nest(const struct generator *g)
{
    return g->setting.depth < MAX_DEPTH && g->budget > 0;
}

static MAKER(branch)
{
    struct setting outside = g->setting;

    if (!may_nest(g))
        return NULL;
    g->setting.is_converged = false;
    struct node *node = STATEMENT(g, IF, condition(g, 2), block(g, ONE_OF(g, 1, 1, 2, 3, 5)),
                                  block(g, ONE_OF(g, 0, 0, 1, 3)));
    g->setting = outside;
    return node;
}

/* One load or store under several conditions, which the compiler may turn into its guard. */
static MAKER(guarded_access)
{
    struct variable *array = pick_variable(g, ROLE(OWNED), NULL);
    struct node *node = array && is_number(array->type->element)
                            ? use(g, pick_variable(g, ROLE(PLAIN), array->type->element))
                            : NULL;

    if (!node)
        return NULL;

    struct node *element = own_element(g, array, literal(g, INT, below(g, array->share))), *variable = node;
    node = chance(g, 60) ? STATEMENT(g, ASSIGN, element, variable) : STATEMENT(g, ASSIGN, variable, element);
    for (unsigned levels = between(g, 1, 3); levels; levels--) {
        node = when(g, condition(g, 0), node);
        if (levels > 1 && chance(g, 70))
            node = STATEMENT(g, BLOCK,
                             chance(g, 50) ? accumulate(g, variable, variable)
                                           : STATEMENT(g, ASSIGN, variable, element),
                             node);
    }
    return node;
}

static MAKER(multiway_branch)
{
    struct setting outside = g->setting;

    if (!may_nest(g))
        return NULL;

    unsigned count = between(g, 2, 6), otherwise = below(g, count + 1), spacing = ONE_OF(g, 1, 1, 1, 3);
    struct node *selector = chance(g, 25) ? small_uniform(g, INT) : expression(g, INT, 1),
                *body = empty_block(g);
    g->setting.is_converged = false;
    g->setting.can_break = true;
    for (unsigned i = 0, first = below(g, count); i < count; i++) {
        append(g, body, LEAF(g, i == otherwise ? DEFAULT : CASE, .number = (first + i) % count * spacing));
        append(g, body, block(g, ONE_OF(g, 0, 1, 1, 1, 2)));
        append(g, body, chance(g, 70) ? LEAF(g, BREAK) : NULL);
    }
    g->setting = outside;
    return STATEMENT(g, SWITCH,
                     with_number(g, OP_AND, selector, (int64_t)low_mask(log2_ceil(count * spacing))), body);
}

static struct node *leave_if(struct generator *g, struct node *test, struct node *jump)
{
    return when(g, test,
                STATEMENT(g, BLOCK,
                          chance(g, 40) ? STATEMENT(g, BLOCK, assignment(g, NULL, 0)) : empty_block(g),
                          jump));
}

static MAKER(early_exit)
{
    enum form form = ONE_OF(g, BREAK, BREAK, CONTINUE, RETURN);

    if (form == BREAK      ? !g->setting.can_break
        : form == CONTINUE ? !g->setting.can_continue
                           : !g->function->result && (g->has_barriers || chance(g, 70)))
        return NULL;

    struct node *test = condition(g, 1);
    if (form == RETURN && !g->function->result)
        test = NODE(g, BOTH, INT, test,
                    with_number(g, OP_EQUAL, with_number(g, OP_REM, use(g, g->global_index), 3), 1));
    return leave_if(g, test, LEAF(g, form));
}

static struct node *next_label(struct generator *g)
{
    return LEAF(g, LABEL, .number = g->tangle.first + g->tangle.placed++);
}

/* A jump may go into a loop or a branch, and so makes irreducible flow. */
static struct node *jump(struct generator *g)
{
    unsigned target = below(g, g->tangle.count);
    struct node *node = LEAF(g, GOTO, .number = g->tangle.first + target), *test = condition(g, 1);
    struct node *fuel = use(g, g->tangle.fuel);

    if (target >= g->tangle.placed)
        return leave_if(g, test, node);
    return leave_if(g, NODE(g, BOTH, INT, test, with_number(g, OP_LESS, fuel, 2)),
                    STATEMENT(g, BLOCK, STATEMENT(g, ASSIGN, fuel, with_number(g, OP_ADD, fuel, 1)), node));
}

static MAKER(tangled_block)
{
    struct setting outside = g->setting;

    if (g->tangle.count || !may_nest(g))
        return NULL;
    g->tangle = (struct tangle){g->label_count + 1, between(g, 1, MAX_LABELS), 0,
                                new_variable(g, "fuel", INT, PRIVATE, FIXED)};
    g->label_count += g->tangle.count;
    g->setting.is_converged = false;
    g->setting.can_label = true;
    g->setting.repeats *= 2;

    struct node *node = block(g, between(g, 3, 6));
    while (g->tangle.placed < g->tangle.count)
        append(g, node, next_label(g));
    g->tangle.count = 0;
    g->setting = outside;
    return node;
}

static MAKER(loop)
{
    return may_nest(g) ? general_loop(g, NULL, 0) : NULL;
}

struct node *block(struct generator *g, unsigned count)
{
    static const struct choice statements[] = {{22, assignment},
                                               {4, uniform_assignment},
                                               {3, lanes_assignment},
                                               {3, flag_assignment},
                                               {5, copy},
                                               {2, neighbouring_stores},
                                               {2, rotation},
                                               {3, observation},
                                               {8, call},
                                               {10, branch},
                                               {2, multiway_branch},
                                               {8, early_exit},
                                               {2, tangled_block},
                                               {8, loop},
                                               {5, summing_loop},
                                               {2, walking_loop},
                                               {10, exchange},
                                               {6, converged_flow},
                                               {3, tally},
                                               {2, own_atomic},
                                               {5, guarded_access},
                                               {6, edge_sweep}};
    struct node *node = empty_block(g);

    g->setting.depth++;
    for (unsigned i = 0; i < count && (i == 0 || g->budget > 0); i++) {
        if (g->tangle.count && g->setting.can_label && g->tangle.placed < g->tangle.count && chance(g, 20))
            append(g, node, next_label(g));
        if (g->tangle.count && chance(g, 35))
            append(g, node, jump(g));
        g->budget--;
        append(g, node, choose(g, statements, ARRAY_SIZE(statements), NULL, 0));
    }
    g->setting.depth--;
    return node;
}
