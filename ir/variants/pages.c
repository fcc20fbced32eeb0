/* Where each work-item walks along its own row of a large matrix, a group comes back to hundreds of pages in
 * every iteration, for a line or two of each.
 *
 * For each inner loop, this works out the addresses of the loads from buffers, for all work-items of a
 * typical group in the first iteration. A page counts if the second iteration reads it too, and the next
 * group does not. Addresses that depend on memory are left out. */
#include "ir/variants/pages.h"

#include "hw/commands.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"
#include "support/map.h"

enum { AXES = 3, MAX_SOURCES = 3, MAX_DEPTH = 64, MAX_STEPS = 1 << 21 };

/* Which run of a loop's body is looked at. */
struct point {
    const struct ir_block *loop;
    uint32_t ids[AXES];
    bool is_second_iteration, is_next_group;
};

struct evaluator {
    const struct ir_facts *launch;
    struct ir_function *function;
    unsigned group_axis; /* Along which groups follow each other. */
    uint32_t steps_left;
};

static bool evaluate(struct evaluator *e, struct point point, const struct ir_inst *value, unsigned depth,
                     uint64_t *bits);

static bool evaluate_leaf(const struct evaluator *e, struct point point, const struct ir_inst *leaf,
                          uint64_t *bits)
{
    /* A number that is not known is most likely an offset, and taken for zero. */
    ir_typical_value(e->launch, leaf, bits);
    if (leaf->op == IR_LOCAL_ID)
        *bits = point.ids[leaf->axis];
    if (leaf->op == IR_GROUP_ID && leaf->axis == e->group_axis)
        *bits += point.is_next_group;
    return true;
}

/* Other loops are in their first iteration. */
static bool evaluate_phi(struct evaluator *e, struct point point, const struct ir_inst *phi, unsigned depth,
                         uint64_t *bits)
{
    if (!phi->block->latch)
        return false;

    unsigned back = ir_pred_index(phi->block, phi->block->latch);
    if (phi->block != point.loop || !point.is_second_iteration)
        return evaluate(e, point, ir_other_source(phi, back), depth, bits);
    point.is_second_iteration = false;
    return evaluate(e, point, phi->src[back], depth, bits);
}

static bool evaluate(struct evaluator *e, struct point point, const struct ir_inst *value, unsigned depth,
                     uint64_t *bits)
{
    if (!e->steps_left || depth == MAX_DEPTH)
        return false;
    e->steps_left--;
    if (ir_has(value, IR_LEAF))
        return evaluate_leaf(e, point, value, bits);
    if (value->op == IR_PHI)
        return evaluate_phi(e, point, value, depth + 1, bits);
    if (!ir_has(value, IR_PURE) || ir_is(value, IR_FLOAT))
        return false;

    uint64_t sources[MAX_SOURCES];
    for (uint32_t i = 0; i < value->src_count; i++)
        if (!evaluate(e, point, value->src[i], depth + 1, &sources[i]))
            return false;
    return ir_fold_with(value, sources, bits);
}

/* Sets of the pages and of the places that the loads of a loop read. */
struct reads {
    struct map pages;
    struct map places; /* Each gives its load. */
    VEC(uintptr_t) page_list;
    float bytes; /* In all runs of the loop. */
};

static void note_read(const struct evaluator *e, struct reads *reads, struct ir_inst *load, uint64_t address)
{
    struct arena *arena = e->function->arena;
    uintptr_t space = (uintptr_t)load->space << 32, page = space | address / GEN_PAGE_BYTES;

    if (!map_get(&reads->pages, (void *)page)) {
        map_set(arena, &reads->pages, (void *)page, load);
        vec_push(arena, &reads->page_list, page);
    }
    if (!map_get(&reads->places, (void *)(space | address))) {
        map_set(arena, &reads->places, (void *)(space | address), load);
        reads->bytes += load->block->runs * (float)load->bytes;
    }
}

static void read_for_group(struct evaluator *e, struct point point, struct ir_inst *load, struct reads *reads)
{
    const uint32_t *size = e->launch->unit->kernel->required_group_size;

    for (uint32_t item = 0; item < size[0] * size[1] * size[2]; item++) {
        uint64_t address;

        point.ids[0] = item % size[0];
        point.ids[1] = item / size[0] % size[1];
        point.ids[2] = item / size[0] / size[1];
        if (!evaluate(e, point, load->src[0], 0, &address))
            return;
        note_read(e, reads, load, address);
    }
}

static struct reads find_reads(struct evaluator *e, struct point point)
{
    struct reads reads = {0};

    for (uint32_t i = point.loop->index; i <= point.loop->latch->index; i++) {
        struct ir_block *block = e->function->blocks.items[i];

        ir_foreach_inst (inst, block)
            if (block->loop == point.loop && inst->op == IR_LOAD && inst->divergent &&
                inst->space >= IR_SPACE_ARG)
                read_for_group(e, point, inst, &reads);
    }
    return reads;
}

static void add_loop(struct evaluator *e, const struct ir_block *loop, struct ir_page_use *use)
{
    struct reads first = find_reads(e, (struct point){.loop = loop});

    if (first.page_list.count < GEN_NARROWEST_SIMD)
        return;

    struct reads second = find_reads(e, (struct point){.loop = loop, .is_second_iteration = true});
    struct reads of_next_group = find_reads(e, (struct point){.loop = loop, .is_next_group = true});
    uint32_t pages = 0;
    vec_foreach (page, &first.page_list)
        pages += map_get(&second.pages, (void *)*page) && !map_get(&of_next_group.pages, (void *)*page);

    use->pages = MAX(use->pages, pages);
    use->lines += first.bytes / GEN_CACHE_LINE_BYTES * (float)pages / (float)first.page_list.count;
}

struct ir_page_use ir_find_page_use(const struct ir_facts *launch)
{
    struct evaluator e = {launch, vec_last(&launch->unit->functions), .steps_left = MAX_STEPS};
    const uint32_t *size = launch->unit->kernel->required_group_size;
    struct ir_page_use use = {0};

    while (e.group_axis < AXES - 1 && ir_known_size(launch, CRULLER_FIELD_GROUP_COUNT, e.group_axis) == 1)
        e.group_axis++;
    ir_estimate_divergence(e.function);
    if (!size[0] || !ir_count_runs(launch))
        return use;
    ir_foreach_block (block, e.function)
        if (block->latch && block->runs >= 1)
            add_loop(&e, block, &use);
    use.lines /= (float)(size[0] * size[1] * size[2]);
    return e.steps_left ? use : (struct ir_page_use){0};
}
