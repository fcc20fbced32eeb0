#include "ir/group/tables.h"

#include "ir/build/rewrite.h"

/* Values that are tabulated, times work-items. Later ones stay unknown. */
enum { MAX_STEPS = 1 << 21, MAX_SOURCES = 3 };

bool ir_knows_group(const struct ir_function *function)
{
    const struct ir_unit *unit = function->unit;

    return unit && unit->knows_launch && ir_group_size(unit) && unit->functions.count == 1 &&
           !unit->kernel->lanes_in_tiles;
}

static size_t table_bytes(const struct ir_item_tables *tables)
{
    return sizeof(struct ir_item_table) + tables->item_count * sizeof(uint64_t);
}

const struct ir_item_table *ir_intern_table(struct ir_item_tables *tables, enum ir_type type,
                                            const struct ir_inst *base)
{
    struct ir_item_table *draft = tables->draft;
    uint64_t hash = hash_mix(type, base ? base->id + 1 : 0);

    draft->type = type;
    draft->base = base;
    draft->is_constant = !base;
    for (uint32_t item = 0; item < tables->item_count; item++) {
        draft->values[item] &= low_mask(ir_bits(type));
        draft->is_constant &= draft->values[item] == draft->values[0];
        hash = hash_mix(hash + 1, draft->values[item]);
    }
    /* Tables with one hash take the keys that follow it. A key is never zero. */
    for (uintptr_t key = hash | 1;; key += 2) {
        struct ir_item_table *known = map_get(&tables->by_hash, (const void *)key);

        if (!known) {
            known = arena_copy(tables->function->scratch, draft, table_bytes(tables));
            map_set(tables->function->scratch, &tables->by_hash, (const void *)key, known);
            return known;
        }
        if (known->type == type && known->base == base &&
            memcmp(known->values, draft->values, tables->item_count * sizeof(uint64_t)) == 0)
            return known;
    }
}

static const struct ir_item_table *tabulate_leaf(struct ir_item_tables *tables, const struct ir_inst *leaf)
{
    const uint32_t *size = tables->function->unit->kernel->required_group_size;
    bool is_local_start = leaf->op == IR_PAYLOAD && leaf->field.kind == CRULLER_FIELD_LOCAL_OFFSET;

    if (leaf->op == IR_LOCAL_ID) {
        uint32_t pitch = 1;

        for (unsigned axis = 0; axis < leaf->axis; axis++)
            pitch *= size[axis];
        for (uint32_t item = 0; item < tables->item_count; item++)
            tables->draft->values[item] = item / pitch % size[leaf->axis];
        return ir_intern_table(tables, leaf->type, NULL);
    }
    if (leaf->op != IR_CONST && !is_local_start)
        return NULL;
    for (uint32_t item = 0; item < tables->item_count; item++)
        tables->draft->values[item] = is_local_start ? 0 : leaf->value;
    return ir_intern_table(tables, leaf->type, is_local_start ? leaf : NULL);
}

/* Whether all sources have tables. Only a sum or a difference can pass on a base. */
static bool find_sources(const struct ir_item_tables *tables, const struct ir_inst *inst,
                         const struct ir_item_table **sources, const struct ir_inst **base)
{
    for (uint32_t i = 0; i < inst->src_count; i++) {
        bool keeps_base = inst->op == IR_ADD || (inst->op == IR_SUB && i == 0);

        sources[i] = ir_table_of(tables, inst->src[i]);
        if (!sources[i] || (sources[i]->base && (*base || !keeps_base)))
            return false;
        *base = *base ?: sources[i]->base;
    }
    return true;
}

static const struct ir_item_table *tabulate_operation(struct ir_item_tables *tables,
                                                      const struct ir_inst *inst)
{
    const struct ir_item_table *sources[MAX_SOURCES];
    const struct ir_inst *base = NULL;

    if (!find_sources(tables, inst, sources, &base))
        return NULL;

    struct ir_inst constants[MAX_SOURCES] = {0}, *operands[MAX_SOURCES], model = *inst;
    for (uint32_t i = 0; i < inst->src_count; i++) {
        constants[i].type = inst->src[i]->type;
        operands[i] = &constants[i];
    }
    model.src = operands;
    for (uint32_t item = 0; item < tables->item_count; item++) {
        uint64_t *result = &tables->draft->values[item];

        for (uint32_t i = 0; i < inst->src_count; i++)
            constants[i].value = sources[i]->values[item];
        if (inst->op == IR_SELECT)
            *result = constants[0].value ? constants[1].value : constants[2].value;
        else if (!ir_fold_bits(&model, result))
            return NULL;
    }
    return ir_intern_table(tables, inst->type, base);
}

struct ir_item_tables ir_tabulate_items(struct ir_function *function)
{
    struct ir_item_tables tables = {
        .function = function,
        .item_count = ir_group_size(function->unit),
        .of = arena_array(function->scratch, const struct ir_item_table *, function->id_count),
        .id_count = function->id_count,
    };
    uint32_t steps = 0;

    tables.draft = arena_alloc(function->scratch, table_bytes(&tables));
    ir_foreach_block (block, function) {
        for (const struct ir_inst *inst = block->first; inst && steps < MAX_STEPS; inst = inst->next) {
            if (ir_has(inst, IR_LEAF))
                tables.of[inst->id] = tabulate_leaf(&tables, inst);
            else if (ir_has(inst, IR_PURE) && !ir_is(inst, IR_FLOAT) && inst->src_count <= MAX_SOURCES)
                tables.of[inst->id] = tabulate_operation(&tables, inst);
            steps += tables.of[inst->id] ? tables.item_count : 0;
        }
    }
    return tables;
}
