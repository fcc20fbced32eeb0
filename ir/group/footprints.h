/* Which dwords of local memory an access reaches for each work-item, and where two accesses meet. */
#pragma once

#include "ir/group/tables.h"

/* Equal footprints are one object. */
struct ir_footprint_table {
    const struct ir_item_table *addresses, *may_run;
    uint32_t bytes;
    uint32_t first_dword, last_dword;
    struct map meetings; /* By the other footprint. */
    struct ir_footprint_table *next_with_addresses;
};

struct ir_meeting {
    bool exists; /* Some dword is reached by both. */
    /* The bits in which the numbers of two work-items that meet can differ. Zero if each meets only itself.
     */
    uint32_t spread;
};

struct ir_local_accesses {
    struct ir_item_tables tables;
    const struct ir_item_table *
        *may_run; /* By block: a bool, which is true for at least those that run it. */
    struct map by_addresses;
    struct dword_mark *marks;
    uint32_t stamp, steps;
};

/* In the scratch arena. Needs what ir_tabulate_items does. */
struct ir_local_accesses ir_find_local_accesses(struct ir_function *function);

/* A bool that is true for at least the work-items that make an access, in any space. */
const struct ir_item_table *ir_runners_of(struct ir_local_accesses *accesses, const struct ir_inst *access);

/* Whether it could read or write local memory, for all that is known here. */
bool ir_may_touch_local(const struct ir_inst *inst);

/* Of such an instruction. NULL if it is not known, which stands for all of local memory and all work-items.
 */
struct ir_footprint_table *ir_footprint_of(struct ir_local_accesses *accesses, const struct ir_inst *inst);

struct ir_meeting ir_meeting_of(struct ir_local_accesses *accesses, struct ir_footprint_table *a,
                                const struct ir_footprint_table *b);
