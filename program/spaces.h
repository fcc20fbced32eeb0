/* The spaces of memory in Gen IR, whose numbers binaries store, and the rules for moving and merging
 * accesses. The LLVM chain and Gen IR both go by these. */
#pragma once

#include <stdbool.h>

/* All addresses but a global one are 32-bit offsets. */
enum ir_space {
    IR_SPACE_GLOBAL,
    IR_SPACE_LOCAL,
    IR_SPACE_PRIVATE,
    IR_SPACE_DATA,
    IR_SPACE_PRINTF,
    IR_SPACE_ARG, /* Plus the number of the argument. The far fields come after the last. */
};

/* One message moves up to so many for each lane. A merged access never reaches past the ends of its parts,
 * since a dword that runs over the end of a buffer reads as zero. */
enum { IR_MAX_ACCESS_BYTES = 16 };

static inline bool ir_is_buffer(unsigned space)
{
    return space == IR_SPACE_GLOBAL || space >= IR_SPACE_ARG;
}

static inline bool ir_spaces_overlap(unsigned a, unsigned b, bool either_is_restrict)
{
    if (a == b)
        return true;
    /* An address of unknown origin may have come from a restricted argument, or from the program's data. */
    if (a == IR_SPACE_GLOBAL || b == IR_SPACE_GLOBAL)
        return (ir_is_buffer(a) || a == IR_SPACE_DATA) && (ir_is_buffer(b) || b == IR_SPACE_DATA);
    return ir_is_buffer(a) && ir_is_buffer(b) && !either_is_restrict;
}
