/* A global id is the group's id times the local size, plus the local id, and sums may have been reordered. So
 * each dword gets its multiples of those ids, through sums and constant factors. It is balanced if they add
 * up to a multiple of the global index. If all other operations read only balanced values, the kernel does
 * the same in group 0 with the global index for its local id. */
#include "ir/analysis/alias.h"
#include "ir/build/builder.h"
#include "ir/passes.h"
#include "ir/variants/cells.h"

enum { AXES = 3 };

/* Modulo 2^32. `start` counts the product of the group's id and a local size that is read from the launch. */
struct multiples {
    struct {
        uint32_t group, start, local;
    } axes[AXES];
};

static void add_multiples(struct multiples *sum, const struct multiples *term, uint32_t factor)
{
    for (unsigned axis = 0; axis < AXES; axis++) {
        sum->axes[axis].group += factor * term->axes[axis].group;
        sum->axes[axis].start += factor * term->axes[axis].start;
        sum->axes[axis].local += factor * term->axes[axis].local;
    }
}

static bool is_balanced(const struct cruller_kernel *kernel, const struct multiples *value)
{
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint32_t size = kernel->required_group_size[axis];
        uint32_t unmatched = value->axes[axis].local - value->axes[axis].start;

        if (size ? value->axes[axis].group != unmatched * size : value->axes[axis].group || unmatched)
            return false;
    }
    return true;
}

static bool is_local_size(const struct ir_inst *value)
{
    return value->op == IR_PAYLOAD && (value->field.kind == CRULLER_FIELD_LOCAL_SIZE ||
                                       value->field.kind == CRULLER_FIELD_ENQUEUED_LOCAL_SIZE);
}

/* The group's id, if it is the start of a group. */
static const struct ir_inst *group_that_starts_at(const struct ir_inst *value)
{
    for (unsigned i = 0; i < 2 && value->op == IR_MUL; i++) {
        const struct ir_inst *id = value->src[i], *size = ir_other_source(value, i);

        if (id->op == IR_GROUP_ID && is_local_size(size) && size->field.index == id->axis)
            return id;
    }
    return NULL;
}

static bool widens_local_id(const struct ir_inst *inst)
{
    return inst->op == IR_ZEXT && inst->type == IR_B32 && inst->src[0]->op == IR_LOCAL_ID && inst->bits == 16;
}

/* False if it is no sum. */
static bool find_multiples(const struct ir_inst *inst, struct multiples *all)
{
    struct multiples *found = &all[inst->id];
    const struct ir_inst *group = group_that_starts_at(inst);

    if (inst->op == IR_LOCAL_ID) {
        found->axes[inst->axis].local = 1;
    } else if (inst->op == IR_GROUP_ID) {
        found->axes[inst->axis].group = 1;
    } else if (group) {
        found->axes[group->axis].start = 1;
    } else if (widens_local_id(inst)) {
        *found = all[inst->src[0]->id];
    } else if (inst->type == IR_B32 && (inst->op == IR_ADD || inst->op == IR_SUB)) {
        *found = all[inst->src[0]->id];
        add_multiples(found, &all[inst->src[1]->id], inst->op == IR_ADD ? 1 : UINT32_MAX);
    } else if (inst->type == IR_B32 && (ir_is_with_const(inst, IR_MUL) || ir_is_with_const(inst, IR_SHL))) {
        uint32_t constant = inst->src[1]->value;

        add_multiples(found, &all[inst->src[0]->id], inst->op == IR_MUL ? constant : 1U << constant % 32);
    } else {
        return false;
    }
    return true;
}

static bool works_alone(const struct cruller_kernel *kernel, const struct ir_inst *inst)
{
    if (inst->op == IR_PAYLOAD && inst->field.kind == CRULLER_FIELD_LOCAL_SIZE)
        return !kernel->allows_uneven_groups;
    return ir_may_join_cell(inst) && !ir_is_local_access(inst) && inst->op != IR_BARRIER &&
           inst->op != IR_FENCE && inst->op != IR_FIRST_ID;
}

bool ir_ignores_groups(const struct ir_unit *unit)
{
    if (unit->functions.count > 1 || unit->width)
        return false;

    const struct cruller_kernel *kernel = unit->kernel;
    const struct ir_function *function = unit->functions.items[0];
    struct multiples *all = arena_array(function->arena, struct multiples, function->id_count);
    bool *is_sum = arena_array(function->arena, bool, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            is_sum[inst->id] = find_multiples(inst, all);
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!works_alone(kernel, inst))
                return false;
            ir_foreach_src (source, inst)
                if (!is_sum[inst->id] && !is_balanced(kernel, &all[(*source)->id]))
                    return false;
        }
    }
    return true;
}

static struct ir_inst *without_group(struct ir_function *function, const struct ir_inst *inst)
{
    struct ir_builder b = {.function = function};

    if (inst->op == IR_GROUP_ID || group_that_starts_at(inst))
        return ir_dword(&b, 0);
    if (inst->op == IR_PAYLOAD && inst->field.kind == CRULLER_FIELD_LOCAL_SIZE)
        return ir_payload(&b, inst->type, CRULLER_FIELD_ENQUEUED_LOCAL_SIZE, inst->field.index, 0);
    if (widens_local_id(inst))
        return ir_leaf(function,
                       &(struct ir_inst){.op = IR_PARAMETER, .type = IR_B32, .index = inst->src[0]->axis});
    return NULL;
}

void ir_forget_groups(struct ir_unit *unit)
{
    struct ir_function *function = vec_last(&unit->functions);

    /* Backwards, so that a product is seen before its sources change. */
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        ir_foreach_inst_reverse (inst, function->blocks.items[i]) {
            ir_foreach_src (source, inst)
                *source = without_group(function, *source) ?: *source;
        }
    }
    ir_remove_dead_code(function);
    function->valid = 0;
}
