#include "runtime/plan/dead_fills.h"

#include "runtime/plan/regions.h"

static bool reads_any_of(const struct launch *launch, struct strided_set bytes)
{
    for (uint32_t i = 0; i < launch->region_count; i++)
        if (!launch->regions[i].is_written && sets_meet(launch->regions[i].bytes, bytes))
            return true;
    return false;
}

bool starts_with_dead_fill(struct launch *const *launches, unsigned count)
{
    const struct launch *fill = launches[0];

    if (!fill->outline || fill->outline->kernel || fill->region_count != 1)
        return false;
    for (unsigned i = 1; i < count && launches[i]->outline; i++) {
        if (reads_any_of(launches[i], fill->regions->bytes))
            return false;
        if (surely_writes(launches[i]->outline, fill->regions->bytes))
            return true;
    }
    return false;
}
