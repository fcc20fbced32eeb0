/* The memory that a launch, or a box of its work-groups, can read and write. */
#pragma once

#include "hw/formats.h"
#include "program/footprint.h"

/* Bytes by their addresses on the host, in which all aliases agree. A tiled image counts as linear. */
struct region {
    struct strided_set bytes;
    bool is_written;
    const void *sampled_as; /* Stands for the format in which the sampler reads them. NULL if it does not. */
};

enum { MAX_USES = 24, MAX_REGIONS = 2 * MAX_USES };

/* Elements with coordinates: an image's texels, or what the work-items of a copy move. */
struct grid {
    uint32_t element_bytes; /* Zero if there is no grid. */
    uint32_t size[3];
    int64_t offset, row_pitch, slice_pitch;
};

/* A memory object, as an argument. */
struct use {
    uint32_t arg;
    int64_t start, size;
    bool is_written;
    const void *sampled_as;
    struct grid grid;

    /* For the simulator, which sees the bytes where they really are. */
    enum gen_tiling tiling;
    uint32_t row_pitch;
    bool is_swizzled;
};

/* What finds the regions of any part of a launch, whose groups all have one size and may run in any order. */
struct outline {
    /* Has the footprint. NULL for a copy or a fill, whose work-items each have one element of each grid. */
    const struct cruller_kernel *kernel;
    struct use uses[MAX_USES];
    uint32_t use_count;
    bool is_large; /* Enough to be worth waiting for the launches that follow. */
    bool
        keeps_order; /* Its arguments overlap, so its groups start in the usual order: in bands, not tiles. */
    uint32_t global[3], local[3];       /* As the application gave them. */
    uint32_t group_extent[3];           /* The work-items along a group of the walker. */
    struct region regions[MAX_REGIONS]; /* Of all groups. */
    uint64_t *fields;                   /* For the footprint. */

    /* Room to work in, since the application's thread may have little stack. */
    struct region remainder[MAX_REGIONS];
    uint32_t remainder_count;
    struct strided_set sets[];
};

static inline struct region whole_region(const struct use *use)
{
    return (struct region){set_between(use->start, use->start + use->size - 1), use->is_written,
                           use->sampled_as};
}

/* The box is in groups of the walker. Returns the number of regions. */
unsigned find_regions(struct outline *outline, const struct group_box *box,
                      struct region regions[MAX_REGIONS]);

/* Whether the whole launch is known to write every one of those bytes. */
bool surely_writes(struct outline *outline, struct strided_set bytes);

/* The sampler's cache cannot hold one address in two formats. */
static inline bool formats_clash(const struct region *a, const struct region *b)
{
    return a->sampled_as && b->sampled_as && a->sampled_as != b->sampled_as;
}

/* Whether their users must keep their order. */
bool regions_conflict(const struct region *a, unsigned a_count, const struct region *b, unsigned b_count);
