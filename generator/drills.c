/* Kernels of nothing but single operations. A drill is random probes of all types. A table is one operation
 * of one type, with every mix of the operands that an instruction may be able to read directly. */
#include "generator/generator.h"
#include "support/map.h"

enum { ITEMS = 48, PROBES = 100 };

typedef VEC(struct node *) node_list;

static struct generator *begin_kernel(struct arena *arena, uint64_t taste, unsigned features)
{
    struct program *program = arena_new(arena, struct program);
    struct generator *g = arena_new(arena, struct generator);

    *g = (struct generator){arena, program, .taste = taste};
    program->arena = arena;
    program->features = features & (HALVES | DOUBLES | ROUNDED_QUOTIENTS | FLOAT_DENORMALS);
    program->range = (struct range){1, .global = {ITEMS, 1, 1}, .local = {ITEMS, 1, 1}};
    g->likes_nans = chance(g, 50);
    for (unsigned i = 0; scalar_at(i, features); i++)
        vec_push(arena, &g->scalars, scalar_at(i, features));
    vec_push(arena, &g->numbers, with_lanes(ANY_OF(g, &g->scalars), ONE_OF(g, 2, 3, 4)));
    begin_function(g, 0);
    g->global_index = declare_index(g, "id", GLOBAL);
    declare(g, "n", INT, PRIVATE, ARGUMENT)->is_parameter = true;
    return g;
}

/* Nothing in such a kernel can leave its results undefined, but a denormal that may be flushed. */
static struct program *end_kernel(struct generator *g)
{
    vec_push(g->arena, &g->program->functions, g->function);
    evaluate_program(g->program, g->arena);
    return g->program;
}

struct program *generate_drill(struct arena *arena, uint64_t seed, unsigned features)
{
    for (uint64_t tries = 0;; tries++) {
        struct generator *g = begin_kernel(arena, hash_mix(hash_mix(0, seed), tries), features);

        for (unsigned i = 0; i < PROBES; i++)
            append(g, g->function->body, probe(g));
        if (!(end_kernel(g)->remarks & MEETS_DENORMAL))
            return g->program;
    }
}

/* Of the type, and of each narrower one. */
static node_list widened_samples(struct generator *g, const struct type *type, unsigned shift)
{
    node_list operands = {0};

    vec_foreach (from, &g->scalars)
        if (*from == type || ((*from)->bits < type->bits && is_integer(*from) == is_integer(type)))
            vec_push(g->arena, &operands, cast(g, type, sample_at(g, *from, shift)));
    return operands;
}

static node_list special_operands(struct generator *g, const struct type *type)
{
    struct node *x = sample_at(g, type, 2),
                *size = operation_on(g, is_integer(type) ? OP_ABS : OP_FABS, KIDS(x));
    node_list operands = {0};

    vec_push(g->arena, &operands, size);
    vec_push(g->arena, &operands, OPERATION(g, NEGATE, size));
    vec_push(g->arena, &operands, OPERATION(g, NEGATE, x));
    vec_push(g->arena, &operands, uniform_sample(g, type));
    vec_push(g->arena, &operands, literal(g, type, 5));
    vec_push(g->arena, &operands, random_literal(g, type, false));
    if (is_integer(type))
        vec_push(g->arena, &operands, OPERATION(g, NOT, x));
    return operands;
}

static void add_result(struct generator *g, struct node *value)
{
    append(g, g->function->body, observe(g, value));
}

static struct node *apply(struct generator *g, enum operation operation, struct node *x, struct node *y)
{
    struct node *kids[] = {x, y, sample(g, x->type)};

    return operation_on(g, operation, kids, operations[operation].operands);
}

/* Of operands that no other entry has, so that the result has no other use. They are sums, since an integer
 * of 64 bits that comes straight from memory is kept as two dwords. */
static struct node *fresh_result(struct generator *g, enum operation operation, const struct type *type)
{
    struct node *x = OPERATION(g, ADD, sample(g, type), random_literal(g, type, false));
    struct node *y = OPERATION(g, ADD, sample(g, type), sample(g, type));

    return apply(g, operation, x, y);
}

/* An instruction can compare its result with zero, keeping it or not. */
static void add_tests(struct generator *g, enum operation operation, const struct type *type)
{
    for (enum operation test = OP_EQUAL; test <= OP_AT_LEAST; test++) {
        struct node *kept = fresh_result(g, operation, type), *dropped = fresh_result(g, operation, type);

        add_result(g, NODE(g, CHOOSE, type, with_number(g, test, kept, 0), sample(g, type), kept));
        append(g, g->function->body, when(g, with_number(g, test, dropped, 0), observe(g, sample(g, type))));
    }
}

static void add_result_uses(struct generator *g, enum operation operation, const struct type *type)
{
    add_tests(g, operation, type);
    g->wants_uniform = true;
    add_tests(g, operation, type);
    g->wants_uniform = false;

    /* An instruction can clamp a real. */
    if (!is_integer(type)) {
        struct node *result = apply(g, operation, sample_at(g, type, 1), sample_at(g, type, 2));

        add_result(g, with_number(g, OP_FMIN, with_number(g, OP_FMAX, result, 0), 1));
    }
}

static void add_selection(struct generator *g, struct node *x, struct node *y)
{
    struct node *test = OPERATION(g, LESS, sample(g, INT), uniform_sample(g, INT));

    add_result(g, NODE(g, CHOOSE, x->type, test, x, y));
}

static void add_pair(struct generator *g, enum operation operation, struct node *x, struct node *y)
{
    add_result(g, apply(g, operation, x, y));
    if (operation == OP_LESS)
        add_selection(g, x, y);
}

struct program *generate_table(struct arena *arena, enum operation operation, const struct type *type,
                               unsigned features)
{
    struct generator *g =
        begin_kernel(arena, hash_mix(hash_mix(operation, type->kind), type->bits), features);
    node_list firsts = widened_samples(g, type, 0), seconds = widened_samples(g, type, 1);
    node_list specials = special_operands(g, type);
    bool is_unary = operations[operation].operands == 1;

    vec_foreach (x, &firsts)
        for (unsigned i = 0; i < (is_unary ? 1 : seconds.count); i++)
            add_pair(g, operation, *x, seconds.items[i]);
    vec_foreach (special, &specials) {
        add_pair(g, operation, *special, sample_at(g, type, 0));
        for (unsigned i = 0; i < firsts.count && !is_unary; i++)
            add_pair(g, operation, firsts.items[i], *special);
    }
    if (operation < OP_EQUAL)
        add_result_uses(g, operation, type);
    return end_kernel(g);
}

static void add_conversions(struct generator *g, const struct type *to, struct node *x)
{
    unsigned roundings = is_integer(to) && !is_integer(x->type) ? ROUNDING_COUNT : 1;

    for (enum rounding rounding = 0; rounding < roundings; rounding++)
        for (int saturates = 0; saturates <= is_integer(to); saturates++)
            add_result(g,
                       make_node(g, (struct node){CONVERT, to, .saturates = saturates, .rounding = rounding},
                                 KIDS(x)));
}

struct program *generate_conversions(struct arena *arena, const struct type *to, unsigned features)
{
    struct generator *g = begin_kernel(arena, hash_mix(to->kind, to->bits), features);

    vec_foreach (from, &g->scalars) {
        node_list specials = special_operands(g, *from);

        add_conversions(g, to, sample(g, *from));
        vec_foreach (special, &specials)
            if ((*special)->form != LITERAL)
                add_conversions(g, to, *special);
    }
    return end_kernel(g);
}
