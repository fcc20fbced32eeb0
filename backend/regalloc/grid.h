/* Which registers are taken when: a row of bits for each position in the code, with a column for each. */
#pragma once

#include "backend/regalloc/ranges.h"

typedef unsigned __int128 row;

enum { COLUMNS = GEN_GRF_COUNT, BAND = 16 };

#define EVEN_COLUMNS (~(row)0 / 3)

struct grid {
    row *taken;
    /* By band of positions, so that a long life takes few steps: what is taken all through it, and is then
     * not in `taken`; and what is taken anywhere in it. */
    row *through, *anywhere;
    /* By instruction: the first columns of the per-lane values that start where it writes, and that end
     * there. */
    row *starts, *ends;
    size_t size; /* Of all those, which follow one another. */
    bool is_used;
    unsigned next; /* Where the search for a short-lived unit begins. */
};

static inline row columns(unsigned first, unsigned count)
{
    return ~(row)0 >> (COLUMNS - count) << first;
}

static inline unsigned lowest(row set)
{
    return (uint64_t)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64);
}

static inline unsigned highest(row set)
{
    return set >> 64 ? 64 + log2_floor(set >> 64) : log2_floor(set);
}

static inline row taken_at(const struct grid *grid, uint32_t position)
{
    return grid->taken[position] | grid->through[position / BAND];
}

static inline row taken_during(const struct grid *grid, const struct segment *segment)
{
    row taken = 0;

    for (uint32_t start = segment->start, end; start < segment->end; start = end) {
        end = MIN(segment->end, (start / BAND + 1) * BAND);
        if (end - start == BAND) {
            taken |= grid->anywhere[start / BAND];
            continue;
        }
        taken |= grid->through[start / BAND];
        for (uint32_t position = start; position < end; position++)
            taken |= grid->taken[position];
    }
    return taken;
}

static inline void take_during(struct grid *grid, const struct segment *segment, row taken)
{
    for (uint32_t start = segment->start, end; start < segment->end; start = end) {
        end = MIN(segment->end, (start / BAND + 1) * BAND);
        grid->anywhere[start / BAND] |= taken;
        if (end - start == BAND) {
            grid->through[start / BAND] |= taken;
            continue;
        }
        for (uint32_t position = start; position < end; position++)
            grid->taken[position] |= taken;
    }
}

static inline struct grid new_grid(struct arena *arena, uint32_t length)
{
    size_t rows = length + 1, insts = rows / 2 + 1, bands = div_round_up(rows, BAND);
    struct grid grid = {.size = (rows + 2 * insts + 2 * bands) * sizeof(row)};

    grid.taken = (row *)align_up((uintptr_t)arena_alloc(arena, grid.size + sizeof(row)), sizeof(row));
    grid.starts = grid.taken + rows;
    grid.ends = grid.starts + insts;
    grid.through = grid.ends + insts;
    grid.anywhere = grid.through + bands;
    return grid;
}

static inline void clear_grid(struct grid *grid)
{
    if (grid->is_used)
        memset(grid->taken, 0, grid->size);
    grid->is_used = true;
    grid->next = 0;
}
