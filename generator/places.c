/* Variables, their parts, and pointers to them. */
#include "generator/generator.h"

enum {
    WRITABLE = ROLE(PLAIN) | ROLE(OWNED),
    AGREED = ROLE(UNIFORM) | ROLE(ARGUMENT) | ROLE(INPUT),
    READABLE = WRITABLE | AGREED | ROLE(FIXED) | ROLE(TILE),
};

struct wish {
    const struct type *type; /* NULL for any number. */
    bool writes;
};

/* Whether a part of a `type`, or of what it points to, fulfils the wish. */
static bool holds(const struct type *type, struct wish wish)
{
    if (type == wish.type || (!wish.type && is_number(type)))
        return true;
    if (is_number(type))
        return with_lanes(type, 1) == wish.type;
    vec_foreach (member, &type->members)
        if (holds(member->type, wish))
            return true;
    return type->element && !(wish.writes && type->is_const) && holds(type->element, wish);
}

/* Later variables are likelier: they belong to the loop or the exchange at hand. So are pointers. */
static struct variable *pick(struct generator *g, unsigned roles, struct wish wish, bool is_whole)
{
    struct variable *found = NULL;
    unsigned total = 0;

    for (unsigned i = 0; i < g->scope.count; i++) {
        struct variable *variable = g->scope.items[i];
        unsigned weight = i + 2 >= g->scope.count || variable->type->kind == POINTER ? 4 : 1;

        if (!(roles & ROLE(variable->role)) ||
            !(is_whole ? !wish.type || variable->type == wish.type : holds(variable->type, wish)))
            continue;
        total += weight;
        if (below(g, total) < weight)
            found = variable;
    }
    return found;
}

struct variable *pick_variable(struct generator *g, unsigned roles, const struct type *type)
{
    return pick(g, roles, (struct wish){.type = type}, true);
}

struct node *own_element(struct generator *g, struct variable *array, struct node *index)
{
    struct node *owner = use(g, array->space == LOCAL ? g->local_index : g->global_index);

    index = cast(g, owner->type, index);
    if (array->is_interleaved)
        index = with_number(g, OP_MUL, index, array->type->length / array->share);
    else if (array->share > 1)
        owner = with_number(g, OP_MUL, owner, array->share);
    return element_of(g, use(g, array), array->share > 1 ? OPERATION(g, ADD, owner, index) : owner);
}

static struct node *index_below(struct generator *g, unsigned limit)
{
    struct variable *counter = limit <= 64 && !g->wants_uniform ? pick_variable(g, ROLE(FIXED), NULL) : NULL;

    if (limit == 1 || chance(g, limit <= 64 ? 35 : 5))
        return literal(g, INT, below(g, limit));
    return bounded(g, counter && chance(g, 50) ? use(g, counter) : index_expression(g), limit);
}

/* Leaves room for `count` elements from there on. */
static struct node *window_of(struct generator *g, struct node *base, unsigned count)
{
    struct variable *variable = base->form == VARIABLE ? base->variable : NULL;

    if (!variable || variable->role != OWNED)
        return count <= base->type->length
                   ? element_of(g, base, index_below(g, base->type->length - count + 1))
                   : NULL;
    if (count > (variable->is_interleaved ? 1 : variable->share))
        return NULL;
    return own_element(g, variable, index_below(g, variable->share - count + 1));
}

static struct node *neighbour(struct generator *g, struct node *element)
{
    struct node *index = KID(element, 1);

    return element_of(
        g, KID(element, 0),
        bounded(g, with_number(g, OP_ADD, KID(index, 0), ONE_OF(g, 1, 1, 1, 1, 2, 3, 4)), index->number));
}

static struct node *descend(struct generator *g, struct node *place, struct wish wish)
{
    const struct type *type = place->type;

    if (type == wish.type || (!wish.type && is_number(type) && (type->lanes == 1 || chance(g, 75))))
        return place;
    if (is_number(type))
        return make_node(g, (struct node){LANE, with_lanes(type, 1), .number = below(g, type->lanes)},
                         KIDS(place));
    if (type->element) {
        place = window_of(g, place, 1);
        if (!wish.writes && !g->wants_uniform && KID(place, 1)->form == BOUND)
            g->last_element = place;
        return descend(g, place, wish);
    }

    unsigned i;
    do
        i = below(g, type->members.count);
    while (!holds(type->members.items[i].type, wish));
    return descend(
        g, make_node(g, (struct node){MEMBER, type->members.items[i].type, .number = i}, KIDS(place)), wish);
}

static struct node *span(struct generator *g, unsigned roles, struct wish wish)
{
    const struct type *scalar = with_lanes(wish.type, 1);
    struct variable *array = pick(g, roles, (struct wish){scalar, wish.writes}, false);

    if (!array || array->type->element != scalar)
        return NULL;
    return NODE(g, SPAN, wish.type, window_of(g, use(g, array), wish.type->lanes));
}

static struct node *find_place(struct generator *g, unsigned roles, struct wish wish)
{
    struct node *place = wish.type && is_number(wish.type) && wish.type->lanes > 1 && chance(g, 25)
                             ? span(g, roles, wish)
                             : NULL;

    if (place)
        return place;
    place = use(g, pick(g, roles, wish, false));
    return place ? descend(g, place, wish) : NULL;
}

struct node *place_to_read(struct generator *g, const struct type *type)
{
    struct wish wish = {type, false};

    if (g->last_element && !g->wants_uniform && holds(g->last_element->type, wish) && chance(g, 25)) {
        g->last_element = neighbour(g, g->last_element);
        return descend(g, g->last_element, wish);
    }
    return find_place(g, g->wants_uniform ? AGREED : READABLE, wish);
}

struct node *place_to_write(struct generator *g, const struct type *type)
{
    return find_place(g, WRITABLE, (struct wish){type, true});
}

static bool may_point_into(const struct type *pointer, enum space space, bool is_const)
{
    return (pointer->space == space || (pointer->space == GENERIC && space != CONSTANT)) &&
           (pointer->is_const || !is_const);
}

static struct node *pointer_from(struct generator *g, const struct type *type, struct variable *variable)
{
    const struct type *from = variable->type;
    struct node *place = use(g, variable);

    if (!(ROLE(variable->role) & (WRITABLE | ROLE(INPUT))) || variable->is_volatile || variable->is_image)
        return NULL;
    if (from->kind == ARRAY && from->element->kind == POINTER) {
        place = window_of(g, place, 1);
        from = from->element;
    }
    if (from->kind == POINTER)
        return from->element == type->element && from->length >= type->length &&
                       may_point_into(type, from->space, from->is_const)
                   ? NODE(g, ADDRESS, type, window_of(g, place, type->length))
                   : NULL;
    if (!may_point_into(type, variable->space, variable->role == INPUT))
        return NULL;
    if (from == type->element && type->length == 1)
        return NODE(g, ADDRESS, type, place);
    return from->element == type->element ? NODE(g, ADDRESS, type, window_of(g, place, type->length)) : NULL;
}

static struct node *single_pointer(struct generator *g, const struct type *type)
{
    unsigned count = g->scope.count, first = below(g, count);
    struct node *pointer = NULL;

    for (unsigned i = 0; i < 2 * count && !pointer; i++)
        pointer = pointer_from(g, type, g->scope.items[i < count ? below(g, count) : (first + i) % count]);
    return pointer;
}

struct node *pointer_value(struct generator *g, const struct type *type)
{
    if (chance(g, 40))
        return NODE(g, CHOOSE, type, condition(g, 1), single_pointer(g, type), single_pointer(g, type));
    return single_pointer(g, type);
}
