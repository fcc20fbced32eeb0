/* Value numbering by tables. A value that is the same for all work-items becomes a constant. One that equals
 * an earlier value for each of them, but for a constant or a negation, is made from that. So `id / 32`
 * vanishes in a group of 32, and `(id + 256) % 32 * 1028 + (id + 256) / 32 * 4` is one add from its
 * predecessor. */
#include "ir/analysis/order.h"
#include "ir/analysis/range.h"
#include "ir/build/builder.h"
#include "ir/group/tables.h"
#include "ir/passes.h"

struct folder {
    struct ir_item_tables tables;
    struct map by_table; /* The latest value with that table, */
    struct map by_shape; /* and with that table less its first entry. */
};

/* NULL for the types that are not worth it. */
static const struct ir_item_table *shape_of(struct ir_item_tables *tables, const struct ir_item_table *table)
{
    if (table->type != IR_B32 && table->type != IR_BOOL)
        return NULL;
    for (uint32_t item = 0; item < tables->item_count; item++)
        tables->draft->values[item] = table->values[item] - table->values[0];
    return ir_intern_table(tables, table->type, table->base);
}

/* A value under that key which `inst` can use. If there is none, `inst` takes the place. */
static struct ir_inst *find_earlier(struct folder *f, struct map *values, const struct ir_item_table *key,
                                    struct ir_inst *inst)
{
    struct ir_inst *earlier = map_get(values, key);

    if (earlier && earlier->block && ir_dominates(earlier->block, inst->block))
        return earlier;
    map_set(f->tables.function->scratch, values, key, inst);
    return NULL;
}

static struct ir_inst *from_earlier(struct folder *f, struct ir_builder *b, struct ir_inst *inst,
                                    const struct ir_item_table *table)
{
    struct ir_inst *equal = find_earlier(f, &f->by_table, table, inst);

    if (equal || ir_is_with_const(inst, IR_ADD) || (inst->op == IR_NOT && inst->type == IR_BOOL))
        return equal;

    const struct ir_item_table *shape = shape_of(&f->tables, table);
    struct ir_inst *alike = shape ? find_earlier(f, &f->by_shape, shape, inst) : NULL;
    if (!alike)
        return NULL;

    uint64_t difference = table->values[0] - ir_table_of(&f->tables, alike)->values[0];
    if (inst->type == IR_BOOL)
        return difference ? ir_unary(b, IR_NOT, alike) : alike;
    return ir_binary_imm(b, IR_ADD, alike, difference);
}

static bool is_below(const struct ir_item_tables *tables, const struct ir_inst *value, unsigned bits)
{
    const struct ir_item_table *table = ir_table_of(tables, value);

    for (uint32_t item = 0; table && item < tables->item_count; item++)
        if (table->values[item] > low_mask(bits))
            return false;
    return table && !table->base;
}

/* `x` without a term that only fills its lowest `bits`, as the local id does in a global id; or NULL. */
static struct ir_inst *without_low_term(const struct folder *f, struct ir_builder *b, const struct ir_inst *x,
                                        unsigned bits)
{
    if (x->op == IR_ZEXT && x->type == IR_B64 && x->src[0]->type == IR_B32 && x->bits == 32) {
        struct ir_inst *rest = without_low_term(f, b, x->src[0], bits);

        return rest ? ir_extend(b, false, 32, IR_B64, rest) : NULL;
    }
    for (unsigned i = 0; x->op == IR_ADD && i < 2; i++)
        if (ir_low_zeros(x->src[i]) >= bits && is_below(&f->tables, ir_other_source(x, i), bits))
            return x->src[i];
    return NULL;
}

static struct ir_inst *folded(struct folder *f, struct ir_inst *inst)
{
    const struct ir_item_table *table = ir_table_of(&f->tables, inst);
    struct ir_builder b = ir_builder_before(f->tables.function, inst);

    if (table && table->is_constant)
        return ir_const(b.function, inst->type, table->values[0]);
    if (table)
        return from_earlier(f, &b, inst, table);
    if (!ir_is_with_const(inst, IR_SHR) && !ir_is_with_const(inst, IR_SAR))
        return NULL;

    struct ir_inst *rest = without_low_term(f, &b, inst->src[0], inst->src[1]->value % ir_bits(inst->type));
    return rest ? ir_binary(&b, inst->op, rest, inst->src[1]) : NULL;
}

bool ir_fold_local_ids(struct ir_function *function)
{
    if (!ir_knows_group(function))
        return false;

    struct folder f = {.tables = ir_tabulate_items(function)};
    bool progress = false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);

            struct ir_inst *simpler = ir_has(inst, IR_PURE) ? folded(&f, inst) : NULL;
            if (simpler) {
                ir_replace(inst, simpler);
                progress = true;
            }
        }
    }
    return progress;
}
