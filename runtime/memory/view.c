/* A box is copied row by row, each in the runs that are contiguous on both sides.
 *
 * A Y tile has runs of only 16 bytes. So between those and linear memory, blocks of four rows by four runs
 * are transposed in registers, which reads and writes whole cache lines, and only the margins go by runs.
 * Large copies are written with non-temporal stores. */
#include "runtime/memory/view.h"

#include <emmintrin.h>
#include <string.h>

#include "hw/commands.h"
#include "hw/device.h"

/* A copy of this size would only push everything else out of the caches, so it is written past them. */
enum { MIN_STREAMED_BYTES = 4 << 20, MIN_STREAMED_RUN = 1024 };
enum { MAX_PREFETCHED_ROW = 4 * GEN_PAGE_BYTES };

/* Four rows of four columns are whole cache lines both in tiles and in linear memory. */
enum { COLUMN_BYTES = sizeof(__m128i), BLOCK_ROWS = 4, BLOCK_BYTES = BLOCK_ROWS * COLUMN_BYTES };

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* One row of a box. */
struct row {
    uint8_t *base; /* Where x is 0. */
    size_t first;
    enum gen_tiling tiling;
    bool is_swizzled;
};

static size_t first_tiled_row(const struct place *place, size_t z)
{
    return (place->origin.z + z) * (place->view.slice_pitch / place->view.row_pitch) + place->origin.y;
}

static size_t row_offset(const struct place *place, size_t y, size_t z)
{
    const struct view *view = &place->view;

    if (view->tiling == GEN_LINEAR)
        return (place->origin.z + z) * view->slice_pitch + (place->origin.y + y) * view->row_pitch;
    return gen_tiled_offset(view->tiling, view->row_pitch, 0, first_tiled_row(place, z) + y);
}

static size_t offset_in_row(enum gen_tiling tiling, size_t x)
{
    return tiling == GEN_LINEAR ? x : gen_tiled_offset(tiling, 0, x, 0);
}

static struct row row_of(const struct place *place, size_t y, size_t z)
{
    return (struct row){place->view.base + row_offset(place, y, z), place->origin.x, place->view.tiling,
                        place->view.is_swizzled};
}

static uint8_t *swizzle_if(bool is_swizzled, enum gen_tiling tiling, uint8_t *byte)
{
    return is_swizzled ? (uint8_t *)gen_swizzled_offset(tiling, (uintptr_t)byte) : byte;
}

static uint8_t *byte_of(struct row row, size_t x)
{
    return swizzle_if(row.is_swizzled, row.tiling, row.base + offset_in_row(row.tiling, row.first + x));
}

static size_t contiguous_bytes(struct row row, size_t x)
{
    size_t column = gen_tile_column_width(row.tiling);

    if (row.is_swizzled)
        column = MIN(column, GEN_CACHE_LINE_BYTES);
    return row.tiling == GEN_LINEAR ? SIZE_MAX : column - ((row.first + x) & (column - 1));
}

size_t place_offset(const struct place *place)
{
    return row_offset(place, 0, 0) + offset_in_row(place->view.tiling, place->origin.x);
}

uint8_t *place_address(const struct place *place)
{
    return place->view.base + place_offset(place);
}

/* Four places, `stride` apart. In swizzled tiles every other one is off by `skew`. */
struct comb {
    uint8_t *first;
    size_t stride;
    ptrdiff_t skew;
};

static ALWAYS_INLINE uint8_t *tooth(struct comb comb, size_t index)
{
    return comb.first + index * comb.stride + (index % 2 ? comb.skew : 0);
}

/* Writes one cache line, from four columns. */
static ALWAYS_INLINE void copy_line(uint8_t *to, struct comb from, bool is_streamed)
{
    __m128i columns[BLOCK_ROWS];

#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        columns[i] = _mm_loadu_si128((const __m128i *)tooth(from, i));
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        if (is_streamed)
            _mm_stream_si128((__m128i *)to + i, columns[i]);
        else
            _mm_storeu_si128((__m128i *)to + i, columns[i]);
    }
}

/* A load waits for any recent store to the same place in another page, and a streamed store is slow to end.
 * So each page is copied in the direction in which the loads stay clear of the stores. */
static void stream_bytes(uint8_t *to, uint8_t *from, size_t size, size_t lookahead)
{
    size_t done = -(uintptr_t)to % BLOCK_BYTES;
    bool is_reversed = ((uintptr_t)to - (uintptr_t)from) % GEN_PAGE_BYTES - 1 < GEN_PAGE_BYTES / 2;

    memcpy(to, from, done);
    while (size - done >= BLOCK_BYTES) {
        size_t part = MIN((size - done) / BLOCK_BYTES * BLOCK_BYTES, GEN_PAGE_BYTES);

        for (size_t i = 0; i < part; i += BLOCK_BYTES) {
            size_t at = done + (is_reversed ? part - BLOCK_BYTES - i : i);

            __builtin_prefetch(from + done + i + lookahead);
            copy_line(to + at, (struct comb){from + at, COLUMN_BYTES, 0}, true);
        }
        done += part;
    }
    memcpy(to + done, from + done, size - done);
}

/* Streams if `lookahead` is given: the distance to source bytes that will be needed soon. */
static void copy_row(struct row to, struct row from, size_t width, size_t lookahead)
{
    for (size_t x = 0, run; x < width; x += run) {
        uint8_t *target = byte_of(to, x), *source = byte_of(from, x);

        run = MIN(MIN(contiguous_bytes(to, x), contiguous_bytes(from, x)), width - x);
        if (run == COLUMN_BYTES)
            memmove(target, source, COLUMN_BYTES);
        else if (lookahead && run >= MIN_STREAMED_RUN && (target + run <= source || source + run <= target))
            stream_bytes(target, source, run, lookahead);
        else
            memmove(target, source, run);
    }
}

/* A part of one slice of a box. */
struct area {
    size_t left, right, top, bottom, z;
};

static void copy_rows(const struct place *to, const struct place *from, struct area area)
{
    size_t width = area.right - area.left, lookahead = 0;

    if (width * (area.bottom - area.top) >= MIN_STREAMED_BYTES)
        lookahead = width <= MAX_PREFETCHED_ROW ? from->view.row_pitch : GEN_PAGE_BYTES;
    for (size_t y = area.top; width && y < area.bottom; y++) {
        struct row target = row_of(to, y, area.z), source = row_of(from, y, area.z);

        target.first += area.left;
        source.first += area.left;
        copy_row(target, source, width, lookahead);
    }
    if (lookahead)
        _mm_sfence();
}

static ALWAYS_INLINE void transpose_block(struct comb to, struct comb from, size_t lookahead,
                                          bool is_streamed)
{
#pragma GCC unroll 4
    for (size_t line = 0; line < BLOCK_ROWS; line++)
        __builtin_prefetch(tooth(from, line) + lookahead);
#pragma GCC unroll 4
    for (size_t line = 0; line < BLOCK_ROWS; line++)
        copy_line(tooth(to, line), (struct comb){from.first + line * COLUMN_BYTES, from.stride, from.skew},
                  is_streamed);
}

/* The lines of a block, whose first byte is at `x` in row `y`. */
static ALWAYS_INLINE struct comb block_in_tiles(const struct view *tiles, size_t x, size_t y,
                                                bool is_swizzled)
{
    const size_t stride = gen_tiled_offset(GEN_TILED_Y, 0, COLUMN_BYTES, 0);
    uint8_t *plain = tiles->base + gen_tiled_offset(GEN_TILED_Y, tiles->row_pitch, x, y);
    uint8_t *first = swizzle_if(is_swizzled, GEN_TILED_Y, plain);
    uint8_t *second = swizzle_if(is_swizzled, GEN_TILED_Y, plain + stride);

    return (struct comb){first, stride, second - (first + stride)};
}

/* The area is whole blocks. Bands of them keep both sides to a few pages at a time. */
static ALWAYS_INLINE void copy_blocks(const struct place *tiled, const struct place *linear, struct area area,
                                      bool fills_tiles, bool is_swizzled, bool is_streamed)
{
    const size_t band_rows = fills_tiles ? 2 * BLOCK_ROWS : gen_tile_height(GEN_TILED_Y);
    const struct view tiles = tiled->view;
    const size_t first_x = tiled->origin.x, first_y = first_tiled_row(tiled, area.z);
    const size_t pitch = linear->view.row_pitch;
    uint8_t *rows = byte_of(row_of(linear, 0, area.z), 0);

    for (size_t band = area.top; band < area.bottom; band += band_rows) {
        for (size_t x = area.left; x < area.right; x += BLOCK_BYTES) {
            for (size_t y = band; y < MIN(band + band_rows, area.bottom); y += BLOCK_ROWS) {
                struct comb in_tile = block_in_tiles(&tiles, first_x + x, first_y + y, is_swizzled);
                struct comb in_rows = {rows + y * pitch + x, pitch, 0};

                if (fills_tiles)
                    transpose_block(in_tile, in_rows, 2 * BLOCK_BYTES, is_streamed);
                else
                    transpose_block(in_rows, in_tile, GEN_PAGE_BYTES, is_streamed);
            }
        }
    }
    if (is_streamed)
        _mm_sfence();
}

/* Between Y tiles and linear memory: the whole blocks at once, and then the margins around them. */
static void copy_across_tiling(const struct place *to, const struct place *from, struct extent size, size_t z)
{
    bool fills_tiles = to->view.tiling == GEN_TILED_Y;
    const struct place *tiled = fills_tiles ? to : from, *linear = fills_tiles ? from : to;
    uintptr_t first = (uintptr_t)byte_of(row_of(to, 0, z), 0);

    /* Blocks start at any column of the tiles; if they can, where they fill whole lines of a linear target.
     */
    size_t start = !fills_tiles && (first - tiled->origin.x) % COLUMN_BYTES == 0 ? first : tiled->origin.x;
    struct area core = {.left = MIN(-start % BLOCK_BYTES, size.x),
                        .top = MIN(-first_tiled_row(tiled, z) % BLOCK_ROWS, size.y),
                        .z = z};

    core.right = size.x - (size.x - core.left) % BLOCK_BYTES;
    core.bottom = size.y - (size.y - core.top) % BLOCK_ROWS;

    bool is_streamed = extent_bytes(size) >= MIN_STREAMED_BYTES &&
                       (fills_tiles || ((first + core.left) | to->view.row_pitch) % BLOCK_BYTES == 0);

    /* Each call gets a loop of its own, with its constants. */
    if (tiled->view.is_swizzled)
        copy_blocks(tiled, linear, core, fills_tiles, true, is_streamed);
    else if (fills_tiles)
        copy_blocks(tiled, linear, core, true, false, is_streamed);
    else
        copy_blocks(tiled, linear, core, false, false, is_streamed);
    copy_rows(to, from, (struct area){0, size.x, 0, core.top, z});
    copy_rows(to, from, (struct area){0, core.left, core.top, core.bottom, z});
    copy_rows(to, from, (struct area){core.right, size.x, core.top, core.bottom, z});
    copy_rows(to, from, (struct area){0, size.x, core.bottom, size.y, z});
}

void copy_box(const struct place *to, const struct place *from, struct extent size)
{
    enum gen_tiling target = to->view.tiling, source = from->view.tiling;
    bool transposes =
        (target == GEN_TILED_Y && source == GEN_LINEAR) || (target == GEN_LINEAR && source == GEN_TILED_Y);

    for (size_t z = 0; z < size.z; z++) {
        if (transposes)
            copy_across_tiling(to, from, size, z);
        else
            copy_rows(to, from, (struct area){0, size.x, 0, size.y, z});
    }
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
                copy_row(row, (struct row){.base = block}, MIN(block_size, size.x - x), 0);
        }
    }
}
