/* The registers that a message needs side by side. */
#pragma once

#include "backend/regalloc/ranges.h"

struct group {
    uint32_t count;
    uint32_t members[MIR_MAX_PARTS]; /* Leaders of classes, all of one shape. */
};

struct groups {
    struct classes classes;
    struct group **of; /* By leader; NULL for one that stands alone. */
};

/* With `coalesce`, values move into the places that messages want them in, where they can. */
struct groups find_groups(struct mir_function *function, struct ranges ranges, bool coalesce);

/* Coalescing can find that a message's two payloads hold the same value, but they must not share a register.
 */
bool payloads_overlap(const struct mir_function *function, const struct groups *groups);
