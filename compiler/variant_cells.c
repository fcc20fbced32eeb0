/* What a kernel accesses suggests a few cells. The interior of each is compiled for its estimate, and the
 * winner once more with its edges. */
#include "compiler/variant_cells.h"

#include "ir/analysis/counter.h"
#include "ir/variants/cells.h"
#include "ir/variants/images.h"
#include "program/guards.h"
#include "support/debug_words.h"

/* The estimate does not see that the lanes now touch more lines of an image. */
#define CELLS_MUST_GAIN 1.3F
#define LARGER_MUST_GAIN 1.1F

/* A thread now runs for longer, and must stay far from the time at which i915 resets the GPU. So its loops
 * must have known counts too. */
#define MOST_CLOCKS 5e3F

enum { MAX_INSTRUCTIONS = 4096, MANY_READS = 3, GROUP_LANES = 128, MOST_GUARDED_ROWS = 4 };

enum trait {
    NARROW_IMAGES = 1 << 0,   /* Of one or two channels. */
    IMAGE_STENCIL = 1 << 1,   /* Many reads. */
    NARROW_ELEMENTS = 1 << 2, /* Bytes or halves in a buffer. */
    BUFFER_STENCIL = 1 << 3,  /* Many loads from one buffer. */
    HAS_ROWS = 1 << 4,        /* It reads its id along y. */
    SHORT_ROWS = 1 << 5,      /* The launch's groups are narrower than any thread. */
    COLUMNS = 1 << 6,         /* Its groups go abreast. It then has no other trait. */
};

/* A line of a tiled image has four rows, so wide texels stay in cells of one row, where lanes share it. */
static const struct shape {
    unsigned needs; /* A set of traits, or zero for a cell that is forced. */
    uint32_t items[IR_CELL_AXES];
} shapes[] = {
    {NARROW_IMAGES | HAS_ROWS, {4, 2}},
    {NARROW_IMAGES | HAS_ROWS, {4, 4}},
    {NARROW_IMAGES | IMAGE_STENCIL | HAS_ROWS, {2, 2}},
    {IMAGE_STENCIL, {2, 1}},
    {IMAGE_STENCIL, {4, 1}},
    {NARROW_ELEMENTS, {4, 1}},
    {BUFFER_STENCIL, {1, 1}},
    {BUFFER_STENCIL | HAS_ROWS, {1, 4}},
    {SHORT_ROWS, {1, 1}},
    {COLUMNS, {4, 1}},
};

/* The kernel without its groups, specialised, and not yet coarsened. */
struct one_item {
    struct candidate candidate;
    unsigned traits, instructions;
    unsigned clamped_axes; /* From ir_coarsen. */
    bool uses_images;
};

static unsigned traits_of(const struct ir_facts *facts, const struct ir_inst *inst)
{
    if (inst->op == IR_PARAMETER)
        return inst->index == 1 ? HAS_ROWS : 0;
    if (ir_is(inst, IR_ACCESS))
        return inst->divergent && inst->bytes < sizeof(uint32_t) ? NARROW_ELEMENTS : 0;
    if (inst->op != IR_SAMPLE && inst->op != IR_FETCH && inst->op != IR_IMAGE_WRITE)
        return 0;
    return ir_narrow_format_of(facts, inst->image).channels ? NARROW_IMAGES : 0;
}

static void find_traits(struct one_item *one, const struct ir_survey *survey)
{
    const struct candidate *c = &one->candidate;
    const struct ir_facts facts = {c->unit, c->guards.items, c->guards.count};
    unsigned *loads = arena_array(c->unit->arena, unsigned, IR_SPACE_ARG + c->unit->kernel->arg_count);

    ir_foreach_block (block, vec_last(&c->unit->functions)) {
        ir_foreach_inst (inst, block) {
            one->traits |= traits_of(&facts, inst);
            one->uses_images |= inst->op == IR_IMAGE_WRITE;
            if (inst->op == IR_LOAD && inst->divergent && ++loads[inst->space] >= MANY_READS)
                one->traits |= BUFFER_STENCIL;
        }
    }
    one->traits |= survey->image_reads >= MANY_READS ? IMAGE_STENCIL : 0;
    one->uses_images |= survey->image_reads > 0;
}

static bool suits(const struct one_item *one, const struct shape *shape)
{
    const struct ir_unit *unit = one->candidate.unit;
    uint32_t count = shape->items[0] * shape->items[1];

    if (one->traits & COLUMNS && unit->kernel->local_bytes * count > unit->device->local_memory_bytes)
        return false;
    return (one->traits & shape->needs) == shape->needs && one->instructions * count <= MAX_INSTRUCTIONS;
}

/* Images are tiled, and buffers suit long rows. */
static struct ir_cell cell_of(const struct one_item *one, const uint32_t items[IR_CELL_AXES])
{
    if (one->traits & COLUMNS)
        return (struct ir_cell){
            {items[0], 1}, {1, one->candidate.unit->kernel->required_group_size[1]}, true};

    uint32_t width = !(one->traits & HAS_ROWS) ? GROUP_LANES : one->uses_images ? 16 : GEN_WIDEST_SIMD;

    return (struct ir_cell){{items[0], items[1]}, {width, GROUP_LANES / width}, false};
}

static bool has_loop(const struct ir_function *function)
{
    ir_foreach_block (block, function)
        if (block->latch)
            return true;
    return false;
}

/* `c->unit` stays NULL if the kernel cannot be coarsened. */
static bool coarsen(const struct attempt *a, struct one_item *one, struct ir_cell cell, enum ir_edges edges,
                    struct candidate *c)
{
    struct ir_unit *unit = ir_copy_unit(one->candidate.unit);
    const struct ir_facts launch = launch_of(a, unit);

    *c = (struct candidate){0};
    if (!ir_coarsen(unit, cell, &launch, edges, &one->clamped_axes))
        return true;

    *c = with_guards_of(&one->candidate, unit);
    c->has_only_item_loop = !has_loop(vec_last(&one->candidate.unit->functions));
    ir_note_launch_size(&launch);
    if (!clean_candidate(a, c) || !combine_image_accesses(a, c))
        return false;
    choose_lanes(unit);
    return true;
}

/* Leaves the unit NULL if no cell is possible. */
static struct one_item start_one_item(const struct attempt *a)
{
    const struct ir_facts launch = launch_of(a, a->stored);
    uint32_t group_width = ir_known_size(&launch, CRULLER_FIELD_LOCAL_SIZE, 0);
    struct one_item one = {0};

    if (!is_offered(a, CRULLER_GUARD_OWN_GROUPS))
        return one;
    if (ir_ignores_groups(a->stored)) {
        one.candidate.unit = ir_copy_unit(a->stored);
        one.traits = group_width && group_width < GEN_NARROWEST_SIMD ? SHORT_ROWS : 0;
        ir_forget_groups(one.candidate.unit);
    } else if (ir_groups_are_columns(&launch)) {
        one.candidate.unit = ir_copy_unit(a->stored);
        one.traits = COLUMNS;
    }
    return one;
}

static bool specialise_one_item(const struct attempt *a, struct one_item *one)
{
    if (!apply_guards(a, &one->candidate))
        return false;

    struct ir_survey survey = ir_survey(vec_last(&one->candidate.unit->functions));
    one->instructions = survey.instructions;
    if (one->traits & COLUMNS)
        ir_put_groups_abreast(one->candidate.unit);
    else
        find_traits(one, &survey);
    return true;
}

/* From a word such as cell=4x2. */
static bool find_forced_cell(const char *words, uint32_t items[IR_CELL_AXES])
{
    struct debug_word word;

    if (!debug_next_word(&words, "cell=", &word) || word.length != sizeof("4x2") - 1)
        return false;
    items[0] = word.text[0] - '0';
    items[1] = word.text[2] - '0';
    return strchr("1248", word.text[0]) && strchr("1248", word.text[2]);
}

bool prepare_any_cell(const struct attempt *a, struct candidate *c)
{
    struct one_item one = start_one_item(a);
    struct shape forced = {0};

    if (!one.candidate.unit)
        return true;

    /* Rows are those of the launch's own groups. */
    for (const struct cruller_guard *guard = a->offered; guard < a->offered + a->offered_count; guard++)
        if (guard->kind != CRULLER_GUARD_ROWS)
            vec_push(&a->job->arena, &one.candidate.guards, *guard);
    if (!specialise_one_item(a, &one))
        return false;
    if (find_forced_cell(a->target->debug.words, forced.items) && suits(&one, &forced))
        return coarsen(a, &one, cell_of(&one, forced.items), IR_WITH_EDGES, c);
    for (const struct shape *shape = shapes; shape < shapes + ARRAY_SIZE(shapes); shape++)
        if (suits(&one, shape))
            return coarsen(a, &one, cell_of(&one, shape->items), IR_WITH_EDGES, c);
    return true;
}

static uint32_t least_size(const struct ir_facts *launch, unsigned axis)
{
    struct cruller_field size = {CRULLER_FIELD_GLOBAL_SIZE, axis, .size = sizeof(uint32_t)};

    return ir_knowledge_of(launch, &size).least;
}

/* The least launch that still fills the GPU, in a shape that this launch covers. False if there is none. */
static bool find_least_sizes(const struct ir_facts *launch, struct ir_cell cell, uint32_t sizes[IR_CELL_AXES])
{
    uint32_t lanes = gen_device_threads(launch->unit->device) * 2 * GEN_NARROWEST_SIMD;
    uint32_t needed = div_round_up(lanes, cell.lanes_per_group[0] * cell.lanes_per_group[1]);
    uint32_t spans[IR_CELL_AXES], groups[IR_CELL_AXES];

    for (unsigned axis = 0; axis < IR_CELL_AXES; axis++) {
        spans[axis] = cell.items[axis] * cell.lanes_per_group[axis];
        groups[axis] = least_size(launch, axis) / spans[axis];
    }
    if ((uint64_t)groups[0] * groups[1] < needed)
        return false;

    uint32_t columns = MIN(groups[0], div_round_up(needed, MIN(groups[1], MOST_GUARDED_ROWS)));
    sizes[0] = columns * spans[0];
    sizes[1] = div_round_up(needed, columns) * spans[1];
    return true;
}

/* Of the threads: those that have a cell at a clamped edge, and so run the kernel as it was too. */
static float share_at_edges(const struct ir_facts *launch, const struct cruller_kernel *code,
                            unsigned clamped_axes)
{
    uint32_t row = MIN(code->lanes_per_group[0],
                       code->lanes_in_tiles ? code->simd_width / PROGRAM_TILE_SIDE : code->simd_width);
    const uint32_t lanes[IR_CELL_AXES] = {row, code->simd_width / row};
    float share = 0;

    for (unsigned axis = 0; axis < IR_CELL_AXES; axis++)
        if (clamped_axes >> axis & 1)
            share +=
                2.0F * (float)(lanes[axis] * code->items_per_lane[axis]) / (float)least_size(launch, axis);
    return MIN(share, 1);
}

static bool has_uncounted_loop(const struct ir_function *function)
{
    ir_foreach_block (block, function) {
        struct ir_counted_loop loop;

        if (block->latch && (!ir_find_counter(block, &loop) || !loop.trip_count))
            return true;
    }
    return false;
}

static enum cruller_status compile_cell(const struct attempt *a, struct one_item *one, struct ir_cell cell,
                                        enum ir_edges edges, unsigned width, struct candidate *c)
{
    const struct ir_facts launch = launch_of(a, one->candidate.unit);
    uint32_t least[IR_CELL_AXES];

    if (!find_least_sizes(&launch, cell, least))
        return CRULLER_NO_GAIN;
    if (!coarsen(a, one, cell, edges, c))
        return CRULLER_BAD_PROGRAM;
    if (!c->unit)
        return CRULLER_NO_GAIN;
    if (edges == IR_INTERIOR_ONLY && program_items_per_lane(c->unit->kernel) > 1 &&
        has_uncounted_loop(vec_last(&c->unit->functions)))
        return CRULLER_NO_GAIN;
    for (unsigned axis = 0; axis < IR_CELL_AXES; axis++)
        if (least[axis] > 1)
            vec_push(&a->job->arena, &c->guards,
                     (struct cruller_guard){CRULLER_GUARD_GLOBAL_SIZE, CRULLER_AT_LEAST, axis,
                                            .value = least[axis]});

    enum cruller_status status = compile_for_launch(a, c, width, false);
    c->clocks = MAX(c->clocks, c->line_clocks);
    return status;
}

static void pick_guards(const struct attempt *a, struct one_item *one)
{
    struct candidate *c = &one->candidate;
    const struct ir_facts launch = launch_of(a, c->unit);

    ir_pick_numbers(&launch, one->traits & COLUMNS ? IR_FOR_PAGES : IR_FOR_CELLS, &c->guards);
    take_property(a, c, CRULLER_GUARD_OWN_GROUPS);
    take_property(a, c, CRULLER_GUARD_NO_INNER_POINTERS);
    take_property(a, c, CRULLER_GUARD_DISTINCT_BUFFERS);
}

enum cruller_status compile_best_cell(const struct attempt *a, float clocks_to_beat, struct candidate *c)
{
    struct one_item one = start_one_item(a);
    const struct shape *best = NULL;
    float others = MAX(clocks_to_beat, a->rival_line_clocks), limit = others / CELLS_MUST_GAIN;
    struct candidate winner = {0};
    const struct ir_facts launch = launch_of(a, a->stored);

    if (!one.candidate.unit || clocks_to_beat > MOST_CLOCKS)
        return CRULLER_NO_GAIN;
    pick_guards(a, &one);
    if (!specialise_one_item(a, &one))
        return CRULLER_BAD_PROGRAM;
    for (const struct shape *shape = shapes; shape < shapes + ARRAY_SIZE(shapes); shape++) {
        if (!suits(&one, shape))
            continue;

        enum cruller_status status =
            compile_cell(a, &one, cell_of(&one, shape->items), IR_INTERIOR_ONLY, 0, c);
        if (status == CRULLER_BAD_PROGRAM)
            return status;
        if (status != CRULLER_OK)
            continue;
        c->clocks += clocks_to_beat * share_at_edges(&launch, c->unit->kernel, one.clamped_axes);
        if (c->clocks < limit) {
            best = shape;
            winner = *c;
            limit = c->clocks / LARGER_MUST_GAIN;
        }
    }
    if (!best)
        return CRULLER_NO_GAIN;

    enum cruller_status status =
        compile_cell(a, &one, cell_of(&one, best->items), IR_WITH_EDGES, winner.unit->kernel->simd_width, c);
    c->clocks = winner.clocks;
    c->saved_clocks = others;
    return status;
}
