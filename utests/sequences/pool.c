/* A kernel need not be right for all arguments. A launch that would race or leave its bounds is not made: see
 * rehearse.c. */
#include "utests/sequences/pool.h"

#include "generator/generator.h"

struct maker {
    struct generator *g;
    struct pool_kernel *kernel;
    bool has_read_write_images;
    const struct formula *column;    /* The work-item's, or a loop's counter that stands for it. */
    const struct formula *condition; /* Of the access under way. */
    bool has_counter;
    unsigned pointwise_lanes;
};

static const struct formula *make(struct maker *m, struct formula formula)
{
    return arena_copy(m->g->arena, &formula, sizeof(formula));
}

#define OP(name, ...) make(m, (struct formula){FORMULA_##name, .operands = {__VA_ARGS__}})
#define NUMBER(value) make(m, (struct formula){FORMULA_NUMBER, .number = (value)})
#define TERM(name) term(m, TERM_##name)

static const struct formula *term(struct maker *m, enum term which)
{
    m->kernel->knows_groups |= which >= FIRST_TERM_OF_GROUPS;
    return make(m, (struct formula){FORMULA_TERM, .number = (int)which});
}

static const struct formula *both(struct maker *m, const struct formula *first, const struct formula *second)
{
    return first ? OP(BOTH, first, second) : second;
}

static const struct formula *any_leaf(struct maker *m)
{
    enum term which = below(m->g, chance(m->g, 75) ? TERM_GLOBAL_X : TERM_COUNT);

    if (chance(m->g, 30))
        return NUMBER((int)below(m->g, 12) - 3);
    if (which == TERM_COUNTER && !m->has_counter)
        return m->column;
    return term(m, which);
}

static const struct formula *any_formula(struct maker *m, const struct formula *core, unsigned depth)
{
    if (!depth)
        return core;

    struct formula formula = {.op = below(m->g, FORMULA_TERM)};
    unsigned count = formula.op >= FORMULA_CLAMP                              ? 3
                     : formula.op >= FORMULA_ABS && formula.op < FORMULA_LESS ? 1
                                                                              : 2;
    unsigned place_of_core = chance(m->g, 70) ? 0 : below(m->g, count);

    for (unsigned i = 0; i < count; i++)
        formula.operands[i] = i == place_of_core ? any_formula(m, core, depth - 1)
                                                 : any_formula(m, any_leaf(m), chance(m->g, 25));
    return make(m, formula);
}

static const struct formula *any_test(struct maker *m)
{
    struct formula test = {.op = between(m->g, FORMULA_LESS, FORMULA_UNEQUAL)};
    unsigned side = below(m->g, 2);

    test.operands[side] = any_formula(m, chance(m->g, 60) ? m->column : TERM(ROW), below(m->g, 3));
    test.operands[!side] = any_leaf(m);
    return make(m, test);
}

static const struct formula *is_below(struct maker *m, const struct formula *value,
                                      const struct formula *extent)
{
    switch (below(m->g, 4)) {
    case 0:
        return OP(UNSIGNED_LESS, value, extent);
    case 1:
        return OP(LONG_LESS, value, extent);
    case 2:
        return OP(BOTH, OP(AT_MOST, NUMBER(0), value), OP(LESS, value, extent));
    default:
        return OP(EQUAL, OP(EITHER, OP(LESS, value, NUMBER(0)), OP(AT_MOST, extent, value)), NUMBER(0));
    }
}

static const struct formula *guarded(struct maker *m, const struct formula *value,
                                     const struct formula *extent)
{
    m->condition = both(m, m->condition, is_below(m, value, extent));
    return value;
}

/* One of the ways in which kernels keep a coordinate in bounds. */
static const struct formula *confined(struct maker *m, const struct formula *value,
                                      const struct formula *extent)
{
    const struct formula *last = OP(SUBTRACT, extent, NUMBER(1));

    switch (below(m->g, 11)) {
    case 0:
    case 1:
        return OP(CLAMP, value, NUMBER(0), last);
    case 2:
        return OP(MIN, OP(MAX, value, NUMBER(0)), last);
    case 3:
        return OP(UNSIGNED_MIN, value, last);
    case 4:
        return OP(UNSIGNED_REMAINDER, value, extent);
    case 5:
        return OP(MIN, OP(ABS, value), last);
    case 6:
        return OP(CHOOSE, OP(LESS, value, NUMBER(0)), OP(SUBTRACT, NUMBER(0), value), OP(MIN, value, last));
    case 7:
        return OP(CHOOSE, is_below(m, value, extent), value, chance(m->g, 50) ? last : NUMBER(0));
    default:
        return guarded(m, value, extent);
    }
}

static const struct formula *displacement(struct maker *m)
{
    if (m->has_counter && !m->kernel->strides_over_range && chance(m->g, 70))
        return TERM(COUNTER);
    return chance(m->g, 25) ? TERM(SMALL) : NUMBER((int)below(m->g, 5) - 2);
}

/* No two values of `own` give the same. */
static const struct formula *permuted(struct maker *m, const struct formula *own,
                                      const struct formula *extent)
{
    switch (below(m->g, 9)) {
    case 0:
    case 1:
        return OP(SUBTRACT, OP(SUBTRACT, extent, NUMBER(1)), own);
    case 2:
        return OP(REMAINDER, OP(ADD, own, TERM(SMALL)), extent);
    case 3:
        return guarded(m, OP(XOR, own, TERM(SMALL)), extent);
    case 4:
        return guarded(m, OP(ADD, OP(MULTIPLY, own, NUMBER(2)), NUMBER(below(m->g, 2))), extent);
    case 5:
        return guarded(m, OP(SUBTRACT, extent, OP(MULTIPLY, own, TERM(SMALL))), extent);
    case 6:
        return guarded(m, OP(UNSIGNED_ADD, OP(UNSIGNED_ADD, own, TERM(WILD)), NUMBER(INT32_MAX)), extent);
    default:
        return guarded(m, OP(ADD, own, displacement(m)), extent);
    }
}

/* Operands and results of either sign, which still end up in bounds. */
static const struct formula *around_middle(struct maker *m, const struct formula *own,
                                           const struct formula *extent)
{
    const struct formula *middle = OP(SHIFT_RIGHT, extent, NUMBER(1)), *offset = OP(SUBTRACT, own, middle);
    struct formula scaled = {
        ONE_OF(m->g, FORMULA_MULTIPLY, FORMULA_DIVIDE, FORMULA_REMAINDER, FORMULA_AND, FORMULA_SHIFT_RIGHT),
        .operands = {offset, chance(m->g, 50) ? TERM(SMALL) : NUMBER(between(m->g, 2, 5))}};
    const struct formula *result =
        chance(m->g, 40) ? make(m, scaled) : any_formula(m, offset, between(m->g, 1, 2));

    return chance(m->g, 50) ? OP(ADD, result, middle) : OP(SUBTRACT, middle, result);
}

static const struct formula *displaced(struct maker *m, const struct formula *own,
                                       const struct formula *extent, bool may_stray)
{
    switch (below(m->g, 15)) {
    case 0:
        return permuted(m, own, extent);
    case 1:
        return confined(m, OP(ADD, OP(DIVIDE, own, NUMBER(2)), displacement(m)), extent);
    case 2:
        return confined(m, OP(ADD, OP(MULTIPLY, own, NUMBER(2)), displacement(m)), extent);
    case 3:
        return confined(m, displacement(m), extent);
    case 4:
        return confined(m, OP(AS_UCHAR, OP(UNSIGNED_ADD, own, TERM(WILD))), extent);
    case 5:
    case 6:
    case 7:
        return confined(m, any_formula(m, own, between(m->g, 1, 3)), extent);
    case 8:
    case 9:
    case 10:
        return confined(m, around_middle(m, own, extent), extent);
    default:
        own = chance(m->g, 50) ? OP(ADD, own, displacement(m)) : OP(SUBTRACT, own, displacement(m));
        return may_stray ? own : confined(m, own, extent);
    }
}

static void choose_place(struct maker *m, struct access *access)
{
    const struct parameter *parameter = &m->kernel->parameters[access->parameter];
    const struct formula **axes[] = {&access->x, &access->y}, *extents[] = {TERM(WIDTH), TERM(HEIGHT)};
    bool may_stray = access->sampling != NO_SAMPLER || (parameter->has_base && chance(m->g, 50));
    bool is_unique = access->action == STORE && chance(m->g, 95);

    if (access->y && chance(m->g, 8)) {
        access->y = guarded(m, access->x, TERM(HEIGHT));
        access->x = guarded(m, TERM(ROW), TERM(WIDTH));
    }
    for (unsigned axis = 0; axis < 2 && *axes[axis]; axis++) {
        if (chance(m->g, is_unique ? 75 : 35))
            continue;
        *axes[axis] = is_unique ? permuted(m, *axes[axis], extents[axis])
                                : displaced(m, *axes[axis], extents[axis], may_stray);
    }
    if (chance(m->g, 15))
        m->condition = both(m, m->condition, any_test(m));
}

static void widen(struct maker *m, struct access *access, unsigned lanes)
{
    if (lanes == 1)
        return;
    access->lanes = lanes;
    access->x = OP(MULTIPLY, access->x, NUMBER(lanes));
    m->condition = both(m, m->condition, OP(AT_MOST, OP(ADD, access->x, NUMBER(lanes)), TERM(WIDTH)));
}

/* The kernel works on the index of the whole array. */
static void flatten(struct maker *m, struct access *access)
{
    const struct formula *index = OP(ADD, OP(MULTIPLY, access->y, TERM(PITCH)), access->x);
    const struct formula *size = OP(MULTIPLY, TERM(HEIGHT), TERM(PITCH));

    access->y = NULL;
    access->x = access->action == STORE || chance(m->g, 50) ? permuted(m, index, size)
                                                            : displaced(m, index, size, false);
}

static void vary_buffer_access(struct maker *m, struct access *access)
{
    const struct parameter *parameters = m->kernel->parameters, *own = &parameters[access->parameter];
    unsigned other = below(m->g, m->kernel->parameter_count);

    if (own->is_volatile)
        return;
    if (access->y && chance(m->g, 15))
        flatten(m, access);
    else if (access->action != ADD_ATOMICALLY && chance(m->g, 10))
        widen(m, access, ONE_OF(m->g, 2, 4));
    if (access->action != LOAD)
        return;
    if (chance(m->g, 8))
        access->scatter = ONE_OF(m->g, 1, 3, 15);
    if (chance(m->g, 15) && parameters[other].element == own->element && !parameters[other].is_constant &&
        !parameters[other].is_volatile && !own->is_constant)
        access->other_parameter = other;
}

static void add_access(struct maker *m, struct passage *passage, enum action action, unsigned parameter,
                       bool is_pointwise)
{
    struct pool_kernel *kernel = m->kernel;
    bool is_image = is_texel(kernel->parameters[parameter].element);
    struct access access = {action, parameter, parameter, m->column, .lanes = 1};

    m->condition = NULL;
    access.y = kernel->dimensions > 1 ? TERM(ROW) : NULL;
    access.index_type = chance(m->g, 60) ? INT_INDEX : below(m->g, INDEX_TYPES);
    if (is_image && !kernel->parameters[parameter].is_written)
        access.sampling = below(m->g, is_pointwise || chance(m->g, 70) ? AT_CENTRE : SAMPLINGS);
    if (access.sampling == INTERPOLATED && kernel->parameters[parameter].element != OF_REAL_TEXELS)
        access.sampling = AT_CENTRE;
    if (!is_pointwise)
        choose_place(m, &access);
    if (!is_pointwise && !is_image)
        vary_buffer_access(m, &access);
    else if (!is_image && !kernel->parameters[parameter].is_volatile && action != ADD_ATOMICALLY)
        widen(m, &access, m->pointwise_lanes);
    access.condition = m->condition;
    kernel->parameters[parameter].is_read |= action != STORE;
    kernel->parameters[access.other_parameter].is_read |= action != STORE;
    vec_push(m->g->arena, &passage->accesses, access);
}

static struct passage *add_passage(struct maker *m)
{
    m->has_counter = false;
    vec_push(m->g->arena, &m->kernel->passages, (struct passage){0});
    return &vec_last(&m->kernel->passages);
}

static void loop_over_window(struct maker *m, struct passage *passage)
{
    const struct formula *reach = chance(m->g, 70) ? TERM(SMALL) : any_leaf(m);
    const struct formula *low = chance(m->g, 50) ? NUMBER(0) : OP(SUBTRACT, NUMBER(0), reach);
    const struct formula *step = chance(m->g, 70) ? NUMBER(1) : chance(m->g, 50) ? NUMBER(2) : TERM(SMALL);
    struct formula test = {ONE_OF(m->g, FORMULA_LESS, FORMULA_LESS, FORMULA_AT_MOST, FORMULA_AT_MOST,
                                  FORMULA_UNEQUAL, FORMULA_UNSIGNED_LESS)};
    bool counts_down = chance(m->g, 30);

    test.operands[counts_down] = TERM(COUNTER);
    test.operands[!counts_down] = counts_down ? low : reach;
    passage->start = counts_down ? reach : low;
    passage->test = make(m, test);
    passage->next = counts_down ? OP(SUBTRACT, TERM(COUNTER), step) : OP(ADD, TERM(COUNTER), step);
    if (chance(m->g, 5))
        passage->next = OP(ADD, OP(MULTIPLY, TERM(COUNTER), NUMBER(2)), NUMBER(1));
    passage->tests_last = chance(m->g, 15);
    m->has_counter = true;
}

/* The ways in which a launch of any size covers a row. */
static void loop_over_range(struct maker *m, struct passage *passage)
{
    passage->start = TERM(COLUMN);
    passage->test = chance(m->g, 50) ? OP(LESS, TERM(COUNTER), TERM(WIDTH))
                                     : OP(UNSIGNED_LESS, TERM(COUNTER), TERM(WIDTH));
    passage->next = OP(ADD, TERM(COUNTER), TERM(GLOBAL_SIZE_X));
    if (chance(m->g, 30)) {
        passage->start = OP(MULTIPLY, TERM(COLUMN), TERM(SMALL));
        passage->test = OP(LESS, TERM(COUNTER), OP(MIN, OP(ADD, passage->start, TERM(SMALL)), TERM(WIDTH)));
        passage->next = OP(ADD, TERM(COUNTER), NUMBER(1));
    }
    m->has_counter = true;
    m->column = TERM(COUNTER);
}

/* Returns the passage that goes on. */
static struct passage *add_loads(struct maker *m, struct passage *passage, unsigned parameter)
{
    struct pool_kernel *kernel = m->kernel;
    bool is_pointwise =
        kernel->is_pointwise || (kernel->parameters[parameter].is_written && chance(m->g, 90));
    bool has_own_passage = !is_pointwise && !kernel->strides_over_range;

    if (has_own_passage)
        passage = add_passage(m);
    if (has_own_passage && chance(m->g, 35))
        loop_over_window(m, passage);
    for (unsigned count = is_pointwise ? 1 : ONE_OF(m->g, 1, 1, 2, 3); count--;)
        add_access(m, passage, LOAD, parameter, is_pointwise);
    if (!has_own_passage)
        return passage;
    passage->ends_in_exchange = chance(m->g, 10);
    kernel->has_barriers |= passage->ends_in_exchange;
    return add_passage(m);
}

static void add_body(struct maker *m)
{
    struct pool_kernel *kernel = m->kernel;
    struct passage *passage = add_passage(m);

    if (kernel->strides_over_range)
        loop_over_range(m, passage);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        bool may_be_both = !is_texel(parameter->element) || (m->has_read_write_images && chance(m->g, 30));

        if (!parameter->is_written || (may_be_both && chance(m->g, 20)))
            passage = add_loads(m, passage, i);
    }
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        bool is_atomic = parameter->element == OF_UINT && !parameter->is_read && chance(m->g, 10);

        if (parameter->is_written)
            add_access(m, passage, is_atomic ? ADD_ATOMICALLY : STORE, i, kernel->is_pointwise);
    }
}

static void choose_parameters(struct maker *m)
{
    struct generator *g = m->g;
    struct pool_kernel *kernel = m->kernel;
    unsigned image_percent = kernel->dimensions == 1 ? 0 : ONE_OF(g, 0, 0, 50, 100, 100);

    kernel->parameter_count = ONE_OF(g, 2, 2, 2, 3, 3, 4, MAX_PARAMETERS);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        struct parameter *parameter = &kernel->parameters[i];

        parameter->is_written = i == 0 || (i > 1 && chance(g, 25));
        if (chance(g, image_percent)) {
            parameter->element = chance(g, 80) ? OF_REAL_TEXELS : OF_UINT_TEXELS;
            continue;
        }
        parameter->element = chance(g, 15) ? ONE_OF(g, OF_UCHAR, OF_USHORT) : ONE_OF(g, OF_UINT, OF_FLOAT);
        parameter->has_base = chance(g, kernel->is_pointwise ? 15 : 40);
        parameter->is_constant = !parameter->is_written && chance(g, 5);
        parameter->is_volatile = !parameter->is_constant && chance(g, 2);
    }
}

static void choose_ids(struct maker *m)
{
    struct pool_kernel *kernel = m->kernel;
    bool is_rebuilt = chance(m->g, 15);

    kernel->x = TERM(GLOBAL_X);
    kernel->y = TERM(GLOBAL_Y);
    if (is_rebuilt) {
        kernel->x = OP(ADD, OP(MULTIPLY, TERM(GROUP_X), TERM(LOCAL_SIZE_X)), TERM(LOCAL_X));
        kernel->y = OP(ADD, OP(MULTIPLY, TERM(GROUP_Y), TERM(LOCAL_SIZE_Y)), TERM(LOCAL_Y));
    }
    if (kernel->dimensions == 3)
        kernel->y = OP(ADD, OP(MULTIPLY, TERM(GLOBAL_Z), TERM(GLOBAL_SIZE_Y)), kernel->y);
    m->column = TERM(COLUMN);

    if (!kernel->strides_over_range && chance(m->g, 85))
        kernel->condition = OP(LESS, TERM(COLUMN), TERM(WIDTH));
    if (kernel->dimensions > 1 && chance(m->g, 85))
        kernel->condition = both(m, kernel->condition, OP(LESS, TERM(ROW), TERM(HEIGHT)));
    if (chance(m->g, 8))
        kernel->condition = both(m, kernel->condition, any_test(m));
}

struct pool *generate_pool(struct arena *arena, uint64_t seed, const struct gen_device *chip)
{
    struct generator g = {.arena = arena, .taste = ~seed};
    struct pool *pool = arena_new(arena, struct pool);

    pool->chip = chip;
    for (unsigned i = 0; i < POOL_KERNELS; i++) {
        struct pool_kernel *kernel = &pool->kernels[i];
        struct maker m = {&g, kernel, gen_device_offers(chip, "__opencl_c_read_write_images")};

        kernel->number = i;
        kernel->dimensions = ONE_OF(&g, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3);
        kernel->is_pointwise = chance(&g, 35);
        kernel->strides_over_range = chance(&g, kernel->dimensions == 1 ? 40 : 5);
        kernel->prints = chance(&g, 3);
        kernel->uses_table = chance(&g, 15);
        kernel->asks_images = chance(&g, 20);
        choose_parameters(&m);
        choose_ids(&m);
        m.pointwise_lanes = kernel->is_pointwise && chance(&g, 20) ? ONE_OF(&g, 2, 4) : 1;
        if (chance(&g, 30))
            kernel->seasoning = term(&m, between(&g, TERM_GLOBAL_SIZE_X, TERM_COUNT - 1));
        add_body(&m);
        kernel->knows_groups |= kernel->has_barriers;
    }
    return pool;
}
