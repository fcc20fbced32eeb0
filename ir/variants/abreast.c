/* Filters that run down columns use groups one work-item wide, whose lanes each touch another line. Such
 * groups that lie side by side can be one: each lane runs a row of work-items, one from each. The id of the
 * group along x is then the global index, and each group has a slice of the local memory. */
#include "ir/analysis/alias.h"
#include "ir/analysis/order.h"
#include "ir/build/branch_around.h"
#include "ir/passes.h"
#include "ir/variants/cells.h"

bool ir_groups_are_columns(const struct ir_facts *facts)
{
    const struct ir_unit *unit = facts->unit;
    bool knows_local_bytes = ir_known_size(facts, CRULLER_FIELD_LOCAL_BYTES, 0);

    if (unit->functions.count > 1 || unit->width || ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, 0) != 1 ||
        ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, 1) < GEN_NARROWEST_SIMD ||
        ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, 1) > unit->device->max_group_size ||
        ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, 2) != 1)
        return false;
    ir_foreach_block (block, unit->functions.items[0]) {
        ir_foreach_inst (inst, block) {
            bool is_local_argument = inst->op == IR_PAYLOAD && inst->field.kind == CRULLER_FIELD_LOCAL_OFFSET;

            if (!ir_may_join_cell(inst) || (is_local_argument && !knows_local_bytes))
                return false;
        }
    }
    return true;
}

static struct ir_inst *parameter(struct ir_function *function, unsigned index)
{
    return ir_leaf(function, &(struct ir_inst){.op = IR_PARAMETER, .type = IR_B32, .index = index});
}

/* Only a few lanes fill the rim of a column. Under a branch, the other threads skip that, and the items'
 * loads merge. */
static void branch_around_guards(struct ir_function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        struct ir_inst *inst = function->blocks.items[i]->first;

        while (inst && !(ir_is(inst, IR_ACCESS) && inst->flags & IR_GUARDED))
            inst = inst->next;
        if (inst)
            ir_branch_around(function, inst);
    }
    ir_order_blocks(function);
}

/* A slice is all that the hardware would have given the group, in case the program strays past its arrays. */
void ir_put_groups_abreast(struct ir_unit *unit)
{
    struct ir_function *function = unit->functions.items[0];
    struct cruller_kernel *kernel = unit->kernel;

    kernel->local_bytes =
        gen_local_size(unit->device, gen_local_size_code(unit->device, kernel->local_bytes));
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_builder b = ir_builder_before(function, inst);

            ir_foreach_src (source, inst)
                if ((*source)->op == IR_GROUP_ID && !(*source)->axis)
                    *source = parameter(function, 0);
            if (ir_is_local_access(inst))
                inst->src[0] = ir_binary(
                    &b, IR_ADD, inst->src[0],
                    ir_binary_imm(&b, IR_MUL, parameter(function, IR_ITEM_NUMBER), kernel->local_bytes));
        }
    }
    branch_around_guards(function);
    ir_remove_dead_code(function);
    function->valid = 0;
}
