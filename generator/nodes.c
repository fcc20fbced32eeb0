/* Building the tree. */
#include "generator/generator.h"

struct node *make_node(struct generator *g, struct node model, struct node *const *kids, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!kids[i])
            return NULL;
        vec_push(g->arena, &model.kids, kids[i]);
    }
    return arena_copy(g->arena, &model, sizeof(model));
}

struct node *operation_on(struct generator *g, enum operation operation, struct node *const *kids,
                          unsigned count)
{
    struct node *node = make_node(g, (struct node){OPERATE, .operation = operation}, kids, count);

    if (!node)
        return NULL;
    node->type = kids[0]->type;
    if (operation >= OP_EQUAL && operation <= OP_AT_LEAST) {
        node->form = COMPARE;
        node->type = node->type->lanes == 1 ? INT : with_kind(node->type, SIGNED);
    }
    return node;
}

struct node *use(struct generator *g, struct variable *variable)
{
    return variable ? LEAF(g, VARIABLE, .type = variable->type, .variable = variable) : NULL;
}

struct node *literal(struct generator *g, const struct type *type, int64_t number)
{
    struct value *value = arena_new(g->arena, struct value);

    for (unsigned i = 0; i < type->lanes; i++)
        value->lanes[i] = type->kind == REAL ? round_real(type, number) : wrap_integer(type, number);
    return LEAF(g, LITERAL, .type = type, .literal = value);
}

struct node *cast(struct generator *g, const struct type *type, struct node *node)
{
    if (!node || node->type == type)
        return node;
    if (node->type->lanes < type->lanes)
        return NODE(g, GATHER, type, cast(g, with_lanes(type, 1), node));
    return NODE(g, CONVERT, type, node);
}

struct node *with_number(struct generator *g, enum operation operation, struct node *node, int64_t number)
{
    return node ? operation_on(g, operation, KIDS(node, literal(g, node->type, number))) : NULL;
}

struct node *bounded(struct generator *g, struct node *integer, unsigned limit)
{
    if (integer->form == LITERAL)
        return literal(g, integer->type, (int64_t)(integer->literal->lanes[0].bits % limit));
    if (integer->type->bits < 32)
        integer = cast(g, INT, integer);
    return make_node(g, (struct node){BOUND, integer->type, .number = limit}, KIDS(integer));
}

struct node *element_of(struct generator *g, struct node *base, struct node *index)
{
    return NODE(g, ELEMENT, base->type->element, base, index);
}

struct node *work_item(struct generator *g, enum query query, unsigned axis)
{
    return LEAF(g, WORK_ITEM, .type = SIZE_T, .query = query, .number = axis);
}

struct node *empty_block(struct generator *g)
{
    return LEAF(g, BLOCK);
}

struct node *when(struct generator *g, struct node *condition, struct node *statement)
{
    return STATEMENT(g, IF, condition, STATEMENT(g, BLOCK, statement), empty_block(g));
}

void append(struct generator *g, struct node *block, struct node *statement)
{
    if (statement)
        vec_push(g->arena, &block->kids, statement);
}

struct variable *new_variable(struct generator *g, const char *prefix, const struct type *type,
                              enum space space, enum role role)
{
    struct variable *variable = arena_new(g->arena, struct variable);
    unsigned index = g->program->variables.count;

    *variable =
        (struct variable){arena_printf(g->arena, "%s%u", prefix, index), type, space, role, .index = index};
    if (role == FIXED || role == FLAG || role == RESULT)
        variable->initial = arena_alloc(g->arena, type->size);
    else if (space != LOCAL)
        variable->initial = random_data(g, type, role == ARGUMENT || chance(g, 25));
    variable->is_parameter = space != PRIVATE && role != RESULT && g->function &&
                             (space != LOCAL || chance(g, g->local_arguments));
    vec_push(g->arena, &g->program->variables, variable);
    vec_push(g->arena, g->function ? &g->function->variables : &g->program->tables, variable);
    return variable;
}

void enter_scope(struct generator *g, struct variable *variable)
{
    vec_push(g->arena, &g->scope, variable);
}

/* Leaves the first `count` variables. What was made from the others must not be repeated. */
void leave_scope(struct generator *g, unsigned count)
{
    g->scope.count = count;
    memset(g->recent, 0, sizeof(g->recent));
    g->last_element = NULL;
}
