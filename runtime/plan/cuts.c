/* The first launch is cut where it is asked to be. Each later one is cut there too if its groups up to the
 * cut are free of conflicts with all that the earlier launches have left to do. If not, its cut steps back,
 * by ever larger distances, and at most to where it was. That leaves the halo of a stencil for the next tile.
 */
#include "runtime/plan/cuts.h"

#include "runtime/plan/regions.h"

enum { NO_AXIS = 3, FIRST_RETREAT_PARTS = 16 };

static unsigned axis_of(const struct launch *launch, enum direction direction)
{
    unsigned outer = 2;

    while (outer && launch->outline->global[outer] == 1)
        outer--;
    if (direction == OUTER)
        return outer;
    return outer && !launch->outline->keeps_order ? 0 : NO_AXIS;
}

uint32_t groups_along(const struct launch *launch, enum direction direction)
{
    unsigned axis = axis_of(launch, direction);

    return axis == NO_AXIS ? 1 : launch_groups(launch).end[axis];
}

uint32_t items_along(const struct launch *launch, enum direction direction)
{
    unsigned axis = axis_of(launch, direction);

    return axis == NO_AXIS ? 1 : launch->outline->global[axis];
}

void narrow_box(const struct launch *launch, enum direction direction, uint32_t first, uint32_t end,
                struct group_box *box)
{
    unsigned axis = axis_of(launch, direction);

    if (axis != NO_AXIS) {
        box->first[axis] = first;
        box->end[axis] = end;
    } else if (first == end) {
        box->end[1] = box->first[1];
    }
}

static unsigned find_regions_between(const struct launch *launch, enum direction direction, uint32_t first,
                                     uint32_t end, struct region *regions)
{
    struct group_box box = launch_groups(launch);

    narrow_box(launch, direction, first, end, &box);
    return find_regions(launch->outline, &box, regions);
}

/* Whether those groups of launch number `index` need nothing that the earlier launches have left to do. */
static bool may_run(struct launch *const *launches, unsigned index, enum direction direction, uint32_t first,
                    uint32_t end)
{
    struct region regions[MAX_REGIONS];
    unsigned count = index ? find_regions_between(launches[index], direction, first, end, regions) : 0;

    for (unsigned i = 0; i < index; i++) {
        const struct outline *earlier = launches[i]->outline;

        if (regions_conflict(regions, count, earlier->remainder, earlier->remainder_count))
            return false;
    }
    return true;
}

void advance_cuts(struct launch *const *launches, unsigned count, enum direction direction,
                  uint32_t numerator, uint32_t denominator, uint32_t *cuts)
{
    for (unsigned i = 0; i < count; i++) {
        struct outline *outline = launches[i]->outline;
        uint32_t groups = groups_along(launches[i], direction), old = cuts[i];
        uint32_t cut = div_round_up((uint64_t)groups * numerator, denominator);
        uint64_t retreat = MAX(groups / denominator / FIRST_RETREAT_PARTS, 1);

        for (; cut > old && !may_run(launches, i, direction, old, cut); retreat *= 2)
            cut -= MIN(retreat, cut - old);
        cuts[i] = cut;
        if (i + 1 < count)
            outline->remainder_count =
                find_regions_between(launches[i], direction, cut, groups, outline->remainder);
    }
}
