/* Draws kernels, ranges and arguments until a rehearsal accepts them. */
#include "utests/sequences/author.h"

enum { ATTEMPTS = 12 };

static int choose_wild(struct generator *g)
{
    static const int edges[] = {0, INT8_MAX + 1, UINT8_MAX + 1, INT16_MAX + 1, UINT16_MAX + 1, INT32_MIN};

    return (int)(edges[below(g, ARRAY_SIZE(edges))] + below(g, 24) - 16);
}

static void choose_terms(struct author *a, struct launch *launch, bool is_usual)
{
    struct generator *g = &a->g;
    int *terms = launch->terms;
    bool is_flat = launch->kernel->dimensions == 1;

    terms[TERM_WIDTH] = is_flat ? a->pitch * a->height : a->width;
    terms[TERM_HEIGHT] = is_flat ? 1 : a->height;
    terms[TERM_PITCH] = a->pitch;
    terms[TERM_SMALL] = between(g, 1, 4);
    terms[TERM_WILD] = choose_wild(g);
    for (unsigned i = 0; i < MAX_PARAMETERS; i++)
        launch->bases[i] = ONE_OF(g, 0, 0, 1, 2 * a->pitch + 4, 3 * a->pitch, a->pitch * a->height);
    launch->has_border = chance(g, 50);
    if (is_usual)
        return;
    terms[TERM_WIDTH] = between(g, div_round_up(terms[TERM_WIDTH], 2), terms[TERM_WIDTH]);
    terms[TERM_HEIGHT] = between(g, div_round_up(terms[TERM_HEIGHT], 2), terms[TERM_HEIGHT]);
    terms[TERM_PITCH] = ONE_OF(g, a->pitch, a->pitch, MIN(terms[TERM_WIDTH], 2 * (int)a->pitch), -a->pitch);
    for (unsigned i = 0; i < MAX_PARAMETERS && terms[TERM_PITCH] < 0; i++)
        launch->bases[i] = a->pitch * (a->height + 1);
}

/* Launches of the usual kind have equal ranges, as a chain of filters does. */
static void choose_range(struct author *a, struct launch *launch, bool is_usual)
{
    struct generator usual = {.taste = a->g.taste}, *g = is_usual ? &usual : &a->g;
    const struct pool_kernel *kernel = launch->kernel;
    size_t *global = launch->global, *local = launch->local;
    bool is_flat = kernel->dimensions == 1;

    launch->has_local_size = chance(g, 75) || kernel->knows_groups;
    local[0] = is_flat ? ONE_OF(g, 8, 16, 32, MAX_GROUP_ITEMS, 12) : ONE_OF(g, 4, 8, 8, 16, 16, 3);
    local[1] = is_flat ? 1 : ONE_OF(g, 1, 2, 2, 4, 3);
    local[2] = global[2] = 1;
    global[0] = launch->terms[TERM_WIDTH];
    global[1] = launch->terms[TERM_HEIGHT];
    if (kernel->strides_over_range)
        global[0] = div_round_up(global[0], between(g, 1, 4));
    if (kernel->dimensions == 3) {
        global[2] = between(g, 1, 3);
        global[1] = div_round_up(global[1], global[2]);
    }

    bool may_be_uneven = chance(g, 20);
    for (unsigned axis = 0; axis < MIN(kernel->dimensions, 2); axis++) {
        if (!is_usual && chance(g, 30)) {
            launch->offset[axis] = below(g, global[axis] / 2 + 1);
            global[axis] -= launch->offset[axis];
        }
        if (launch->has_local_size && !may_be_uneven)
            global[axis] = div_round_up(global[axis], local[axis]) * local[axis];
    }
}

static bool suits(const struct author *a, unsigned object, const struct parameter *parameter)
{
    return object == NO_OBJECT || object_suits(object_at(a, object), parameter->element);
}

static const struct pool_kernel *pick_kernel(struct author *a, unsigned input, unsigned output,
                                             bool wants_pointwise)
{
    unsigned first = below(&a->g, POOL_KERNELS);

    for (unsigned i = 0; i < POOL_KERNELS; i++) {
        const struct pool_kernel *kernel = &a->pool->kernels[(first + i) % POOL_KERNELS];

        if (suits(a, output, &kernel->parameters[0]) && suits(a, input, &kernel->parameters[1]) &&
            (kernel->is_pointwise || !wants_pointwise))
            return kernel;
    }
    return NULL;
}

static bool choose_further_objects(struct author *a, struct launch *launch)
{
    for (unsigned i = 2; i < launch->kernel->parameter_count; i++) {
        const struct parameter *parameter = &launch->kernel->parameters[i];
        unsigned repeated = launch->objects[below(&a->g, i)];
        unsigned among = chance(&a->g, 70) ? a->lasting_objects : a->sequence->object_count;

        launch->objects[i] = pick_object(a, among, &parameter->element);
        if (chance(&a->g, 10) && suits(a, repeated, parameter))
            launch->objects[i] = repeated;
        if (launch->objects[i] == NO_OBJECT)
            return false;
    }
    return true;
}

/* For an object that a failed attempt has made. Nothing has used it. */
static void take_back_object(struct author *a)
{
    a->sequence->object_count--;
    a->sequence->steps.count--;
}

unsigned add_launch(struct author *a, unsigned input, unsigned output, unsigned wishes)
{
    bool wants_pointwise = wishes & WANTS_POINTWISE;

    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct launch launch = {pick_kernel(a, input, output, wants_pointwise), .objects = {output, input}};
        bool is_usual = chance(&a->g, wants_pointwise ? 90 : 65);

        if (!launch.kernel)
            break;
        if (output == NO_OBJECT)
            launch.objects[0] = add_object(a, launch.kernel->parameters[0].element, chance(&a->g, 80));
        if (launch.objects[0] == NO_OBJECT)
            break;
        choose_terms(a, &launch, is_usual);
        choose_range(a, &launch, is_usual);
        if (choose_further_objects(a, &launch) && rehearse(a->sequence, &launch)) {
            if (wishes & WANTS_FILL_BEFORE)
                add_fill_under(a, &launch);
            add_step(a, (struct step){STEP_LAUNCH, .launch = launch});
            return launch.objects[0];
        }
        if (output == NO_OBJECT)
            take_back_object(a);
    }
    return NO_OBJECT;
}
