/* Where the size of the group is known, a value that follows from the local ids alone can be worked out for
 * each work-item. The passes of this folder go by those tables, which are exact. They cost a step for each
 * work-item, so only code for a known launch gets them. */
#pragma once

#include "ir/ir.h"
#include "support/map.h"

/* Equal tables are one object. Work-items are numbered as they fill the lanes: along x first. */
struct ir_item_table {
    const struct ir_inst *base; /* The start of a local argument, which is added to each value; or NULL. */
    enum ir_type type;
    bool is_constant;
    uint64_t values[];
};

struct ir_item_tables {
    struct ir_function *function;
    uint32_t item_count;
    const struct ir_item_table **of; /* By value, for the first `id_count`. */
    uint32_t id_count;
    struct map by_hash;
    struct ir_item_table *draft; /* Fill it, and call ir_intern_table. */
};

/* Whether the function is a kernel that is compiled for groups of one size, with its work-items in order. */
bool ir_knows_group(const struct ir_function *function);

/* In the scratch arena. Needs ir_knows_group, ordered blocks and resolved sources. */
struct ir_item_tables ir_tabulate_items(struct ir_function *function);

const struct ir_item_table *ir_intern_table(struct ir_item_tables *tables, enum ir_type type,
                                            const struct ir_inst *base);

/* NULL if it has none. */
static inline const struct ir_item_table *ir_table_of(const struct ir_item_tables *tables,
                                                      const struct ir_inst *value)
{
    return value->id < tables->id_count ? tables->of[value->id] : NULL;
}
