#include "runtime/plan/overlap.h"

#include "runtime/plan/statement.h"

/* The groups of one launch need no order among themselves. */
static bool conflicts(const struct overlap *overlap, const struct launch *launch,
                      const struct region *regions, unsigned count)
{
    for (unsigned i = 0; i < overlap->count; i++)
        if (overlap->launches[i] != launch && regions_conflict(&overlap->regions[i], 1, regions, count))
            return true;
    return false;
}

static bool has_launch(const struct overlap *overlap, const struct launch *launch)
{
    return overlap->count && overlap->launches[overlap->count - 1] == launch;
}

bool overlap_add(struct overlap *overlap, struct launch *launch)
{
    struct region found[MAX_REGIONS];
    const struct region *regions = launch->regions;
    unsigned count = launch->region_count;

    launch->box_count += launch_is_at_start_of_box(launch);
    if (!regions) {
        overlap->is_unknown = true;
        return true;
    }
    if (!overlap->is_unknown && !launch_is_at_start_of_box(launch) && has_launch(overlap, launch))
        return false;
    if (launch->is_banded) {
        count = find_regions(launch->outline, &launch->box, found);
        regions = found;
    }
    if (launch->outline)
        state_regions(launch, regions, count);

    bool must_wait = overlap->is_unknown || overlap->count + count > MAX_RUNNING_REGIONS ||
                     conflicts(overlap, launch, regions, count);
    if (must_wait)
        overlap_clear(overlap);
    launch->overlaps |= overlap->count && !has_launch(overlap, launch);
    for (unsigned i = 0; i < count; i++) {
        overlap->regions[overlap->count] = regions[i];
        overlap->launches[overlap->count++] = launch;
    }
    return must_wait;
}
