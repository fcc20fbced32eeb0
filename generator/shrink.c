/* Greedy shrinking. A step may well leave the results undefined; the evaluator then turns it down. */
#include "generator/generator.h"

struct shrinker {
    struct program *program;
    bool (*still_fails)(const struct program *, void *);
    void *data;
    struct generator *nodes;
    bool has_shrunk;
};

static bool accepts(struct shrinker *s)
{
    struct arena memory = {.out_of_memory = s->program->arena->out_of_memory};
    bool fails = !evaluate_program(s->program, &memory) && s->still_fails(s->program, s->data);

    arena_free(&memory);
    s->has_shrunk |= fails;
    return fails;
}

static bool try_instead(struct shrinker *s, struct node **slot, struct node *smaller)
{
    struct node *old = *slot;

    *slot = smaller;
    if (accepts(s))
        return true;
    *slot = old;
    return false;
}

static bool try_without(struct shrinker *s, struct node **slot, unsigned first, unsigned count)
{
    struct node *shorter = empty_block(s->nodes);

    for (unsigned i = 0; i < (*slot)->kids.count; i++)
        if (i < first || i >= first + count)
            append(s->nodes, shorter, KID(*slot, i));
    return try_instead(s, slot, shorter);
}

static void shrink_statements(struct shrinker *s, struct node **slot)
{
    for (unsigned count = (*slot)->form == BLOCK ? (*slot)->kids.count : 0; count; count /= 2) {
        for (unsigned end = (*slot)->kids.count; end >= count; end -= count)
            try_without(s, slot, end - count, count);
    }
    for (unsigned i = (*slot)->kids.count; (*slot)->form >= BLOCK && i-- > 0;) {
        struct node *kid = KID(*slot, i);

        if (kid->form == BLOCK && (*slot)->form >= IF && (*slot)->form <= DO_WHILE &&
            try_instead(s, slot, kid)) {
            shrink_statements(s, slot);
            return;
        }
        shrink_statements(s, &KID(*slot, i));
    }
}

static bool try_part(struct shrinker *s, struct node **slot, const struct node *whole, int depth)
{
    vec_foreach (kid, &whole->kids)
        if (((*kid)->type == (*slot)->type && try_instead(s, slot, *kid)) ||
            (depth && try_part(s, slot, *kid, depth - 1)))
            return true;
    return false;
}

static bool takes_place(const struct node *node, unsigned kid)
{
    return kid == 0 &&
           (node->form <= SPAN || node->form == ADDRESS || node->form == ATOMIC || node->form == ASSIGN);
}

static void shrink_values(struct shrinker *s, struct node *node)
{
    for (unsigned i = 0; i < node->kids.count; i++) {
        struct node **slot = &KID(node, i);
        const struct type *type = (*slot)->type;

        if (type && !is_aggregate(type) && (*slot)->form != LITERAL &&
            (!takes_place(node, i) || (node->form == ELEMENT))) {
            if (is_number(type) && (try_instead(s, slot, literal(s->nodes, type, 1)) ||
                                    try_instead(s, slot, literal(s->nodes, type, 0))))
                continue;
            while ((*slot)->form != ATOMIC && try_part(s, slot, *slot, 1))
                ;
        }
        shrink_values(s, *slot);
    }
}

static void shrink_range(struct shrinker *s)
{
    struct range *range = &s->program->range;

    for (unsigned axis = 0; axis < range->dimensions; axis++) {
        size_t old = range->global[axis];

        range->global[axis] = range->local[axis];
        if (old > range->local[axis] && !accepts(s))
            range->global[axis] = old;
    }
}

void shrink_program(struct program *program, bool (*still_fails)(const struct program *, void *), void *data)
{
    struct shrinker s = {program, still_fails, data, &(struct generator){.arena = program->arena}, true};

    while (s.has_shrunk) {
        s.has_shrunk = false;
        for (unsigned i = program->functions.count; i-- > 0;)
            shrink_statements(&s, &program->functions.items[i]->body);
        shrink_range(&s);
        vec_foreach (function, &program->functions)
            shrink_values(&s, (*function)->body);
    }
    evaluate_program(program, program->arena);
}
