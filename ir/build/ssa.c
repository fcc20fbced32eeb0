#include "ir/build/ssa.h"

#include "ir/analysis/order.h"

typedef VEC(struct ir_inst *) phi_list;

struct ir_ssa *ir_ssa_new(struct ir_function *function)
{
    uint32_t count = function->blocks.count, *ends = arena_array(function->scratch, uint32_t, count);
    struct ir_ssa *ssa = arena_new(function->scratch, struct ir_ssa);
    edge_list edges = {0};

    ssa->function = function;
    ssa->blocks = arena_array(function->scratch, struct ir_block *, count);
    ir_foreach_block (block, function) {
        ssa->blocks[block->tree_first] = block;
        ends[block->tree_first] = block->tree_end;
    }
    for (uint32_t source = 0; source < count; source++)
        for (unsigned i = 0; i < ir_succ_count(ssa->blocks[source]); i++)
            vec_push(function->scratch, &edges, {source, ssa->blocks[source]->succ[i]->tree_first});
    ssa->tree = dominator_tree_new(function->scratch, ends, count, &edges);
    return ssa;
}

struct ir_variable ir_variable_new(struct ir_ssa *ssa, enum ir_type type)
{
    return (struct ir_variable){.ssa = ssa, .type = type, .definitions.tree = &ssa->tree};
}

void ir_assign(struct ir_variable *variable, const struct ir_block *block, struct ir_inst *value)
{
    ssa_assign(&variable->definitions, block->tree_first, value);
}

/* A phi is made only when something reads it. */
static struct ir_inst *value_of(struct ir_variable *variable, struct ssa_definition *definition,
                                phi_list *empty_phis)
{
    struct ir_function *function = variable->ssa->function;

    if (!definition)
        return ir_leaf(function, &(struct ir_inst){.op = IR_UNDEF, .type = variable->type});
    if (!definition->value) {
        definition->value = ir_add_phi(function, variable->ssa->blocks[definition->block], variable->type);
        vec_push(function->scratch, empty_phis, definition->value);
    }
    return ir_resolve(definition->value);
}

static struct ir_inst *read_variable(struct ir_variable *variable, const struct ir_block *block,
                                     __typeof__(ssa_at_end) *find_definition)
{
    struct ssa_variable *definitions = &variable->definitions;
    phi_list empty_phis = {0};

    if (!variable->has_phis)
        ssa_place_phis(definitions);
    variable->has_phis = true;

    struct ir_inst *value = value_of(variable, find_definition(definitions, block->tree_first), &empty_phis);
    while (empty_phis.count) {
        struct ir_inst *phi = vec_pop(&empty_phis);

        for (uint32_t i = 0; i < phi->src_count; i++) {
            uint32_t pred = phi->block->preds.items[i]->tree_first;

            phi->src[i] = value_of(variable, ssa_at_end(definitions, pred), &empty_phis);
        }
    }
    return value;
}

struct ir_inst *ir_read_at_start(struct ir_variable *variable, const struct ir_block *block)
{
    return read_variable(variable, block, ssa_at_start);
}

/* By original. */
struct duplicated {
    uint32_t last_copy; /* Its place in the list, plus one. */
    struct ir_variable *variable;
};

struct repair {
    struct ir_function *function;
    const ir_duplicate_list *duplicates;
    struct duplicated *values;
    uint32_t *earlier_copy; /* By place in the list, and likewise. */
    struct ir_ssa *ssa;
};

static struct ir_variable *variable_of(struct repair *r, struct ir_inst *original)
{
    struct duplicated *value = &r->values[original->id];

    if (value->variable)
        return value->variable;
    r->ssa = r->ssa ?: ir_ssa_new(r->function);
    value->variable = arena_new(r->function->scratch, struct ir_variable);
    *value->variable = ir_variable_new(r->ssa, original->type);
    ir_assign(value->variable, original->block, original);
    for (uint32_t place = value->last_copy; place; place = r->earlier_copy[place - 1]) {
        struct ir_inst *copy = r->duplicates->items[place - 1].copy;

        ir_assign(value->variable, copy->block, copy);
    }
    return value->variable;
}

static void repair_inst(struct repair *r, struct ir_inst *inst, uint32_t id_count)
{
    ir_resolve_sources(inst);
    for (uint32_t i = 0; i < inst->src_count; i++) {
        struct ir_inst *value = inst->src[i];
        const struct ir_block *block = ir_use_block(inst, i);

        if (value->id >= id_count || !r->values[value->id].last_copy || ir_dominates(value->block, block))
            continue;
        inst->src[i] =
            read_variable(variable_of(r, value), block, inst->op == IR_PHI ? ssa_at_end : ssa_at_start);
    }
}

void ir_repair_uses(struct ir_function *function, const ir_duplicate_list *duplicates)
{
    uint32_t id_count = function->id_count;

    if (!duplicates->count)
        return;

    struct repair r = {function, duplicates, arena_array(function->scratch, struct duplicated, id_count),
                       arena_array(function->scratch, uint32_t, duplicates->count), NULL};
    for (uint32_t i = 0; i < duplicates->count; i++) {
        struct duplicated *value = &r.values[duplicates->items[i].original->id];

        r.earlier_copy[i] = value->last_copy;
        value->last_copy = i + 1;
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            repair_inst(&r, inst, id_count);
    }
}
