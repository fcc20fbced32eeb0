#include "backend/regalloc/regalloc.h"

#include "backend/regalloc/assign.h"
#include "backend/regalloc/spill.h"

enum {
    FILE_BYTES = GEN_GRF_COUNT * GEN_GRF_BYTES,
    /* Pressure counts a value and its copy in a payload twice, though they will often share. */
    COPY_ALLOWANCE = 12 * GEN_GRF_BYTES,
    MIN_BUDGET = 8 * GEN_GRF_BYTES,
};

static bool try_to_assign(struct mir_function *function, struct ranges ranges, bool coalesce)
{
    struct groups groups = find_groups(function, ranges, coalesce);

    return assign_locations(function, &groups);
}

/* A value that sits in a payload is harder to place than its copy. Coalescing consumes the ranges. */
static bool assign(struct mir_function *function)
{
    struct ranges ranges = find_ranges(function, RANGES_OF_ALL_LANES);
    unsigned peak = peak_pressure(function, &ranges);

    return (peak <= FILE_BYTES + COPY_ALLOWANCE && try_to_assign(function, ranges, true)) ||
           (peak <= FILE_BYTES && try_to_assign(function, find_ranges(function, RANGES_OF_ALL_LANES), false));
}

/* Values of several sizes leave gaps, so room for all of them may not be a place for each. */
bool allocate_registers(struct mir_function *function, unsigned budget)
{
    if (!budget)
        return assign(function);
    for (; budget >= MIN_BUDGET; budget -= budget / 8) {
        struct ranges ranges = find_ranges(function, RANGES_OF_ALL_LANES);

        if (peak_pressure(function, &ranges) > budget && !spill(function, &ranges, budget))
            return false;
        if (assign(function))
            return true;
    }
    return false;
}
