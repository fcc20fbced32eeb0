/* Live ranges, along the order in which the blocks run. An instruction reads at an even position and writes
 * at the next. */
#pragma once

#include "backend/mir/mir.h"

/* From `start` up to but not including `end`. A new one starts at each definition, unless lanes wait. */
struct segment {
    uint32_t start, end;
    uint32_t copy_of;  /* The source, if a copy starts it. */
    bool is_rewritten; /* Some lanes get a new value within it, while others wait. */
    struct segment *next;
    struct segment *skip; /* A later one of its class, or NULL. See last_ending_by. */
};

struct ranges {
    struct segment **of;   /* By register, ascending. */
    uint32_t *block_start; /* By block, and one more for the end. */
    uint32_t length;
    uint32_t peak; /* Where peak_pressure found it. */
};

/* Both start by clearing the scratch arena, in which the ranges and all that is built on them live.
 *
 * Lanes that wait for a later block keep their values meanwhile, and the first counts that. But an
 * instruction on a register of the same shape leaves those alone, since it writes only the lanes that run.
 * The second is for those, and finds only the ranges of the registers that are `wanted`. */
struct ranges find_ranges(struct mir_function *function);
struct ranges find_ranges_of_running_lanes(struct mir_function *function, const bool *wanted);

/* The most bytes that are live at once. */
unsigned peak_pressure(const struct mir_function *function, struct ranges *ranges);

/* Sets of registers that share a location. */
struct classes {
    struct ranges ranges; /* Of a whole class, under its leader. */
    uint32_t *parent;
    struct segment **bookmark; /* Where a search of the class last ended, or NULL. */
};

struct classes classes_new(struct mir_function *function, struct ranges ranges);
uint32_t class_leader(const struct classes *classes, uint32_t vreg);
bool classes_interfere(const struct classes *classes, uint32_t a, uint32_t b);
void classes_merge(struct classes *classes, uint32_t leader, uint32_t other);
