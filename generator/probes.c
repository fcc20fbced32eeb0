/* Probes: single operations on fresh inputs, each stored at once. In the rest of a program, later operations
 * mask many a wrong value, and an operand is seldom at an edge. */
#include "generator/generator.h"

static struct variable *samples_of(struct generator *g, const struct type *type)
{
    vec_foreach (array, &g->samples)
        if ((*array)->type->element == type)
            return *array;

    const struct type *array = array_type(g->arena, type, volume(g->program->range.global) + 2);
    vec_push(g->arena, &g->samples, new_variable(g, "samples", array, GLOBAL, INPUT));
    vec_last(&g->samples)->initial = random_data(g, array, false);
    return vec_last(&g->samples);
}

struct node *uniform_sample(struct generator *g, const struct type *type)
{
    return element_of(g, use(g, samples_of(g, type)), literal(g, INT, below(g, 12)));
}

struct node *sample_at(struct generator *g, const struct type *type, unsigned shift)
{
    return element_of(g, use(g, samples_of(g, type)), with_number(g, OP_ADD, use(g, g->global_index), shift));
}

struct node *sample(struct generator *g, const struct type *type)
{
    return g->wants_uniform ? uniform_sample(g, type) : sample_at(g, type, below(g, 3));
}

static MAKER(varying)
{
    return sample(g, type);
}

static MAKER(uniform)
{
    return uniform_sample(g, type);
}

static struct node *operand(struct generator *g, const struct type *type);

/* An instruction can often read the narrow type itself. */
static MAKER(extended)
{
    const struct type *from = with_lanes(ANY_OF(g, &g->scalars), type->lanes);

    if (from->bits >= type->bits || is_integer(from) != is_integer(type))
        return NULL;
    return cast(g, type, chance(g, 80) ? sample(g, from) : uniform_sample(g, from));
}

/* An instruction can often do this to its source. */
static MAKER(modified)
{
    enum operation modifier =
        is_integer(type) ? ONE_OF(g, OP_NEGATE, OP_NOT, OP_ABS) : ONE_OF(g, OP_NEGATE, OP_FABS);

    return operation_on(g, modifier, KIDS(operand(g, type)));
}

/* The compiler knows its range, which the program's types do not show. */
static MAKER(small_id)
{
    const struct range *range = &g->program->range;

    return range->driver_chooses ? NULL : cast(g, type, cast(g, INT, work_item(g, LOCAL_ID, 0)));
}

static struct node *operand(struct generator *g, const struct type *type)
{
    static const struct choice forms[] = {
        {8, varying}, {3, uniform}, {20, extended}, {2, modified}, {4, small_id}};

    return choose(g, forms, ARRAY_SIZE(forms), type, 0);
}

/* Where rules for constants begin and end: small numbers, and the width of the type and half of it. */
static struct node *edge_constant(struct generator *g, const struct type *type)
{
    if (chance(g, 35))
        return random_literal(g, type, false);
    if (chance(g, 30))
        return literal(g, type, type->bits / ONE_OF(g, 1, 2, 2) + ONE_OF(g, 0, 1, 1, 2) - 1);
    return literal(g, type, (chance(g, 80) ? 1 : -1) * (int64_t)ONE_OF(g, 1, 2, 3, 4, 4, 8, below(g, 17)));
}

static struct node *applied(struct generator *g, enum operation operation, const struct type *type)
{
    unsigned count = operations[operation].operands;
    struct node *kids[3] = {operand(g, type)};

    for (unsigned i = 1; i < count; i++)
        kids[i] = chance(g, 40) ? edge_constant(g, type) : operand(g, type);
    if (count > 1 && chance(g, 10))
        SWAP(kids[0], kids[1]);
    return operation_on(g, operation, kids, count);
}

static MAKER(operation)
{
    enum operation chosen;

    do
        chosen = chance(g, 50) ? below(g, OP_MAX + 1) : below(g, OPERATION_COUNT);
    while (!applies(g, chosen, type));

    struct node *result = applied(g, chosen, type);
    return chance(g, 20) ? converted(g, with_lanes(ANY_OF(g, &g->scalars), type->lanes), result) : result;
}

/* Each of these has many rules for constants. */
static MAKER(by_constant)
{
    enum operation chosen = ONE_OF(g, OP_MUL, OP_DIV, OP_DIV, OP_REM, OP_SHL, OP_SHR, OP_AND, OP_ROTATE);

    return applies(g, chosen, type) ? operation_on(g, chosen, KIDS(operand(g, type), edge_constant(g, type)))
                                    : NULL;
}

static struct node *test(struct generator *g, const struct type *type)
{
    struct node *node = applied(g, between(g, OP_EQUAL, OP_AT_LEAST), with_lanes(type, 1));

    return chance(g, 30) ? NODE(g, NEITHER, INT, node) : node;
}

static MAKER(decision)
{
    /* Compares of the widest integers have the most ways to be narrowed. */
    struct node *holds = test(g, is_integer(type) && chance(g, 30) ? number_type(type->kind, 64, 1) : type);
    const struct type *result = ANY_OF(g, &g->scalars);

    if (chance(g, 40))
        holds = NODE(g, ONE_OF(g, BOTH, EITHER), INT, holds, test(g, ANY_OF(g, &g->scalars)));
    return chance(g, 30) ? holds : NODE(g, CHOOSE, result, holds, operand(g, result), operand(g, result));
}

static MAKER(conversion)
{
    return converted(g, type, operand(g, with_lanes(ANY_OF(g, &g->scalars), type->lanes)));
}

static MAKER(combination)
{
    return expression(g, type, ONE_OF(g, 1, 2));
}

struct node *probe(struct generator *g)
{
    static const struct choice forms[] = {{10, operation}, {12, decision}, {8, by_constant}, {3, conversion},
                                          {6, near_limit}, {8, near_tie},  {4, combination}};
    const type_list *types = chance(g, 90) ? &g->scalars : &g->numbers;

    g->wants_samples = true;
    struct node *value = choose(g, forms, ARRAY_SIZE(forms), ANY_OF(g, types), 1);
    g->wants_samples = false;
    return observe(g, value);
}
