/* Where in the source a value of LLVM comes from. */
#pragma once

#include <cruller/program.h>
#include <llvm-c/Core.h>

#include "support/arena.h"
#include "support/util.h"

/* With -g, the debug line of each instruction is a position: its line, and above that the number of its file
 * among the program's sources. 0 is none. */
enum { POSITION_LINE_BITS = 22 };

static inline uint32_t pack_position(uint32_t source, uint32_t line)
{
    return !line || line >> POSITION_LINE_BITS || source >> (32 - POSITION_LINE_BITS)
               ? 0
               : source << POSITION_LINE_BITS | line;
}

static inline struct cruller_line unpack_position(uint32_t position, uint32_t offset)
{
    return (struct cruller_line){offset, position >> POSITION_LINE_BITS,
                                 position & low_mask(POSITION_LINE_BITS)};
}

/* "FILE:LINE: " of an instruction, a function or a variable, or else of what uses it or holds it. "" if the
 * module has no lines. `value` may be NULL. */
const char *position_of(struct arena *arena, LLVMValueRef value);
