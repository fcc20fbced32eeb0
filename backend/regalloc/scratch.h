/* The part of a thread's scratch that holds spilled registers, and the messages that reach it. */
#pragma once

#include "backend/mir/mir.h"

/* Which registers' worth of scratch are free. */
struct spill_area {
    struct mir_function *function;
    uint64_t *free;
    uint32_t lowest_free; /* None is free below it. */
};

/* All that lies above what the function and its callees have taken so far. */
struct spill_area spill_area_new(struct mir_function *function);

/* `bytes` is a power of two, from one register to 64. Returns false when scratch is full. */
bool take_slot(struct spill_area *area, unsigned bytes, uint32_t *offset);
void return_slot(struct spill_area *area, unsigned bytes, uint32_t offset);

/* These move all of `vreg`, whatever lanes are enabled. `before` may be NULL, as for mir_insert. */
void insert_fill(struct mir_function *function, struct mir_block *block, struct mir_inst *before,
                 uint32_t vreg, uint32_t offset);
void insert_spill(struct mir_function *function, struct mir_block *block, struct mir_inst *before,
                  uint32_t vreg, uint32_t offset);
