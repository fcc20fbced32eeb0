/* A value points into a variable if it is the variable's address plus or minus numbers, or a choice between
 * such values. One sweep gives each value its variable, taking a phi's from the edges seen so far. A second
 * checks each use: any but such arithmetic, a comparison or the address of an access lets the variable
 * escape. */
#include "ir/analysis/private_variables.h"

struct tracer {
    ir_private_variable_list variables;
    uint32_t *owners; /* By value: the number of its variable, plus one. */
};

static bool passes_address(const struct ir_inst *inst, uint32_t source)
{
    return inst->op == IR_ADD || inst->op == IR_PHI || (inst->op == IR_SUB && source == 0) ||
           (inst->op == IR_SELECT && source > 0);
}

static void find_owner(struct tracer *t, const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->src_count && !t->owners[inst->id]; i++)
        if (passes_address(inst, i))
            t->owners[inst->id] = t->owners[inst->src[i]->id];
}

/* A sum has one address among its sources, and a choice has only addresses in the one variable. */
static bool has_one_owner(const struct tracer *t, const struct ir_inst *inst)
{
    if (inst->op == IR_ADD || inst->op == IR_SUB)
        return !t->owners[inst->src[0]->id] || !t->owners[inst->src[1]->id];
    for (uint32_t i = 0; i < inst->src_count; i++)
        if (passes_address(inst, i) && inst->src[i]->op != IR_UNDEF &&
            t->owners[inst->src[i]->id] != t->owners[inst->id])
            return false;
    return true;
}

static bool is_plain_access(const struct ir_inst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->space == IR_SPACE_PRIVATE &&
           !(inst->flags & (IR_VOLATILE | IR_GUARDED));
}

static void check_uses(struct tracer *t, struct ir_inst *inst, struct arena *scratch)
{
    bool keeps_owner = t->owners[inst->id] && has_one_owner(t, inst);

    for (uint32_t i = 0; i < inst->src_count; i++) {
        uint32_t owner = t->owners[inst->src[i]->id];
        struct ir_private_variable *variable = owner ? &t->variables.items[owner - 1] : NULL;

        if (!variable || ir_is(inst, IR_COMPARE) || (keeps_owner && passes_address(inst, i)))
            continue;
        if (i == 0 && is_plain_access(inst))
            vec_push(scratch, &variable->accesses, inst);
        else
            variable->escapes = true;
    }
}

ir_private_variable_list ir_find_private_variables(const struct ir_function *function)
{
    struct tracer t = {.owners = arena_array(function->scratch, uint32_t, function->id_count)};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op == IR_VARIABLE) {
                vec_push(function->scratch, &t.variables, {inst, .size = inst->src[IR_VARIABLE_SIZE]->value});
                t.owners[inst->id] = t.variables.count;
            } else if (t.variables.count) {
                find_owner(&t, inst);
            }
        }
    }
    if (!t.variables.count)
        return t.variables;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            check_uses(&t, inst, function->scratch);
    }
    return t.variables;
}
