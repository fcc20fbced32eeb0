/* The table of guards, for the compiler, the binary's reader, the driver and the listings. */
#pragma once

#include <cruller/program.h>

#include "support/text.h"

enum { PROGRAM_MAX_GUARDS = 1024 }; /* Of a variant. */

/* Under CRULLER_GUARD_OWN_GROUPS. Ids are then far from wrapping. */
enum { PROGRAM_MAX_COARSENED_SIZE = 1 << 28, PROGRAM_MAX_ITEMS_PER_LANE = 64 };

enum { PROGRAM_TILE_SIDE = 4 }; /* See `lanes_in_tiles`. */

/* How many work-items a group of coarsened code covers along an axis. */
static inline uint32_t program_group_span(const struct cruller_kernel *code, unsigned axis)
{
    return code->items_per_lane[axis] * code->lanes_per_group[axis];
}

static inline uint32_t program_items_per_lane(const struct cruller_kernel *code)
{
    return MAX(code->items_per_lane[0] * code->items_per_lane[1] * code->items_per_lane[2], 1);
}

/* What a guard's index names. */
enum guard_subject {
    GUARD_OF_PROPERTY, /* Nothing, and the guard has no number either. */
    GUARD_OF_LAUNCH,   /* Nothing. */
    GUARD_OF_AXIS,
    GUARD_OF_ARGUMENT,
};

struct guard_info {
    const char *name;
    enum guard_subject subject;
    enum cruller_field_kind field; /* The number that it tests, which is one that a kernel can read. */
};

/* NULL for a guard of a later Cruller. The other functions, but for those that print, take no such guard. */
const struct guard_info *guard_info(const struct cruller_guard *guard);

/* Of a guard that has a number. */
struct cruller_field guard_field(const struct cruller_guard *guard);
bool guard_admits(const struct cruller_guard *guard, uint64_t number);

/* The guard, but for its value, that tests what the kernel reads in a valid field. False if there is none. */
bool guard_for_field(const struct cruller_kernel *kernel, const struct cruller_field *field,
                     struct cruller_guard *guard);

bool guard_is_valid(const struct cruller_kernel *kernel, const struct cruller_guard *guard);
bool guards_include(const struct cruller_guard *guards, size_t count, enum cruller_guard_kind kind);

/* As in "rows, local size y = 8, n multiple of 4". */
void guards_print(const struct cruller_variant *variant, struct text *out);
