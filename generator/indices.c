/* Index arithmetic as kernels have it: sums of scaled ids, counters and arguments, which rarely overflow. */
#include "generator/generator.h"

const struct type *index_type(struct generator *g)
{
    return chance(g, 55) ? INT : chance(g, 50) ? UINT : chance(g, 80) ? SIZE_T : LONG;
}

static struct node *random_query(struct generator *g, bool is_uniform)
{
    const struct range *range = &g->program->range;
    unsigned axis = below(g, chance(g, 95) ? range->dimensions : 3);
    enum query query;

    if (g->likes_rows && !is_uniform && (g->wants_uniform || chance(g, 75)))
        axis = between(g, 1, range->dimensions - 1);

    if (range->driver_chooses)
        query = is_uniform ? ONE_OF(g, GLOBAL_SIZE, GLOBAL_OFFSET)
                           : ONE_OF(g, GLOBAL_ID, GLOBAL_ID, REBUILT_GLOBAL_ID);
    else if (is_uniform)
        query =
            ONE_OF(g, GLOBAL_SIZE, GLOBAL_OFFSET, LOCAL_SIZE, LOCAL_SIZE, GROUP_ID, GROUP_ID, GROUP_COUNT);
    else
        query = ONE_OF(g, GLOBAL_ID, GLOBAL_ID, GLOBAL_ID, REBUILT_GLOBAL_ID, LOCAL_ID, LOCAL_ID);
    return work_item(g, query, axis);
}

/* From 0 to 15. */
struct node *small_uniform(struct generator *g, const struct type *type)
{
    struct variable *argument = pick_variable(g, ROLE(ARGUMENT), NULL);

    return cast(g, type, argument ? use(g, argument) : with_number(g, OP_AND, random_query(g, true), 15));
}

static struct node *index_sum(struct generator *g, const struct type *type, int depth);

static struct node *uniform_term(struct generator *g, const struct type *type)
{
    return chance(g, 75) ? small_uniform(g, type) : cast(g, type, random_query(g, true));
}

static MAKER(id_term)
{
    return g->wants_uniform && !g->likes_rows ? uniform_term(g, type) : cast(g, type, random_query(g, false));
}

static MAKER(counter_term)
{
    return g->wants_uniform ? NULL : cast(g, type, use(g, pick_variable(g, ROLE(FIXED), NULL)));
}

static MAKER(argument_term)
{
    return uniform_term(g, type);
}

static MAKER(data_term)
{
    return depth
               ? with_number(g, OP_AND, expression(g, type, below(g, 2)), ONE_OF(g, 1, 3, 7, 15, 63, 255, 6))
               : NULL;
}

static MAKER(scaled_term)
{
    if (!depth)
        return NULL;

    struct node *term = index_sum(g, type, depth - 1);
    if (chance(g, 20))
        return with_number(g, OP_SHL, term, between(g, 1, 3));
    if (chance(g, 50))
        return with_number(g, OP_MUL, term, ONE_OF(g, 2, 3, 4, 4, 5, 8, 12, 16));
    return operation_on(g, type->bits == 32 && chance(g, 15) ? OP_MUL24 : OP_MUL,
                        KIDS(term, uniform_term(g, type)));
}

static MAKER(divided_term)
{
    if (!depth)
        return NULL;

    enum operation operation = ONE_OF(g, OP_DIV, OP_DIV, OP_REM, OP_REM, OP_MIN, OP_MAX);
    return operation_on(
        g, operation,
        KIDS(index_sum(g, type, depth - 1), chance(g, 60) ? with_number(g, OP_ADD, uniform_term(g, type), 1)
                                                          : literal(g, type, between(g, 2, 17))));
}

static MAKER(converted_term)
{
    if (!depth)
        return NULL;

    const struct type *narrow = number_type(chance(g, 50) ? SIGNED : UNSIGNED, 32, 1);
    if (chance(g, 30))
        narrow = number_type(narrow->kind, ONE_OF(g, 8, 16), 1);
    return cast(g, type, index_sum(g, narrow, depth - 1));
}

static struct node *index_sum(struct generator *g, const struct type *type, int depth)
{
    static const struct choice terms[] = {{5, id_term},       {12, counter_term}, {3, argument_term},
                                          {2, data_term},     {8, scaled_term},   {2, divided_term},
                                          {2, converted_term}};
    struct node *sum = choose(g, terms, ARRAY_SIZE(terms), type, depth);

    for (unsigned more = depth ? ONE_OF(g, 0, 0, 1, 1, 2) : 0; more; more--) {
        struct node *term = choose(g, terms, ARRAY_SIZE(terms), type, depth - 1);

        if (chance(g, 10))
            sum = OPERATION(g, SUB, with_number(g, OP_ADD, sum, between(g, 16, 200)), term);
        else
            sum = OPERATION(g, ADD, sum, term);
    }
    return chance(g, 25) ? with_number(g, OP_ADD, sum, between(g, 1, 5)) : sum;
}

struct node *index_expression(struct generator *g)
{
    const struct type *type = index_type(g);

    return index_sum(g, type, ONE_OF(g, 0, 1, 1, 1, 2));
}

/* The work-item's number in its group, or in the launch. */
struct node *linear_index(struct generator *g, const struct type *type, enum space space)
{
    const struct range *range = &g->program->range;
    struct node *index = NULL;

    for (unsigned axis = range->dimensions; axis-- > 0;) {
        struct node *id = work_item(g, space == LOCAL ? LOCAL_ID : GLOBAL_ID, axis);
        struct node *size = work_item(g, space == LOCAL ? LOCAL_SIZE : GLOBAL_SIZE, axis);

        if (space != LOCAL && range->offset[axis])
            id = OPERATION(g, SUB, id, work_item(g, GLOBAL_OFFSET, axis));
        id = cast(g, type, id);
        index = index ? OPERATION(g, ADD, OPERATION(g, MUL, index, cast(g, type, size)), id) : id;
    }
    return index;
}
