/* Finds the accesses to a shared object that nothing has ordered.
 *
 * Each batch that lists an exported object, each partner job and each announced access of the processor is a
 * use. When one is submitted, it is paired with every earlier use by another client that it does not follow,
 * by a fence or through a wait of the host. A pair is a fault once both have really touched the object, and
 * one of them has written it. So the verdict does not depend on which of them happened to run first. */
#pragma once

#include "sim/memory.h"
#include "sim/node/fence.h"

struct user {
    const char *name;
    uint64_t client; /* The uses of one client are its own affair. Zero is like no other. */

    /* It learns that its work is done by reading memory, which cannot be seen from here. So whatever it has
     * done when another use is submitted counts as awaited. */
    bool polls_memory;
};

struct sharing {
    struct use *uses; /* Those that a later one might fail to follow. */
    struct overlap *overlaps;
};

/* `fence` must already hold `point`, which is the use's own. The use lasts until sharing_end. */
struct use *sharing_begin(struct sharing *sharing, struct user user, struct point point,
                          const struct fence *fence);

/* Where to note what the use really does. This alone needs no lock. */
atomic_uint *sharing_accesses(struct use *use);

/* These two stop the simulator at a fault. */
void sharing_check(struct sharing *sharing);
void sharing_end(struct sharing *sharing, struct use *use);

void sharing_free(struct sharing *sharing);
