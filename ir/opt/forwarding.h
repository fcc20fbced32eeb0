/* What the passes share that give a load the dwords of an earlier access. */
#pragma once

#include "ir/ir.h"

/* Whether `inner` is whole dwords of `outer`, or the start of one. `dword` gets the number of the first. */
bool ir_is_part_of(const struct ir_inst *inner, const struct ir_inst *outer, unsigned *dword);

/* What a load or a store has for `bytes` from that dword on, as ir_replace_extracts takes it. */
struct ir_inst **ir_dwords_from(struct ir_function *function, struct ir_inst *access, unsigned first,
                                unsigned bytes);
