#include "sim/launch/statement.h"

static bool covers(const struct statement *statement, const uint32_t first[3], const uint32_t count[3])
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (first[axis] < statement->first_group[axis] ||
            first[axis] + count[axis] > statement->end_group[axis])
            return false;
    return true;
}

const struct statement *statement_find(const struct walker_note *note, const uint32_t first_group[3],
                                       const uint32_t group_count[3])
{
    const struct statement *statement = note->statements ? *note->statements : NULL;

    while (statement && !covers(statement, first_group, group_count))
        statement = statement->earlier;
    return statement;
}

/* NULL for other memory, such as the program's constants. */
static const struct stated_argument *find_argument(const struct statement *statement, int64_t address)
{
    for (uint32_t i = 0; i < statement->argument_count; i++)
        if ((uint64_t)(address - statement->arguments[i].start) < (uint64_t)statement->arguments[i].size)
            return &statement->arguments[i];
    return NULL;
}

/* Undoes gen_tiled_offset. */
static int64_t untiled(const struct stated_argument *argument, int64_t address)
{
    enum gen_tiling tiling = argument->tiling;
    uint64_t offset = address - argument->start;

    if (tiling == GEN_LINEAR)
        return address;
    if (argument->is_swizzled)
        offset = gen_swizzled_offset(tiling, offset);

    uint32_t width = gen_tile_column_width(tiling), height = gen_tile_height(tiling);
    uint64_t column = offset >> log2_floor(width * height), columns = argument->pitch >> log2_floor(width);
    uint64_t x = column % columns * width + (offset & (width - 1));
    uint64_t y = column / columns * height + (offset >> log2_floor(width) & (height - 1));
    return argument->start + (int64_t)(y * argument->pitch + x);
}

static bool holds(const struct stated_range *range, int64_t address, unsigned size)
{
    int64_t offset = address - range->start;

    if (offset < 0 || offset >= range->repeats * range->pitch + range->size)
        return false;
    return (range->repeats ? offset % range->pitch : offset) + size <= range->size;
}

/* An access never crosses a column of a tile. A range that is written may be read too. */
static bool allows(const struct statement *statement, int64_t address, unsigned size, bool writes)
{
    const struct stated_argument *argument = find_argument(statement, address);

    if (!argument)
        return !writes;
    address = untiled(argument, address);
    for (uint32_t i = 0; i < statement->range_count; i++)
        if ((statement->ranges[i].is_written || !writes) && holds(&statement->ranges[i], address, size))
            return true;
    return false;
}

uint32_t statement_excess(const struct statement *statement, const uint8_t *bytes, unsigned size, bool writes)
{
    uint32_t excess = 0;

    if (allows(statement, (intptr_t)bytes, size, writes))
        return 0;
    for (unsigned i = 0; i < size; i++)
        if (!allows(statement, (intptr_t)(bytes + i), 1, writes))
            excess |= 1u << i;
    return excess;
}
