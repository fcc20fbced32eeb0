#include "runtime/plan/regions.h"

#include "runtime/batch/state.h"

static struct strided_set single(int64_t number)
{
    return set_between(number, number);
}

static struct strided_set all_of(const struct use *use)
{
    return set_between(0, use->size - 1);
}

/* Coordinates outside the grid reach its edge at most. */
static struct strided_set bytes_in_grid(const struct grid *grid, const struct strided_set coordinates[3])
{
    const int64_t pitches[3] = {grid->element_bytes, grid->row_pitch, grid->slice_pitch};
    struct strided_set bytes = set_between(grid->offset, grid->offset + grid->element_bytes - 1);

    for (unsigned axis = 0; axis < 3; axis++) {
        struct strided_set at = set_wrap(coordinates[axis], 32, true);
        int64_t last = (int64_t)grid->size[axis] - 1;

        if (set_is_empty(at))
            return at;
        at = set_between(MIN(MAX(at.low, 0), last), MIN(MAX(set_last(at), 0), last));
        bytes = set_sum(bytes, set_product(at, single(pitches[axis])));
    }
    return bytes;
}

static bool samples_in_place(struct strided_set sampler)
{
    return set_is_single(sampler) && !(sampler.low & (SAMPLER_NORMALIZED | SAMPLER_FILTER_LINEAR)) &&
           (sampler.low & SAMPLER_ADDRESS_MASK) <= SAMPLER_ADDRESS_CLAMP;
}

static struct strided_set bytes_of_texels(const struct use *use, const struct cruller_footprint_step *access,
                                          const struct strided_set *sets)
{
    const struct strided_set coordinates[3] = {sets[access->src[0]], sets[access->src[1]], single(0)};

    if (!use->grid.element_bytes || !samples_in_place(sets[access->src[2]]))
        return all_of(use);
    return bytes_in_grid(&use->grid, coordinates);
}

/* A surface drops what lies outside it. */
static struct strided_set bytes_in_buffer(const struct use *use, const struct cruller_footprint_step *access,
                                          const struct strided_set *sets)
{
    struct strided_set offsets = set_wrap(sets[access->src[0]], 32, use->size <= INT32_MAX);
    struct strided_set length = sets[access->src[1]];

    if (set_is_empty(offsets))
        return offsets;
    if (!set_is_single(length) || length.low < 1)
        return all_of(use);

    struct strided_set bytes = set_sum(offsets, set_between(0, length.low - 1));
    if (set_last(bytes) > UINT32_MAX)
        return all_of(use);
    return set_cut(bytes, 0, use->size - 1);
}

/* NULL for a null buffer. */
static const struct use *find_use(const struct outline *outline, uint32_t arg)
{
    for (const struct use *use = outline->uses; use < outline->uses + outline->use_count; use++)
        if (use->arg == arg)
            return use;
    return NULL;
}

/* For each use, what is read and what is written. */
struct reached {
    struct strided_set read, written;
};

static void evaluate(struct outline *outline, const struct group_box *box)
{
    struct group_box groups;

    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t extent = outline->group_extent[axis];
        uint64_t end = MIN(box->end[axis] * extent, outline->global[axis]);

        groups.first[axis] = box->first[axis] * extent / outline->local[axis];
        groups.end[axis] = div_round_up(end, outline->local[axis]);
    }
    footprint_evaluate(outline->kernel, outline->fields, outline->local, &groups, outline->sets);
}

static struct strided_set bytes_of_access(const struct use *use, const struct cruller_footprint_step *access,
                                          const struct strided_set *sets)
{
    if (access->op == FOOTPRINT_TEXELS)
        return bytes_of_texels(use, access, sets);
    return bytes_in_buffer(use, access, sets);
}

static void follow_footprint(struct outline *outline, const struct group_box *box, struct reached *reached)
{
    const struct cruller_kernel *kernel = outline->kernel;

    evaluate(outline, box);
    for (uint32_t i = 0; i < kernel->footprint_step_count; i++) {
        const struct cruller_footprint_step *step = &kernel->footprint[i];
        const struct use *use = footprint_is_access(step) ? find_use(outline, step->number) : NULL;

        if (!use)
            continue;

        struct reached *of_use = &reached[use - outline->uses];
        struct strided_set *bytes = step->flags & FOOTPRINT_WRITES ? &of_use->written : &of_use->read;
        *bytes = set_union(*bytes, bytes_of_access(use, step, outline->sets));
    }
}

static void follow_ids(const struct outline *outline, const struct group_box *box, struct reached *reached)
{
    struct strided_set ids[3];

    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t extent = outline->group_extent[axis];

        ids[axis] = set_between(box->first[axis] * extent, box->end[axis] * extent - 1);
    }
    for (uint32_t i = 0; i < outline->use_count; i++) {
        const struct use *use = &outline->uses[i];
        struct strided_set bytes = use->grid.element_bytes ? bytes_in_grid(&use->grid, ids) : all_of(use);

        if (use->is_written)
            reached[i].written = bytes;
        else
            reached[i].read = bytes;
    }
}

unsigned find_regions(struct outline *outline, const struct group_box *box,
                      struct region regions[MAX_REGIONS])
{
    struct reached reached[MAX_USES];
    unsigned count = 0;

    for (unsigned axis = 0; axis < 3; axis++)
        if (box->first[axis] >= box->end[axis])
            return 0;
    for (uint32_t i = 0; i < outline->use_count; i++)
        reached[i] = (struct reached){SET_OF_NONE, SET_OF_NONE};
    if (outline->kernel)
        follow_footprint(outline, box, reached);
    else
        follow_ids(outline, box, reached);

    for (uint32_t i = 0; i < outline->use_count; i++) {
        const struct use *use = &outline->uses[i];

        if (!set_is_empty(reached[i].read))
            regions[count++] =
                (struct region){set_sum(reached[i].read, single(use->start)), .sampled_as = use->sampled_as};
        if (!set_is_empty(reached[i].written))
            regions[count++] =
                (struct region){set_sum(reached[i].written, single(use->start)), .is_written = true};
    }
    return count;
}

static bool holds(const struct use *use, struct strided_set offsets, struct strided_set bytes)
{
    return !set_is_empty(offsets) && set_contains(set_sum(offsets, single(use->start)), bytes);
}

static bool transfer_surely_writes(const struct outline *outline, struct strided_set bytes)
{
    const struct strided_set all[3] = {SET_OF_ALL, SET_OF_ALL, SET_OF_ALL};

    for (const struct use *use = outline->uses; use < outline->uses + outline->use_count; use++) {
        const struct grid *grid = &use->grid;
        uint64_t size = (uint64_t)grid->element_bytes * grid->size[0] * grid->size[1] * grid->size[2];

        if (use->is_written && size && set_size(bytes_in_grid(grid, all)) == size)
            return holds(use, bytes_in_grid(grid, all), bytes);
    }
    return false;
}

/* Elsewhere, bytes_of_access rounds outwards. */
static bool is_exact(const struct use *use, const struct cruller_footprint_step *access,
                     const struct strided_set *sets)
{
    struct strided_set x = sets[access->src[0]], y = sets[access->src[1]];

    if (access->op == FOOTPRINT_BYTES)
        return x.low >= 0 && x.low <= INT32_MAX && set_is_single(y) && y.low >= 1;
    return use->grid.element_bytes && !x.repeats && !y.repeats && x.low >= 0 && y.low >= 0 &&
           x.low < use->grid.size[0] && y.low < use->grid.size[1] && samples_in_place(sets[access->src[2]]);
}

bool surely_writes(struct outline *outline, struct strided_set bytes)
{
    const struct cruller_kernel *kernel = outline->kernel;

    if (!kernel)
        return transfer_surely_writes(outline, bytes);
    evaluate(outline, &(struct group_box){.end = {UINT32_MAX, UINT32_MAX, UINT32_MAX}});
    for (uint32_t i = 0; i < kernel->footprint_step_count; i++) {
        const struct cruller_footprint_step *step = &kernel->footprint[i];
        const struct use *use = footprint_is_access(step) ? find_use(outline, step->number) : NULL;

        if (use && is_exact(use, step, outline->sets) &&
            holds(use, bytes_of_access(use, step, outline->sets), bytes) &&
            footprint_write_is_certain(kernel, outline->sets, i))
            return true;
    }
    return false;
}

bool regions_conflict(const struct region *a, unsigned a_count, const struct region *b, unsigned b_count)
{
    for (const struct region *first = a; first < a + a_count; first++)
        for (const struct region *second = b; second < b + b_count; second++)
            if ((first->is_written || second->is_written || formats_clash(first, second)) &&
                sets_meet(first->bytes, second->bytes))
                return true;
    return false;
}
