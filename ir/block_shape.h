/* A block of an image, as a media block message lays it out in registers: row after row, each padded to a
 * power of two. */
#pragma once

#include "support/util.h"

struct block_shape {
    unsigned x, y;          /* From the place that the kernel names. Like the width, x is in bytes. */
    unsigned width, height; /* Both are zero for no block. */
};

/* The part of the block that lies in `bytes` of its registers from `first` on. `bytes` is a power of two that
 * divides `first`. */
static inline struct block_shape block_part(unsigned width, unsigned height, unsigned first, unsigned bytes)
{
    unsigned pitch = 1U << log2_ceil(width);
    struct block_shape part = {.x = first % pitch, .y = first / pitch};

    if (part.x < width && part.y < height) {
        part.width = MIN(width - part.x, bytes);
        part.height = MIN(height - part.y, div_round_up(bytes, pitch));
    }
    return part;
}
