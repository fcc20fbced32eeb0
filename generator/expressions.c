/* Values of numeric types. */
#include "generator/generator.h"

struct node *random_literal(struct generator *g, const struct type *type, bool is_small)
{
    struct value *value = arena_new(g->arena, struct value);
    bool is_same = chance(g, 50);

    for (unsigned i = 0; i < type->lanes; i++)
        value->lanes[i] = i && is_same ? value->lanes[0] : random_lane(g, type, is_small);
    return LEAF(g, LITERAL, .type = type, .literal = value);
}

static const struct type *other_type(struct generator *g, unsigned lanes)
{
    return with_lanes(ANY_OF(g, &g->scalars), lanes);
}

struct node *converted(struct generator *g, const struct type *type, struct node *node)
{
    if (!node)
        return NULL;
    if (node->type->lanes > 1 && node->type->lanes != type->lanes) {
        struct node model = {SWIZZLE, with_lanes(node->type, type->lanes), .number = 0};

        for (unsigned i = 0, first = below(g, MAX_LANES), step = ONE_OF(g, 0, 1, 1, 2); i < type->lanes; i++)
            model.number |= (uint64_t)((step ? first + i * step : below(g, MAX_LANES)) % node->type->lanes)
                            << 4 * i;
        node = make_node(g, model, KIDS(node));
    }
    if (type->kind == REAL && is_integer(node->type) && g->is_tame)
        node = with_number(g, OP_AND, node, 7);
    if (node->type == type || node->type->lanes != type->lanes || !is_integer(type))
        return cast(g, type, node);
    node = cast(g, type, node);
    node->saturates = chance(g, 12);
    if (KID(node, 0)->type->kind == REAL && chance(g, 30))
        node->rounding = below(g, ROUNDING_COUNT);
    return node;
}

static MAKER(any_place)
{
    return converted(g, type, place_to_read(g, NULL));
}

static MAKER(fitting_place)
{
    return place_to_read(g, type);
}

static MAKER(index_value)
{
    return chance(g, 50) ? converted(g, type, index_expression(g)) : NULL;
}

static MAKER(repeated_value)
{
    struct node *node = g->wants_uniform ? NULL : g->recent[below(g, RECENT)];

    return node && node->type == type ? node : NULL;
}

static MAKER(leaf)
{
    static const struct choice leaves[] = {
        {3, any_place}, {14, fitting_place}, {2, index_value}, {8, repeated_value}};

    if (g->wants_samples)
        return sample(g, type);
    /* A function may have nothing in scope that will do. */
    return chance(g, 4) || (g->wants_uniform && g->function->result)
               ? random_literal(g, type, false)
               : choose(g, leaves, ARRAY_SIZE(leaves), type, 0);
}

bool applies(const struct generator *g, enum operation operation, const struct type *type)
{
    if (type->kind == REAL && (operation == OP_DIV || operation == OP_SQRT))
        return !g->is_tame &&
               (type->bits == 64 || (type->bits == 32 && g->program->features & ROUNDED_QUOTIENTS));
    return takes_type(operation, type);
}

static enum operation random_operation(struct generator *g, const struct type *type)
{
    enum operation found = OP_ADD;
    unsigned total = 1;

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        unsigned weight =
            applies(g, operation, type) ? to_taste(g, operations[operation].weight, operation) : 0;

        total += weight;
        if (weight && below(g, total) < weight)
            found = operation;
    }
    return found;
}

static MAKER(uniform_value)
{
    bool wanted = g->wants_uniform;

    g->wants_uniform = true;
    struct node *node = expression(g, type, depth - 1);
    g->wants_uniform = wanted;
    return node;
}

/* Its range is known, and its upper half says whether it was signed. */
static MAKER(widened)
{
    if (!is_integer(type) || type->bits == 8)
        return NULL;

    const struct type *narrow = number_type(ONE_OF(g, SIGNED, UNSIGNED), type->bits / 2, type->lanes);
    return cast(g, type, expression(g, narrow, depth - 1));
}

static struct node *later_operand(struct generator *g, enum operation operation, const struct type *type,
                                  int depth)
{
    bool divides = operation == OP_DIV || operation == OP_REM;

    if ((operation == OP_SHL || operation == OP_SHR || operation == OP_ROTATE) && chance(g, 70))
        return literal(g, type,
                       chance(g, 50)
                           ? below(g, type->bits)
                           : ONE_OF(g, 1, 2, 8, 16, 24, 31, type->bits / 2, type->bits / 2, 63) % type->bits);
    if (chance(g, divides ? 45 : 30))
        return random_literal(g, type, chance(g, 25));
    return chance(g, divides ? 50 : 15) ? uniform_value(g, type, depth) : expression(g, type, depth - 1);
}

static MAKER(operation)
{
    enum operation chosen = random_operation(g, type);
    unsigned count = operations[chosen].operands;
    struct node *kids[3] = {expression(g, type, depth - 1)};

    for (unsigned i = 1; i < count; i++)
        kids[i] = later_operand(g, chosen, type, depth);
    if (count > 1 && chance(g, 15))
        SWAP(kids[0], kids[1]);
    return operation_on(g, chosen, kids, count);
}

/* An optimiser's rules are mostly about an operation with a constant, applied to another such. */
static MAKER(constant_chain)
{
    struct node *node = expression(g, type, depth - 2);

    for (unsigned count = between(g, 2, 3); count; count--) {
        enum operation chosen = type->kind == REAL ? ONE_OF(g, OP_ADD, OP_MUL, OP_FMIN, OP_FMAX)
                                                   : ONE_OF(g, OP_ADD, OP_MUL, OP_AND, OP_AND, OP_OR, OP_XOR,
                                                            OP_MIN, OP_MAX, OP_SHL, OP_SHR, OP_SHR);

        if (type->kind == REAL && chance(g, 50))
            node = with_number(g, chosen, node, chosen != OP_FMAX);
        else
            node = operation_on(g, chosen, KIDS(node, random_literal(g, type, chance(g, 25))));
    }
    return node;
}

/* Sets `*size` to about the largest that it can be. */
static struct node *limited(struct generator *g, const struct type *type, int depth, uint64_t *size)
{
    if (depth <= 0) {
        *size = chance(g, 50) ? between(g, 1, 12)
                              : random_bits(g) & low_mask(MIN(type->bits, ONE_OF(g, 7, 8, 15, 16, 31, 32)));
        if (chance(g, 70))
            return with_number(g, OP_AND, leaf(g, type, 0), (int64_t)*size);
        return cast(
            g, type,
            with_number(g, ONE_OF(g, OP_MIN, OP_REM), leaf(g, with_kind(type, UNSIGNED), 0), (int64_t)*size));
    }

    enum operation chosen = ONE_OF(g, OP_ADD, OP_ADD, OP_MUL, OP_OR, OP_XOR, OP_MAX, OP_SUB);
    uint64_t other;
    struct node *node = operation_on(
        g, chosen, KIDS(limited(g, type, depth - 1, size), limited(g, type, (int)below(g, depth), &other)));
    *size = chosen == OP_ADD   ? *size + other
            : chosen == OP_MUL ? *size * other
            : chance(g, 50)    ? *size | other
                               : MAX(*size, other);
    return node;
}

/* A test, a mask or a narrowing that an analysis of ranges could almost drop. */
MAKER(near_limit)
{
    if (!is_integer(type))
        return NULL;

    const struct type *inner = chance(g, 50) ? type : with_lanes(index_type(g), type->lanes);
    uint64_t size;
    struct node *node = limited(g, inner, ONE_OF(g, 0, 1, 1, 2), &size);
    unsigned top = log2_floor(size | 1);

    if (chance(g, 50))
        node = with_number(g, ONE_OF(g, OP_LESS, OP_GREATER, OP_EQUAL), node,
                           (int64_t)(size - (size >> 2) * chance(g, 25) + below(g, 3) - 1));
    else if (chance(g, 50))
        node = with_number(g, OP_AND, node, (int64_t)low_mask(top));
    else if (chance(g, 50))
        node = with_number(g, OP_SHR, node, top);
    else
        node = cast(g,
                    number_type(ONE_OF(g, SIGNED, UNSIGNED),
                                top < 12   ? 8
                                : top < 24 ? 16
                                           : 32,
                                type->lanes),
                    node);
    return cast(g, type, node);
}

static unsigned precision_of(const struct type *type)
{
    if (type->kind != REAL)
        return type->bits - (type->kind == SIGNED);
    return type->bits == 16 ? 11 : type->bits == 32 ? 24 : 53;
}

/* A conversion of what lies halfway between two reals, or above that by its last bit. */
MAKER(near_tie)
{
    const struct type *from = other_type(g, type->lanes);
    unsigned kept = precision_of(type), bits = precision_of(from);

    if (type->kind != REAL || g->is_tame || bits <= kept + 1)
        return NULL;

    uint64_t top = UINT64_C(1) << (bits - 1), half = top >> kept;
    struct node *node = leaf(g, number_type(UNSIGNED, 64, type->lanes), 0);
    node = with_number(g, OP_AND, node, (int64_t)((top - 2 * half) | 1));
    node = cast(g, from, with_number(g, OP_OR, node, (int64_t)(top | half)));
    if (from->kind == REAL) {
        struct value *scale = arena_new(g->arena, struct value);

        for (unsigned i = 0; i < type->lanes; i++)
            scale->lanes[i].real = 1.0 / (double)top;
        node = OPERATION(g, MUL, node, LEAF(g, LITERAL, .type = from, .literal = scale));
    }
    return cast(g, type, node);
}

static MAKER(conversion)
{
    const struct type *from = chance(g, 70) ? other_type(g, type->lanes) : ANY_OF(g, &g->numbers);

    return converted(g, type, expression(g, from, depth - 1));
}

static MAKER(reinterpretation)
{
    const struct type *from = ANY_OF(g, &g->scalars);
    unsigned lanes = type->size / from->size;

    if (type->lanes == 3 || !lanes || lanes > MAX_LANES || with_lanes(from, lanes) == type ||
        (g->is_tame && (from->kind == REAL || type->kind == REAL)))
        return NULL;
    return NODE(g, REINTERPRET, type, expression(g, with_lanes(from, lanes), depth - 1));
}

static MAKER(vector)
{
    if (type->lanes == 1)
        return NULL;

    struct node *node = LEAF(g, GATHER, .type = type);
    unsigned part = type->lanes == 3 || (type->lanes == 4 && chance(g, 50)) ? 1 : type->lanes / 2;
    for (unsigned i = 0; i < type->lanes; i += part)
        append(g, node, expression(g, with_lanes(type, part), depth - 2));
    return node;
}

static struct node *comparison(struct generator *g, const struct type *type, int depth)
{
    enum operation chosen = between(g, OP_EQUAL, OP_AT_LEAST);

    if (is_integer(type) && type->bits > 8 && chance(g, 20))
        return operation_on(g, chosen, KIDS(widened(g, type, depth), widened(g, type, depth)));

    struct node *x = expression(g, type, depth - 1);
    /* Equality is too rare otherwise. */
    if (is_integer(type) && chance(g, chosen <= OP_UNEQUAL ? 80 : 20)) {
        unsigned mask = ONE_OF(g, 1, 3, 3, 7);

        return with_number(g, chosen, with_number(g, OP_AND, x, mask), below(g, mask + 1));
    }
    return operation_on(g, chosen, KIDS(x, later_operand(g, chosen, type, depth)));
}

static MAKER(comparison_value)
{
    return converted(g, type,
                     type->lanes == 1 ? condition(g, depth - 1)
                                      : comparison(g, other_type(g, type->lanes), depth));
}

static MAKER(selection)
{
    bool by_lane = type->lanes > 1 && chance(g, 70);
    struct node *test = by_lane || chance(g, 40) ? comparison(g, by_lane ? type : with_lanes(type, 1), depth)
                                                 : condition(g, depth - 1);
    struct node *kids[] = {test, later_operand(g, OP_ADD, type, depth),
                           later_operand(g, OP_ADD, type, depth)};

    /* Such may become a minimum, a maximum or a clamp. */
    for (unsigned i = 0, swap = below(g, 2); i < 2; i++)
        if (test->form == COMPARE && KID(test, 0)->type == type && chance(g, 60))
            kids[1 + i] = KID(test, i ^ swap);
    return make_node(g, (struct node){CHOOSE, type, .number = below(g, 2)}, kids, 3);
}

/* The index does leave the array where the condition fails. */
static MAKER(guarded_load)
{
    struct variable *input = g->wants_uniform ? NULL : pick_variable(g, ROLE(INPUT), NULL);

    if (!input || input->type->kind != ARRAY || !is_number(input->type->element))
        return NULL;

    struct node *index = with_number(g, OP_SUB, cast(g, INT, index_expression(g)), between(g, 1, 9));
    struct node *inside = NODE(g, BOTH, INT, with_number(g, OP_AT_LEAST, index, 0),
                               OPERATION(g, LESS, index, with_number(g, OP_MUL, small_uniform(g, INT), 8)));
    struct node *element = element_of(g, use(g, input), bounded(g, index, input->type->length));
    return NODE(g, CHOOSE, type, inside, converted(g, type, element), literal(g, type, 0));
}

struct node *expression(struct generator *g, const struct type *type, int depth)
{
    static const struct choice forms[] = {
        {30, operation},    {10, leaf},    {8, conversion},       {6, constant_chain},   {7, selection},
        {2, uniform_value}, {6, vector},   {2, reinterpretation}, {2, comparison_value}, {2, guarded_load},
        {3, near_limit},    {5, near_tie}, {3, widened}};

    if (depth <= 0)
        return leaf(g, type, 0);

    struct node *node = choose(g, forms, ARRAY_SIZE(forms), type, depth);
    if (depth == 1)
        g->recent[below(g, RECENT)] = node;
    return node;
}

static MAKER(data_test)
{
    return comparison(g, other_type(g, 1), depth);
}

/* Short enough to be evaluated without a branch. */
static MAKER(plain_test)
{
    const struct type *compared = other_type(g, 1);
    enum operation chosen = between(g, OP_EQUAL, OP_AT_LEAST);

    return operation_on(g, chosen,
                        KIDS(use(g, g->wants_uniform ? NULL : pick_variable(g, ROLE(PLAIN), compared)),
                             use(g, pick_variable(g, ROLE(PLAIN) | ROLE(UNIFORM), compared))));
}

static MAKER(index_test)
{
    enum operation chosen = between(g, OP_UNEQUAL, OP_AT_LEAST);
    struct node *index = index_expression(g);

    if (chance(g, 20))
        return operation_on(g, chosen, KIDS(cast(g, LONG, index), widened(g, LONG, 0)));
    return operation_on(
        g, chosen,
        KIDS(index, chance(g, 60) ? small_uniform(g, index->type) : literal(g, index->type, below(g, 40))));
}

static MAKER(uniform_test)
{
    enum operation chosen = between(g, OP_UNEQUAL, OP_AT_LEAST);
    struct node *x = small_uniform(g, INT);

    return with_number(g, chosen, x, below(g, 16));
}

static MAKER(flag_test)
{
    /* The cast makes an int of the bool. */
    return g->wants_uniform ? NULL : NODE(g, CONVERT, INT, use(g, pick_variable(g, ROLE(FLAG), NULL)));
}

static MAKER(logical_test)
{
    enum form form = ONE_OF(g, BOTH, BOTH, EITHER, EITHER, NEITHER);

    if (depth <= 0)
        return NULL;
    if (form == NEITHER)
        return NODE(g, form, INT, condition(g, depth - 1));
    return NODE(g, form, INT, condition(g, depth - 1), condition(g, depth - 1));
}

static MAKER(vector_test)
{
    const struct type *compared = ANY_OF(g, &g->numbers);
    enum form form = ONE_OF(g, ANY, ALL);

    return compared->lanes > 1 && compared->lanes <= 4 ? NODE(g, form, INT, comparison(g, compared, depth))
                                                       : NULL;
}

struct node *condition(struct generator *g, int depth)
{
    static const struct choice tests[] = {{10, data_test}, {5, index_test},   {4, uniform_test},
                                          {5, flag_test},  {9, logical_test}, {8, plain_test},
                                          {2, vector_test}};

    return choose(g, tests, ARRAY_SIZE(tests), INT, depth);
}

struct node *value_of(struct generator *g, const struct type *type)
{
    if (type->kind == POINTER)
        return pointer_value(g, type);
    if (is_aggregate(type))
        return place_to_read(g, type);

    struct node *value = expression(g, type, ONE_OF(g, 1, 1, 2, 2, 3) - (type->lanes > 4));
    if (type->kind != REAL || !g->is_tame)
        return value;
    return with_number(g, OP_FMIN, with_number(g, OP_FMAX, OPERATION(g, FLOOR, value), -3), 4);
}
