#include "runtime/program/groups.h"

#include "program/guards.h"

enum { MIN_BUSY_PERCENT = 85 };

/* The largest divisor of `number` up to `limit` that is a multiple of `step`, which divides it too. */
static uint32_t largest_divisor(uint32_t number, uint32_t step, uint32_t limit)
{
    uint32_t divisor = MIN(number, limit) / step * step;

    while (number % divisor)
        divisor -= step;
    return divisor;
}

static bool has_images(const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->arg_count; i++)
        if (code->args[i].kind == CRULLER_ARG_IMAGE)
            return true;
    return false;
}

/* Rows start at most `first_width` long, and grow last, into what room the other axes leave. */
static void divide(struct ndrange *range, uint32_t step_x, uint32_t step_y, uint32_t first_width,
                   uint32_t limit)
{
    uint32_t *local = range->local;

    local[0] = largest_divisor(range->global[0], step_x, first_width);
    local[1] = largest_divisor(range->global[1], step_y, limit / local[0]);
    local[2] = largest_divisor(range->global[2], 1, limit / (local[0] * local[1]));
    local[0] = largest_divisor(range->global[0], step_x, limit / (local[1] * local[2]));
}

/* Long rows suit buffers; images are tiled, and suit groups that are closer to a square. */
static void choose_freely(struct ndrange *range, const struct cruller_kernel *code, uint32_t limit)
{
    const uint32_t *global = range->global;
    uint32_t *local = range->local, width = MIN(code->simd_width, limit);

    /* Whole threads, where the sizes allow. */
    if (code->lanes_in_tiles && global[0] % PROGRAM_TILE_SIDE == 0 && global[1] % PROGRAM_TILE_SIDE == 0) {
        uint32_t step_x = MAX(MIN(global[0] & -global[0], width / PROGRAM_TILE_SIDE), PROGRAM_TILE_SIDE);
        divide(range, step_x, PROGRAM_TILE_SIDE, 1U << log2_ceil(2 * limit) / 2, limit);
    } else {
        divide(range, global[0] % width ? 1 : width, 1, has_images(code) ? width : limit, limit);
    }

    /* A size with no good divisor would leave most lanes idle. */
    if (code->allows_uneven_groups && local[0] * local[1] * local[2] < code->simd_width)
        local[0] = MIN(global[0], limit / (local[1] * local[2]));
}

/* Groups of a single row, the longest that keep most lanes busy. */
static bool choose_single_rows(struct ndrange *range, const struct cruller_kernel *code, uint32_t limit)
{
    uint32_t length = range->global[0];

    for (uint32_t width = MIN(length, limit); width; width--) {
        if (length % width && !code->allows_uneven_groups)
            continue;

        uint64_t lanes =
            length / width * align_up(width, code->simd_width) + align_up(length % width, code->simd_width);
        if (UINT64_C(100) * length >= MIN_BUSY_PERCENT * lanes) {
            range->local[0] = width;
            range->local[1] = range->local[2] = 1;
            return true;
        }
    }
    return false;
}

void choose_groups(struct ndrange *range, const struct cruller_kernel *general,
                   const struct cruller_variant *variant, uint32_t limit)
{
    const struct cruller_kernel *code = variant ? &variant->code : general;
    bool needs_rows = variant && guards_include(variant->guards, variant->guard_count, CRULLER_GUARD_ROWS);

    choose_freely(range, code, limit);
    if (!needs_rows || threads_lie_in_rows(range, code->simd_width))
        return;
    if (range->global[0] % code->simd_width == 0)
        divide(range, code->simd_width, 1, has_images(code) ? code->simd_width : limit, limit);
    else if (!choose_single_rows(range, code, limit))
        choose_freely(range, general, limit);
}

struct ndrange range_to_walk(const struct cruller_kernel *code, const struct ndrange *range)
{
    struct ndrange walked = *range;

    for (unsigned axis = 0; axis < 3 && code->items_per_lane[0]; axis++) {
        walked.local[axis] = code->lanes_per_group[axis];
        walked.global[axis] =
            div_round_up(range->global[axis], program_group_span(code, axis)) * walked.local[axis];
    }
    return walked;
}

bool threads_lie_in_rows(const struct ndrange *range, uint32_t simd_width)
{
    const uint32_t *local = range->local;

    return local[1] * local[2] == 1 || (local[0] % simd_width == 0 && range->global[0] % simd_width == 0);
}
