/* What the driver tells the simulator about a walker. The note lies in the padding after the walker's
 * interface descriptor, where no chip reads it, so a batch is the same on both. Its pointers are the host's,
 * and hold until the batch has ended. */
#pragma once

#include "support/util.h"

enum { WALKER_NOTE_MARK = 0x4c525243 };

struct walker_note {
    uint32_t mark;
    const char *kernel; /* Its name. */

    /* The same for walkers that are pieces of one launch, whose groups need no order among themselves. */
    const void *launch;
};
