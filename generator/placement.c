/* How each buffer reaches the kernel. No placement changes a result. */
#include "generator/generator.h"

enum { PAGE = 4096 };

/* An array that ends with its page has nothing mapped behind it. */
static unsigned margin_before(struct generator *g, const struct variable *array)
{
    unsigned step = array->holder == SUB_BUFFER ? SUB_BUFFER_ALIGNMENT : array->type->alignment;

    if (chance(g, 25))
        return (PAGE - array->type->size % PAGE) / step * step;
    return step * ONE_OF(g, 0, 0, 1, 1, 2, 3, below(g, 64));
}

static void place_buffer(struct generator *g, struct variable *array, bool is_shared)
{
    if (array->same_as)
        array->holder = array->same_as->holder;
    else
        array->holder = is_shared ? SHARED_MEMORY : chance(g, 20) ? SUB_BUFFER : OWN_BUFFER;
    if (array->holder != OWN_BUFFER && !array->same_as) {
        array->before = margin_before(g, array);
        array->after = chance(g, 50) ? 0 : between(g, 1, 64);
    }
    if (array->holder == SHARED_MEMORY && chance(g, 75))
        array->entry = chance(g, 25) ? array->type->length - 1 : below(g, array->type->length);
}

/* Atomics have addresses of their own, and are rare, so their buffers are likelier. */
static const struct variable *one_buffer(struct generator *g)
{
    const struct variable *found = NULL;
    unsigned total = 0;

    vec_foreach (variable, &g->function->variables) {
        unsigned weight = !is_buffer(*variable) ? 0 : (*variable)->role == TALLY ? 20 : 1;

        total += weight;
        if (below(g, total) < weight)
            found = *variable;
    }
    return found;
}

/* A driver may choose its code by all the arguments, so sometimes only one is in shared memory. */
void place_buffers(struct generator *g)
{
    bool has_shared = g->program->features & INNER_POINTERS;
    const struct variable *only = chance(g, 50) ? one_buffer(g) : NULL;

    vec_foreach (variable, &g->function->variables)
        if (is_buffer(*variable))
            place_buffer(g, *variable, has_shared && (only ? *variable == only : chance(g, 60)));
}
