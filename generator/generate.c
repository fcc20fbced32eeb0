/* A whole program: its launch, types, variables and functions. */
#include "generator/generator.h"
#include "support/map.h"

enum { MAX_ITEMS = 320, MAX_GROUP = 128, MAX_LOCAL_BYTES = 30 << 10, MAX_BUFFERS = 40, SEEDS_PER_DRILL = 12 };

static void choose_axis(struct generator *g, unsigned axis, unsigned most)
{
    struct range *range = &g->program->range;
    bool is_uneven = g->program->features & VERSION_2 && !g->has_barriers && chance(g, 30);

    range->local[axis] = chance(g, 35) ? 1U << log2_floor(between(g, 1, most)) : between(g, 1, most);
    if (g->likes_rows && !axis && chance(g, 85))
        range->local[axis] = ONE_OF(g, 8, 16, 16, 32, 32, 32, 64);
    range->global[axis] = range->local[axis] * ONE_OF(g, 1, 1, 2, 2, 3);
    range->global[axis] += is_uneven ? below(g, range->local[axis]) : 0;
    range->offset[axis] = chance(g, 75) ? 0 : below(g, 20);
    if (chance(g, 2))
        range->offset[axis] = ONE_OF(g, 1 << 16, 1U << 31, UINT32_MAX - range->global[axis]) - below(g, 10);
}

static void choose_range(struct generator *g)
{
    struct range *range = &g->program->range;

    do {
        *range = (struct range){g->likes_rows ? ONE_OF(g, 2, 2, 3) : ONE_OF(g, 1, 1, 1, 1, 2, 3),
                                .global = {1, 1, 1}, .local = {1, 1, 1}};
        for (unsigned axis = 0; axis < range->dimensions; axis++)
            choose_axis(g, axis, axis ? 5 : range->dimensions > 1 ? 18 : g->has_barriers ? MAX_GROUP : 50);
    } while (volume(range->global) > (chance(g, g->likes_rows ? 50 : 85) ? MAX_ITEMS / 3 : MAX_ITEMS) ||
             volume(range->global) < 12 || volume(range->local) > MAX_GROUP);
    range->driver_chooses = !g->has_barriers && chance(g, 35);
    range->is_required = !range->driver_chooses && chance(g, 15);
}

static const struct type *random_scalar(struct generator *g)
{
    unsigned features = g->program->features, bits = ONE_OF(g, 8, 16, 32, 32, 64);

    if (chance(g, 75))
        return number_type(ONE_OF(g, SIGNED, UNSIGNED), bits, 1);
    return number_type(
        REAL, (bits == 16 && features & HALVES) || (bits == 64 && features & DOUBLES) ? bits : 32, 1);
}

/* Members of a union have one size and no padding, so that any can be read. */
static const struct type *random_record(struct generator *g)
{
    struct type *record = arena_new(g->arena, struct type);
    unsigned size = ONE_OF(g, 4, 8, 8, 16, 32);

    record->kind = chance(g, 35) ? UNION : STRUCT;
    record->name = arena_printf(g->arena, "%s record%u", record->kind == UNION ? "union" : "struct",
                                g->aggregates.count);
    for (unsigned count = between(g, 2, 4); count; count--) {
        const struct type *member = ANY_OF(g, &g->numbers);

        if (record->kind == UNION) {
            member = number_type(member->kind == SIGNED ? SIGNED : UNSIGNED,
                                 ONE_OF(g, 8, 16, 32, size > 4 ? 64 : 32), 1);
            unsigned length = size / member->size;
            member = length <= 4 && chance(g, 50) ? with_lanes(member, length)
                                                  : array_type(g->arena, member, length);
        } else if (g->aggregates.count && chance(g, 20)) {
            member = ANY_OF(g, &g->aggregates);
        } else if (member->size <= 8 && chance(g, 25)) {
            member = array_type(g->arena, member, between(g, 2, 5));
        }
        add_member(g->arena, record, member);
    }
    vec_push(g->arena, &g->program->records, record);
    return record;
}

static const struct type *random_pointer(struct generator *g)
{
    const struct type *element =
        g->aggregates.count && chance(g, 25) ? ANY_OF(g, &g->aggregates) : ANY_OF(g, &g->numbers);
    enum space space = ONE_OF(g, PRIVATE, PRIVATE, GLOBAL, GLOBAL, g->has_barriers ? LOCAL : CONSTANT);

    if (g->program->features & VERSION_2 && chance(g, 70))
        space = GENERIC;

    bool is_const = space == CONSTANT || chance(g, 30);
    return pointer_type(g->arena, element, element->size > 8 ? 1 : ONE_OF(g, 1, 2, 4), space, is_const);
}

static void choose_types(struct generator *g)
{
    for (unsigned count = between(g, 1, 5); count; count--)
        vec_push(g->arena, &g->scalars, random_scalar(g));
    if (!g->is_tame && g->likes_nans)
        vec_push(g->arena, &g->scalars, number_type(REAL, 32, 1));
    if (g->program->features & HALVES)
        vec_push(g->arena, &g->scalars, number_type(REAL, 16, 1));
    if (g->program->features & DOUBLES)
        vec_push(g->arena, &g->scalars, number_type(REAL, 64, 1));
    vec_foreach (scalar, &g->scalars)
        vec_push(g->arena, &g->numbers, *scalar);
    for (unsigned count = ONE_OF(g, 0, 0, 1, 1, 2); count; count--) {
        const struct type *scalar = ANY_OF(g, &g->scalars);

        vec_push(g->arena, &g->numbers,
                 with_lanes(scalar, ONE_OF(g, 2, 2, 2, 3, 3, 4, 4, 4, 4, 8, scalar->bits < 64 ? 16 : 2)));
    }
    for (unsigned count = ONE_OF(g, 0, 0, 1, 2); count; count--)
        vec_push(g->arena, &g->aggregates, random_record(g));
    for (unsigned count = ONE_OF(g, 0, g->program->features & VERSION_2 ? 1 : 0, 1, 2); count; count--)
        vec_push(g->arena, &g->pointers, random_pointer(g));
}

static const struct type *storable_type(struct generator *g)
{
    return g->aggregates.count && chance(g, 20) ? ANY_OF(g, &g->aggregates) : ANY_OF(g, &g->numbers);
}

struct variable *declare(struct generator *g, const char *prefix, const struct type *type, enum space space,
                         enum role role)
{
    struct variable *variable = new_variable(g, prefix, type, space, role);

    enter_scope(g, variable);
    return variable;
}

static void declare_input(struct generator *g, const struct type *element, enum space space)
{
    unsigned length = element->size <= 8 && space == GLOBAL ? 1024 : element->size <= 32 ? 300 : 40;

    if (chance(g, 40))
        length = chance(g, 50) ? between(g, 5, 40) : length - between(g, 1, 7);
    declare(g, "in", array_type(g->arena, element, length), space, INPUT)->is_restrict = chance(g, 30);
}

static void declare_owned(struct generator *g, const struct type *element, enum space space,
                          bool may_interleave)
{
    const struct range *range = &g->program->range;
    unsigned share = element->size > 16  ? 1
                     : element->size > 8 ? 2
                                         : ONE_OF(g, 4, 4, 5, 8, space == GLOBAL ? 20 : 4);
    const struct type *type =
        array_type(g->arena, element, share * volume(space == LOCAL ? range->local : range->global));
    struct variable *array = new_variable(g, "own", type, space, OWNED);

    array->share = share;
    array->is_interleaved = may_interleave && chance(g, 40);
    if (space == LOCAL) {
        struct variable *counter = new_variable(g, "i", INT, PRIVATE, FIXED);
        struct node *loop = counting_loop(g, counter, share);
        struct node *value = use(g, new_variable(g, "first", element, PRIVATE, PLAIN));

        append(g, KID(loop, 3), STATEMENT(g, ASSIGN, own_element(g, array, use(g, counter)), value));
        append(g, g->function->body, loop);
    }
    enter_scope(g, array);
    if (space == GLOBAL && chance(g, 25)) {
        struct variable *second = declare(g, "same", type, space, OWNED);

        second->same_as = array;
        second->share = share;
        second->is_interleaved = array->is_interleaved;
    } else {
        array->is_restrict = space == GLOBAL && !g->has_barriers && chance(g, 30);
    }
}

static void declare_array(struct generator *g, const struct type *element)
{
    unsigned length = element->size > 16 ? between(g, 2, 4) : ONE_OF(g, 4, 4, 5, 8, 9, 16, 40);
    const struct type *type = array_type(g->arena, element, length);

    declare(g, "a", length <= 5 && element->size <= 8 && chance(g, 15) ? array_type(g->arena, type, 3) : type,
            PRIVATE, PLAIN);
}

static void declare_targets(struct generator *g, const struct type *pointer)
{
    bool is_generic = pointer->space == GENERIC;

    if (pointer->space == PRIVATE || is_generic)
        declare_array(g, pointer->element);
    if ((pointer->space == LOCAL || is_generic) && g->has_barriers)
        declare_owned(g, pointer->element, LOCAL, false);
    if (pointer->space == GLOBAL || is_generic)
        declare_owned(g, pointer->element, GLOBAL, false);
    for (int i = 0; i < 2 && pointer->space == CONSTANT; i++)
        declare_input(g, pointer->element, CONSTANT);
    if (pointer->space == GLOBAL && pointer->is_const)
        declare_input(g, pointer->element, GLOBAL);
    else if (pointer->space == GLOBAL)
        declare_owned(g, pointer->element, GLOBAL, false);
}

static void declare_pointer(struct generator *g, const struct type *pointer)
{
    unsigned count = ONE_OF(g, 1, 1, 1, 2);
    struct variable *variable =
        new_variable(g, "p", count > 1 ? array_type(g->arena, pointer, count) : pointer, PRIVATE, PLAIN);

    for (unsigned i = 0; i < count; i++) {
        struct node *place =
            count > 1 ? element_of(g, use(g, variable), literal(g, INT, i)) : use(g, variable);
        struct node *node = STATEMENT(g, ASSIGN, place, pointer_value(g, pointer));

        if (!node)
            return;
        append(g, g->function->body, node);
    }
    enter_scope(g, variable);
}

static void declare_privates(struct generator *g, unsigned dwords)
{
    for (unsigned i = 0, made = 0; made < dwords; i++) {
        const struct type *type = i < g->numbers.count ? g->numbers.items[i] : ANY_OF(g, &g->numbers);
        struct variable *variable =
            new_variable(g, "v", type, PRIVATE,
                         i >= g->numbers.count && chance(g, g->likes_rows ? 70 : 20) ? UNIFORM : PLAIN);

        g->wants_uniform = variable->role == UNIFORM;
        variable->is_volatile = type->lanes == 1 && chance(g, 1);
        if (chance(g, 85))
            append(g, g->function->body, STATEMENT(g, ASSIGN, use(g, variable), expression(g, type, 0)));
        g->wants_uniform = false;
        enter_scope(g, variable);
        made += type->lanes;
    }
    vec_foreach (type, &g->aggregates)
        declare(g, "r", *type, PRIVATE, PLAIN);
    for (unsigned count = ONE_OF(g, 0, 0, 1, 2); count; count--)
        declare(g, "flag", INT, PRIVATE, FLAG);
    if (chance(g, 30))
        declare_array(g, storable_type(g));
    vec_foreach (type, &g->pointers)
        if (!g->function->result || chance(g, 30))
            declare_pointer(g, *type);
}

void begin_function(struct generator *g, int budget)
{
    g->function = arena_new(g->arena, struct function);
    g->function->name = arena_printf(g->arena, "function%u", g->program->functions.count);
    g->function->body = empty_block(g);
    g->budget = budget;
    g->setting = (struct setting){.repeats = 1};
    leave_scope(g, g->program->tables.count);
}

/* Its result depends on all its numbers. */
static void generate_function(struct generator *g)
{
    begin_function(g, (int)between(g, 1, 6));
    g->setting.repeats = 4;
    for (unsigned count = between(g, 1, 4), i = 0; i < count; i++)
        declare(g, "x",
                i && g->pointers.count && chance(g, 50) ? ANY_OF(g, &g->pointers)
                : i                                     ? storable_type(g)
                                                        : ANY_OF(g, &g->numbers),
                PRIVATE, PLAIN)
            ->is_parameter = true;

    struct variable *result = g->function->result = declare(g, "y", storable_type(g), PRIVATE, PLAIN);
    declare_privates(g, between(g, 1, 3));
    append(g, g->function->body, block(g, g->budget));
    for (unsigned i = 0; i < 2 && is_number(result->type); i++)
        append(g, g->function->body, accumulate(g, use(g, result), expression(g, result->type, 1)));
    vec_push(g->arena, &g->program->functions, g->function);
}

struct variable *declare_index(struct generator *g, const char *name, enum space space)
{
    struct variable *variable = declare(g, name, index_type(g), PRIVATE, FIXED);

    append(g, g->function->body,
           STATEMENT(g, ASSIGN, use(g, variable), linear_index(g, variable->type, space)));
    return variable;
}

static void declare_parameters(struct generator *g)
{
    for (unsigned count = between(g, 2, 4); count; count--)
        declare(g, "n", chance(g, 85) ? INT : index_type(g), PRIVATE, ARGUMENT)->is_parameter = true;
    for (unsigned count = between(g, 1, 3); count; count--) {
        const struct type *type = storable_type(g);

        declare(g, "u", type->size <= 128 ? type : INT, PRIVATE, is_number(type) ? UNIFORM : INPUT)
            ->is_parameter = true;
    }
    declare_input(g, ANY_OF(g, &g->scalars), GLOBAL);
    for (unsigned count = between(g, 1, 2); count; count--) {
        const struct type *element = storable_type(g);

        declare_input(g, element, chance(g, 15) ? CONSTANT : GLOBAL);
    }
    for (unsigned count = ONE_OF(g, 0, 1, 1, 2); count; count--) {
        const struct type *element = chance(g, 20) ? atomic_type(g) : storable_type(g);

        declare_owned(g, element, g->has_barriers && chance(g, 30) ? LOCAL : GLOBAL, true);
    }
    for (unsigned count = g->likes_rows ? ONE_OF(g, 0, 0, 1, 2) : chance(g, 10); count; count--) {
        const struct type *texel = number_type(ONE_OF(g, SIGNED, UNSIGNED, REAL), 32, 4);
        struct variable *image =
            declare(g, "image", array_type(g->arena, texel, 20 * IMAGE_WIDTH), GLOBAL, INPUT);

        image->is_image = true;
        if (texel->kind == REAL)
            image->initial = random_data(g, image->type, true); /* A sampler need not keep denormals. */
    }
    if (chance(g, g->program->features & LONG_ATOMICS ? 80 : 35)) {
        const struct type *counter_type = atomic_type(g);
        struct variable *array =
            declare(g, "tally", array_type(g->arena, counter_type, ONE_OF(g, 1, 4, 16, 37)), GLOBAL, TALLY);

        array->tally = commutative_atomic(g);
    }
    vec_foreach (type, &g->pointers)
        declare_targets(g, *type);
}

/* A few elements stand for an array, since their indices differ between work-items. */
static void observe_variable(struct generator *g, struct variable *variable)
{
    bool is_array = variable->type->kind == ARRAY;

    if (variable->role == FIXED || variable->role == ARGUMENT || variable->role == INPUT ||
        variable->space == GLOBAL)
        return;
    for (unsigned count = is_array ? 2 : 1; count; count--) {
        struct node *place = use(g, variable);

        while (place->type->kind == ARRAY) {
            unsigned length = variable->role == OWNED ? variable->share : place->type->length;
            struct node *index =
                chance(g, 50) ? literal(g, INT, below(g, length))
                              : bounded(g, with_number(g, OP_ADD, use(g, g->global_index), count), length);

            place = variable->role == OWNED ? own_element(g, variable, index) : element_of(g, place, index);
        }
        if (place->type->kind != POINTER)
            append(g, g->function->body, observe(g, place));
    }
}

static void generate_kernel(struct generator *g)
{
    bool is_crowded = chance(g, 8);

    begin_function(g, (int)ONE_OF(g, 3, 5, 8, 12, 12, 16, 24));
    g->global_index = declare_index(g, "id", GLOBAL);
    if (g->has_barriers)
        g->local_index = declare_index(g, "local_id", LOCAL);
    declare_parameters(g);
    declare_privates(g, is_crowded ? between(g, 30, 130) : between(g, 3, 12));

    unsigned declared = g->scope.count;
    g->setting.is_converged = g->has_barriers;
    append(g, g->function->body, block(g, g->budget));
    for (unsigned i = 0; i < declared; i++)
        observe_variable(g, g->scope.items[i]);
    append(g, g->function->body, chance(g, 60) ? tally(g, NULL, 0) : NULL);
    for (unsigned count = ONE_OF(g, 0, 0, 0, 1, 2); count; count--)
        append(g, g->function->body, edge_sweep(g, NULL, 0));
    for (unsigned count = ONE_OF(g, 0, 0, 1, 3); count; count--)
        append(g, g->function->body, probe(g));
    place_buffers(g);
    vec_push(g->arena, &g->program->functions, g->function);
}

static bool fits_any_device(const struct program *program)
{
    size_t local_bytes = 0, buffers = 0, constant_buffers = 0;

    vec_foreach (each, &program->variables) {
        const struct variable *variable = *each;

        local_bytes += variable->space == LOCAL ? variable->type->size + variable->type->alignment : 0;
        buffers += variable->is_parameter && variable->space != PRIVATE;
        constant_buffers += variable->space == CONSTANT;
    }
    return local_bytes <= MAX_LOCAL_BYTES && buffers <= MAX_BUFFERS && constant_buffers <= 8;
}

static struct program *attempt(struct arena *arena, uint64_t taste, unsigned features)
{
    struct program *program = arena_new(arena, struct program);
    struct generator *g = &(struct generator){arena, program, .taste = taste};

    program->arena = arena;
    program->features = features & FLOAT_DENORMALS;
    for (unsigned feature = 1; feature <= INNER_POINTERS; feature *= 2)
        program->features |= chance(g, feature >= VERSION_2 ? 25 : 12) ? features & feature : 0;
    program->features |= chance(g, 8) ? features : 0;
    program->is_reloaded = chance(g, 30);
    g->is_tame = chance(g, 50);
    program->would_relax = g->is_tame && chance(g, 50);
    g->has_barriers = chance(g, 35);
    g->likes_nans = chance(g, 40);
    g->likes_rows = chance(g, 25);
    g->local_arguments = ONE_OF(g, 0, 50, 100);
    choose_range(g);
    choose_types(g);
    if (chance(g, 25)) {
        const struct type *element = ANY_OF(g, &g->scalars);

        declare(g, "table", array_type(arena, element, ONE_OF(g, 4, 9, 32)), CONSTANT, INPUT);
    }
    for (unsigned count = ONE_OF(g, 0, 0, 1, 1, 2, 3); count; count--)
        generate_function(g);
    generate_kernel(g);
    return program;
}

const struct type *scalar_at(unsigned index, unsigned features)
{
    enum { INTEGERS = 8 };

    if (index < INTEGERS)
        return number_type(index % 2 ? UNSIGNED : SIGNED, 8 << index / 2, 1);

    unsigned bits = (features & HALVES ? 16 : 32) << (index - INTEGERS);
    return bits <= (features & DOUBLES ? 64 : 32) ? number_type(REAL, bits, 1) : NULL;
}

unsigned features_of(const struct gen_device *chip)
{
    return VERSION_2 | ROUNDED_QUOTIENTS | (chip->has_halves ? HALVES : 0) |
           (chip->needs_relocations ? 0 : INNER_POINTERS) |
           (gen_device_offers(chip, "cl_khr_fp64") ? DOUBLES : 0) |
           (chip->has_int64_atomics ? LONG_ATOMICS : 0) | (chip->has_float_denormals ? FLOAT_DENORMALS : 0);
}

struct program *generate_program(struct arena *arena, uint64_t seed, unsigned features)
{
    if (hash_mix(hash_mix(1, seed), 0) % SEEDS_PER_DRILL == 0)
        return generate_drill(arena, seed, features);
    for (uint64_t tries = 1;; tries++) {
        struct program *program = attempt(arena, hash_mix(hash_mix(tries, 0), seed), features);

        if (fits_any_device(program) && !evaluate_program(program, arena))
            return program;
    }
}
