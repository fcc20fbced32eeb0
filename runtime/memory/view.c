#include "runtime/memory/view.h"

#include <string.h>

/* One row of a box. */
struct row {
    uint8_t *base; /* Where x is 0. */
    size_t first;
    enum gen_tiling tiling;
};

static struct row row_of(const struct place *place, size_t y, size_t z)
{
    const struct view *view = &place->view;
    size_t offset;

    y += place->origin.y;
    z += place->origin.z;
    if (view->tiling == GEN_LINEAR)
        offset = z * view->slice_pitch + y * view->row_pitch;
    else
        offset =
            gen_tiled_offset(view->tiling, view->row_pitch, 0, z * view->slice_pitch / view->row_pitch + y);
    return (struct row){view->base + offset, place->origin.x, view->tiling};
}

static uint8_t *byte_of(struct row row, size_t x)
{
    x += row.first;
    return row.base + (row.tiling == GEN_LINEAR ? x : gen_tiled_offset(row.tiling, 0, x, 0));
}

static size_t contiguous_bytes(struct row row, size_t x)
{
    size_t column = gen_tile_column_width(row.tiling);

    return row.tiling == GEN_LINEAR ? SIZE_MAX : column - ((row.first + x) & (column - 1));
}

uint8_t *place_address(const struct place *place)
{
    return byte_of(row_of(place, 0, 0), 0);
}

static void copy_row(struct row to, struct row from, size_t width)
{
    const size_t column = gen_tile_column_width(GEN_TILED_Y);

    for (size_t x = 0, run; x < width; x += run) {
        run = MIN(MIN(contiguous_bytes(to, x), contiguous_bytes(from, x)), width - x);

        /* The usual size of a run in a tile becomes one instruction. */
        if (run == column)
            memmove(byte_of(to, x), byte_of(from, x), column);
        else
            memmove(byte_of(to, x), byte_of(from, x), run);
    }
}

void copy_box(const struct place *to, const struct place *from, struct extent size)
{
    for (size_t z = 0; z < size.z; z++)
        for (size_t y = 0; y < size.y; y++)
            copy_row(row_of(to, y, z), row_of(from, y, z), size.x);
}

void fill_box(const struct place *to, struct extent size, const uint8_t pattern[MAX_PATTERN_BYTES])
{
    uint8_t block[64 * MAX_PATTERN_BYTES];
    size_t block_size = MIN(sizeof(block), size.x);

    for (size_t filled = 0; filled < block_size; filled += MAX_PATTERN_BYTES)
        memcpy(block + filled, pattern, MAX_PATTERN_BYTES);

    for (size_t z = 0; z < size.z; z++) {
        for (size_t y = 0; y < size.y; y++) {
            struct row row = row_of(to, y, z);

            for (size_t x = 0; x < size.x; x += block_size, row.first += block_size)
                copy_row(row, (struct row){.base = block}, MIN(block_size, size.x - x));
        }
    }
}
