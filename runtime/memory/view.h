/* Boxes of bytes in linear or tiled memory, and copying them on the host. */
#pragma once

#include "hw/formats.h"

struct view {
    uint8_t *base;
    size_t row_pitch, slice_pitch; /* When tiled, a slice is a whole number of rows. */
    enum gen_tiling tiling;
    bool is_swizzled; /* See struct i915_node. The base is then on a tile. */
};

/* A position or a size, in bytes, rows and slices. */
struct extent {
    size_t x, y, z;
};

static inline size_t extent_bytes(struct extent size)
{
    return size.x * size.y * size.z;
}

struct place {
    struct view view;
    struct extent origin;
};

size_t place_offset(const struct place *place); /* From the base. */
uint8_t *place_address(const struct place *place);
void copy_box(const struct place *to, const struct place *from, struct extent size);

enum { MAX_PATTERN_BYTES = 128 };

void fill_box(const struct place *to, struct extent size, const uint8_t pattern[MAX_PATTERN_BYTES]);
