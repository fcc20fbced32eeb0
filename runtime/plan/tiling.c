/* A launch that finds its bytes in the last-level cache is spared a trip to DRAM. They are there if little
 * else was touched since an earlier launch had them.
 *
 * All launches advance by a tile in each step, and one that depends on another lags a step behind it. So
 * bytes wait for as many steps as the two lags differ, and a step touches one tile's share of the bytes of
 * all launches. To keep bytes that wait longer takes smaller tiles, and so more steps, each of which costs a
 * stall. This tries each number of launches and each length of wait, and takes the best by an estimate in
 * which a launch is bound by either its instructions or DRAM. */
#include "runtime/plan/tiling.h"

#include <math.h>

#include "runtime/plan/cuts.h"
#include "runtime/plan/regions.h"

enum {
    /* The processor uses the cache too, and halos wait a step longer. */
    CACHE_SHARES = 2,
    MAX_WAIT = 4,
    MAX_TILES_ALONG = 1024,

    /* Smaller tiles would use only parts of pages. */
    LEAST_TILE_ROWS = 32,
    LEAST_TILE_COLUMNS = 128,

    /* Beyond the stall itself, the chip drains and fills; and the host has to plan each box. */
    STALLS_IN_STEP = 2,
    BOX_CLOCKS = 1500,

    MAX_FORCED_TILES = 5,
};

/* Less lies within the error of the estimate. */
#define LEAST_GAIN 0.04F

/* By the number of steps for which they wait. */
struct reuse {
    float bytes[MAX_WAIT + 1];
};

struct candidate {
    struct launch *launch;
    unsigned lag;
    float bytes, distinct_bytes, busy_clocks; /* What is both read and written counts twice in the first. */
    struct reuse reuse;
};

struct chooser {
    const struct i915_node *node;
    struct candidate candidates[MAX_PLANNED_LAUNCHES];
    unsigned count;
    unsigned followers[DIRECTION_COUNT]; /* So many of the launches can be cut that way. */
    float cache_bytes, clocks_per_byte;
};

/* Zero if the chip has no such cache. */
static uint64_t cache_share(const struct gen_device *chip)
{
    const struct gen_cache_shape *llc = &chip->timing->caches.llc;

    return (uint64_t)llc->sets * llc->ways * GEN_CACHE_LINE_BYTES / CACHE_SHARES;
}

/* A write is spared only if the line is still dirty. */
static float shared_bytes(const struct region *region, const struct launch *earlier)
{
    float bytes = 0;

    for (const struct region *other = earlier->regions; other < earlier->regions + earlier->region_count;
         other++)
        if ((other->is_written || !region->is_written) && sets_meet(region->bytes, other->bytes))
            bytes = MAX(bytes, (float)MIN(set_size(region->bytes), set_size(other->bytes)));
    return bytes;
}

static void find_reuse(struct chooser *c, struct candidate *user, const struct region *region)
{
    float between = user->distinct_bytes / 2;

    for (const struct candidate *earlier = user; earlier-- > c->candidates;) {
        float bytes = shared_bytes(region, earlier->launch);
        unsigned wait = MAX(user->lag, earlier->lag) - MIN(user->lag, earlier->lag);

        if (bytes > 0) {
            bool stays_anyway = between + earlier->distinct_bytes / 2 <= c->cache_bytes * CACHE_SHARES;

            if (!stays_anyway && wait <= MAX_WAIT)
                user->reuse.bytes[MAX(wait, 1)] += bytes;
            return;
        }
        between += earlier->distinct_bytes;
    }
}

static bool any_formats_clash(const struct launch *a, const struct launch *b)
{
    for (const struct region *first = a->regions; first < a->regions + a->region_count; first++)
        for (const struct region *second = b->regions; second < b->regions + b->region_count; second++)
            if (formats_clash(first, second) && sets_meet(first->bytes, second->bytes))
                return true;
    return false;
}

/* Tiles of two launches may share a cache line, which the sampler must not see in two formats. */
static bool add_candidate(struct chooser *c, struct launch *launch)
{
    const uint32_t *global = launch->outline->global;
    float items = (float)global[0] * (float)global[1] * (float)global[2];
    struct candidate *added = &c->candidates[c->count];

    *added = (struct candidate){
        .launch = launch, .busy_clocks = items * launch->kernel->clocks_per_item / (float)c->node->eu_count};
    for (const struct candidate *earlier = c->candidates; earlier < added; earlier++) {
        const struct launch *other = earlier->launch;

        if (any_formats_clash(launch, other))
            return false;
        if (regions_conflict(launch->regions, launch->region_count, other->regions, other->region_count))
            added->lag = MAX(added->lag, earlier->lag + 1);
    }
    for (uint32_t i = 0; i < launch->region_count; i++) {
        float bytes = (float)set_size(launch->regions[i].bytes);

        added->bytes += bytes;
        if (!regions_conflict(&launch->regions[i], 1, launch->regions, i))
            added->distinct_bytes += bytes;
    }
    for (uint32_t i = 0; i < launch->region_count; i++)
        find_reuse(c, added, &launch->regions[i]);
    c->count++;
    return true;
}

static float clocks_of(const struct chooser *c, const struct candidate *candidate, unsigned wait)
{
    float bytes = candidate->bytes;

    for (unsigned i = 1; i <= wait; i++)
        bytes -= candidate->reuse.bytes[i];
    return MAX(candidate->busy_clocks, bytes * c->clocks_per_byte);
}

static bool has_reuse(const struct chooser *c)
{
    for (const struct candidate *candidate = c->candidates; candidate < c->candidates + c->count; candidate++)
        if (clocks_of(c, candidate, MAX_WAIT) < clocks_of(c, candidate, 0))
            return true;
    return false;
}

/* A launch that needs most of an earlier one, as a transposition does, ends those that can be cut. */
static unsigned count_followers(struct launch *const *launches, unsigned count, enum direction direction)
{
    uint32_t cuts[MAX_PLANNED_LAUNCHES] = {0};
    unsigned followers = 0;

    while (followers < count && groups_along(launches[followers], direction) > 1)
        followers++;
    advance_cuts(launches, followers, direction, 1, 2, cuts);
    for (unsigned i = 0; i < followers; i++)
        if (cuts[i] < div_round_up(groups_along(launches[i], direction), 4))
            return i;
    return followers;
}

static uint32_t most_tiles(const struct chooser *c, unsigned count, enum direction direction)
{
    const struct launch *first = c->candidates[0].launch;
    uint32_t tiles = MAX_TILES_ALONG;

    if (count > c->followers[direction])
        return 1;
    if (direction == INNER)
        tiles = MIN(tiles, items_along(first, INNER) / LEAST_TILE_COLUMNS);
    else if (first->outline->global[2] == 1)
        tiles = MIN(tiles, items_along(first, OUTER) / LEAST_TILE_ROWS);
    for (unsigned i = 0; i < count; i++)
        tiles = MIN(tiles, groups_along(c->candidates[i].launch, direction));
    return MAX(tiles, 1);
}

/* Bands if they are thick enough, or else tiles near a square. False if there cannot be so many. */
static bool shape_tiles(const struct chooser *c, uint32_t wanted, struct tiling *tiling)
{
    const struct launch *first = c->candidates[0].launch;
    uint32_t most_outer = most_tiles(c, tiling->count, OUTER),
             most_inner = most_tiles(c, tiling->count, INNER);
    uint32_t outer = wanted;

    if (wanted > most_outer * most_inner)
        return false;
    if (wanted > most_outer) {
        float aspect = (float)items_along(first, OUTER) / (float)items_along(first, INNER);
        uint32_t of_squares = lroundf(sqrtf((float)wanted * aspect));

        outer = MIN(MAX(of_squares, div_round_up(wanted, most_inner)), most_outer);
    }
    tiling->tiles[OUTER] = outer;
    tiling->tiles[INNER] = div_round_up(wanted, outer);
    return true;
}

/* Returns the clocks that it saves, less the margin. */
static float try_tiling(const struct chooser *c, unsigned wait, struct tiling *tiling)
{
    float stall = c->node->chip->timing->latency.launch;
    float bytes = 0, gain = 0;
    unsigned depth = 0;

    for (unsigned i = 0; i < tiling->count; i++) {
        const struct candidate *candidate = &c->candidates[i];

        tiling->lags[i] = candidate->lag;
        tiling->clocks[i] = clocks_of(c, candidate, wait);
        gain += clocks_of(c, candidate, 0) * (1 - LEAST_GAIN) - tiling->clocks[i];
        bytes += candidate->distinct_bytes;
        depth = MAX(depth, candidate->lag);
    }
    if (!shape_tiles(c, MAX((uint32_t)ceilf(bytes * (float)wait / c->cache_bytes), 2), tiling))
        return 0;

    float tiles = (float)(tiling->tiles[OUTER] * tiling->tiles[INNER]);
    return gain - (tiles - 1) * (STALLS_IN_STEP * stall + (float)(tiling->count * BOX_CLOCKS));
}

/* For tests: as many launches as can be, in a few tiles whose shape varies with their sizes. */
static struct tiling force_tiling(const struct chooser *c)
{
    struct tiling tiling = {.count = c->count > 1 ? c->count : 0};
    uint32_t choice = c->count;

    for (unsigned i = 0; i < c->count; i++) {
        tiling.lags[i] = c->candidates[i].lag;
        tiling.clocks[i] = clocks_of(c, &c->candidates[i], 0);
        choice += groups_along(c->candidates[i].launch, OUTER);
    }
    tiling.tiles[OUTER] = 1 + choice % MAX_FORCED_TILES;
    tiling.tiles[INNER] = 1 + choice / MAX_FORCED_TILES % MAX_FORCED_TILES;
    return tiling;
}

struct tiling choose_tiling(const struct i915_node *node, enum planning setting,
                            struct launch *const *launches, unsigned count)
{
    struct chooser c = {
        .node = node,
        .cache_bytes = (float)cache_share(node->chip),
        .clocks_per_byte = (float)node->chip->timing->line.dram / GEN_PORT_CLOCK / GEN_CACHE_LINE_BYTES,
    };
    struct tiling best = {0};
    float best_gain = 0;

    while (c.count < count)
        if (!add_candidate(&c, launches[c.count]))
            break;
    if (setting == PLANNING_ALWAYS)
        return force_tiling(&c);
    if (!cache_share(node->chip) || !has_reuse(&c))
        return best;

    c.followers[OUTER] = count_followers(launches, c.count, OUTER);
    c.followers[INNER] = count_followers(launches, c.count, INNER);
    for (unsigned length = 2; length <= c.count; length++) {
        for (unsigned wait = 1; wait <= MAX_WAIT; wait++) {
            struct tiling tiling = {.count = length};
            float gain = try_tiling(&c, wait, &tiling);

            if (gain > best_gain) {
                best = tiling;
                best_gain = gain;
            }
        }
    }
    return best;
}
