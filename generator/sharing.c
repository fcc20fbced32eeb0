/* Where work-items meet: barriers and atomics. No result depends on who comes first. */
#include "generator/generator.h"

const struct type *atomic_type(struct generator *g)
{
    enum kind kind = ONE_OF(g, SIGNED, UNSIGNED);

    return number_type(kind, g->program->features & LONG_ATOMICS && chance(g, 70) ? 64 : 32, 1);
}

enum operation commutative_atomic(struct generator *g)
{
    return ONE_OF(g, OP_ADD, OP_ADD, OP_ADD, OP_SUB, OP_AND, OP_OR, OP_XOR, OP_MIN, OP_MAX);
}

static struct node *shared_atomic(struct generator *g, struct variable *array, struct node *index,
                                  struct node *operand)
{
    struct node *element = element_of(g, use(g, array), bounded(g, index, array->type->length));

    return make_node(g, (struct node){ATOMIC, element->type, .number = true, .operation = array->tally},
                     KIDS(element, operand));
}

/* Each takes a ticket and marks it: whatever the order, all tickets must be marked once. */
static struct node *ticket(struct generator *g, struct variable *marks)
{
    struct variable *counter = new_variable(g, "tickets", array_type(g->arena, UINT, 1), GLOBAL, TALLY);

    counter->tally = OP_ADD;
    return shared_atomic(g, marks,
                         shared_atomic(g, counter, literal(g, INT, 0), literal(g, UINT, ONE_OF(g, 1, 1, 3))),
                         literal(g, marks->type->element, 1));
}

MAKER(tally)
{
    struct variable *array = pick_variable(g, ROLE(TALLY), NULL);

    if (!array)
        return NULL;
    if (array->tally == OP_ADD && array->space == GLOBAL && chance(g, 30))
        return ticket(g, array);

    struct node *index = chance(g, 40) ? small_uniform(g, INT) : index_expression(g);
    return shared_atomic(g, array, index,
                         chance(g, 30) ? literal(g, array->type->element, 1)
                                       : value_of(g, array->type->element));
}

MAKER(own_atomic)
{
    struct variable *array = pick_variable(g, ROLE(OWNED), NULL);
    const struct type *operand_type = array ? array->type->element : NULL;

    if (!operand_type || !is_integer(operand_type) || operand_type->lanes > 1 ||
        !(operand_type->bits == 32 || (operand_type->bits == 64 && g->program->features & LONG_ATOMICS)))
        return NULL;

    struct node *element = own_element(g, array, literal(g, INT, below(g, array->share)));
    enum operation operation =
        chance(g, 60) ? commutative_atomic(g) : ONE_OF(g, OP_EXCHANGE, OP_COMPARE_EXCHANGE);
    struct node *node =
        make_node(g, (struct node){ATOMIC, operand_type, .operation = operation}, KIDS(element));
    if (operation == OP_COMPARE_EXCHANGE)
        append(g, node,
               NODE(g, CHOOSE, operand_type, condition(g, 1), element, expression(g, operand_type, 0)));
    append(g, node, expression(g, operand_type, 1));
    return STATEMENT(g, ASSIGN, use(g, pick_variable(g, ROLE(PLAIN), operand_type)), node);
}

static struct node *barrier(struct generator *g, enum space space)
{
    return LEAF(g, BARRIER, .number = space);
}

static struct node *tree_reduction(struct generator *g, struct variable *tile)
{
    unsigned size = volume(g->program->range.local);
    struct node *me = cast(g, INT, use(g, g->local_index)),
                *gap = use(g, new_variable(g, "gap", INT, PRIVATE, FIXED));
    struct node *other = OPERATION(g, ADD, me, gap);
    struct node *step =
        when(g, NODE(g, BOTH, INT, OPERATION(g, LESS, me, gap), with_number(g, OP_LESS, other, size)),
             accumulate(g, element_of(g, use(g, tile), me), element_of(g, use(g, tile), other)));

    return STATEMENT(g, FOR, STATEMENT(g, ASSIGN, gap, literal(g, INT, (1 << log2_ceil(size)) / 2)),
                     with_number(g, OP_GREATER, gap, 0),
                     STATEMENT(g, ASSIGN, gap, with_number(g, OP_SHR, gap, 1)),
                     STATEMENT(g, BLOCK, step, barrier(g, LOCAL)));
}

/* Some statements with the tile in scope, and a barrier. They start with one that is sure to use it. */
static struct node *phase(struct generator *g, struct variable *tile, enum role role)
{
    unsigned scope = g->scope.count;
    struct node *node = empty_block(g), *sum = place_to_write(g, tile->type->element);

    tile->role = role;
    enter_scope(g, tile);
    if (role == TALLY) {
        append(g, node, tally(g, NULL, 0));
    } else {
        struct node *element =
            element_of(g, use(g, tile), bounded(g, index_expression(g), tile->type->length));

        append(g, node, sum ? accumulate(g, sum, element) : observe(g, element));
    }
    append(g, node, block(g, between(g, 1, 3)));
    append(g, node, barrier(g, LOCAL));
    leave_scope(g, scope);
    return node;
}

static struct node *local_exchange(struct generator *g)
{
    bool has_atomics = chance(g, 30);
    const struct type *element = has_atomics ? atomic_type(g) : ANY_OF(g, &g->numbers);
    unsigned share = element->size > 16 ? 1 : ONE_OF(g, 1, 1, 2, 3);
    struct variable *tile = new_variable(
        g, "tile", array_type(g->arena, element, share * volume(g->program->range.local)), LOCAL, TILE);
    struct node *node = empty_block(g);

    tile->share = share;
    tile->is_interleaved = chance(g, 50);
    tile->tally = commutative_atomic(g);
    for (unsigned i = 0; i < share; i++)
        append(g, node, STATEMENT(g, ASSIGN, own_element(g, tile, literal(g, INT, i)), value_of(g, element)));
    append(g, node, barrier(g, LOCAL));
    if (has_atomics)
        append(g, node, phase(g, tile, TALLY));
    if (g->setting.repeats == 1 && chance(g, 25))
        append(g, node, tree_reduction(g, tile));
    append(g, node, phase(g, tile, TILE));
    return node;
}

/* Reads what another work-item of the group owns. */
static struct node *owners_exchange(struct generator *g)
{
    const struct range *range = &g->program->range;
    struct variable *array = pick_variable(g, ROLE(OWNED), NULL);

    if (!array)
        return NULL;

    struct node *mine = own_element(g, array, literal(g, INT, below(g, array->share))), *index = KID(mine, 1);
    struct node *distance = OPERATION(g, SUB, bounded(g, cast(g, INT, index_expression(g)), range->local[0]),
                                      cast(g, INT, work_item(g, LOCAL_ID, 0)));
    distance = with_number(g, OP_MUL, distance, array->is_interleaved ? 1 : array->share);
    struct node *theirs =
        element_of(g, use(g, array), OPERATION(g, ADD, index, cast(g, index->type, distance)));
    return STATEMENT(g, BLOCK, barrier(g, array->space), observe(g, theirs), barrier(g, array->space));
}

MAKER(exchange)
{
    if (!g->setting.is_converged || g->setting.depth > 3)
        return NULL;
    g->budget -= 2;
    return chance(g, 75) ? local_exchange(g) : owners_exchange(g);
}

/* A loop or a branch that the whole group takes, so that it can hold barriers. */
MAKER(converged_flow)
{
    struct setting outside = g->setting;
    unsigned scope = g->scope.count;
    struct node *node, *body;

    if (!g->setting.is_converged || g->setting.depth > 2 || g->setting.repeats > 4)
        return NULL;
    if (chance(g, 60)) {
        g->setting.repeats *= 6;
        node = enter_loop(g, true);
        g->setting.repeats /= 6;
        body = KID(node, 3);
    } else {
        struct node *test = with_number(g, OP_LESS, small_uniform(g, INT), 10);

        body = empty_block(g);
        node = STATEMENT(g, IF, test, body, block(g, below(g, 2)));
    }
    append(g, body, block(g, below(g, 3)));
    append(g, body, exchange(g, NULL, 0));
    g->setting = outside;
    leave_scope(g, scope);
    return node;
}
