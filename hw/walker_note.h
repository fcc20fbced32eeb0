/* What the driver tells the simulator about a walker. The note lies in the padding after the walker's
 * interface descriptor, where no chip reads it, so a batch is the same on both. Its pointers are the host's,
 * and hold until the batch has ended. */
#pragma once

#include "hw/formats.h"

enum { WALKER_NOTE_MARK = 0x4c525243 };

/* Addresses of the host: `size` bytes, and then as many again at each of `repeats` pitches. */
struct stated_range {
    int64_t start, size, repeats, pitch;
    bool is_written;
};

/* The memory of an argument. Its ranges count its bytes row by row, even if it is tiled. */
struct stated_argument {
    int64_t start, size;
    enum gen_tiling tiling;
    uint32_t pitch;
    bool is_swizzled;
};

/* All that a box of work-groups writes, and all of its arguments on which that depends. */
struct statement {
    struct statement *earlier; /* For another box of the launch, or NULL. */
    uint32_t first_group[3], end_group[3];
    uint32_t argument_count, range_count;
    struct stated_argument *arguments;
    struct stated_range ranges[];
};

/* The driver may add to it while the simulator reads it. */
typedef _Atomic(struct statement *) statement_list;

struct walker_note {
    uint32_t mark;
    const char *kernel; /* Its name. */

    /* The same for walkers that are pieces of one launch, whose groups need no order among themselves. */
    const void *launch;
    const statement_list *statements; /* May be NULL. */
};
