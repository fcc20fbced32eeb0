/* In a tiled product of matrices, half of the loads depend on a work-item's x alone, and half on its y. Such
 * a kernel is bound by the data port, which fetches each dword for each lane that asks.
 *
 * So a thread gets one row of lanes, and each lane the work-items of several rows: those at y, y + 1 and so
 * on. What depends on x alone is then loaded once for all of them. What depends on y alone is the same in all
 * lanes, and comes in blocks. The groups stay the application's, with their local memory and barriers, but
 * have fewer threads. */
#include "ir/variants/stack_rows.h"

#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/variants/interleave.h"

enum { Y = 1 };

/* Of the loads that the items would make each for itself. */
#define LEAST_SHARED 0.2F

static bool is_row_id(const struct ir_inst *inst)
{
    return inst->op == IR_LOCAL_ID && inst->axis == Y;
}

/* The id is a word, which only extensions read. */
static void give_ids(const struct ir_interleaver *items, uint32_t rows_of_lanes)
{
    struct ir_builder b = {.function = items->to, .block = items->to->blocks.items[0]};
    struct ir_inst model = {.op = IR_LOCAL_ID, .type = IR_B16, .attributes = {Y, rows_of_lanes}};
    struct ir_inst *row =
        rows_of_lanes > 1 ? ir_extend(&b, false, 16, IR_B32, ir_leaf(items->to, &model)) : ir_dword(&b, 0);
    struct ir_inst *first = ir_binary_imm(&b, IR_MUL, row, items->count);

    ir_foreach_inst (inst, items->from->blocks.items[0]) {
        if (!is_row_id(inst))
            continue;
        for (unsigned item = 0; item < items->count; item++)
            *ir_item_value(items, inst, item) =
                ir_convert(&b, IR_LOW, IR_B16, ir_binary_imm(&b, IR_ADD, first, item));
    }
}

/* Loads that all lanes share cost little. */
static float count_loaded_bytes(struct ir_function *function)
{
    float bytes = 0;

    ir_estimate_divergence(function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->op == IR_LOAD && inst->divergent)
                bytes += ir_frequency(block) * (float)inst->bytes;
    }
    return bytes;
}

bool ir_stack_rows(struct ir_unit *unit, unsigned count)
{
    struct cruller_kernel *kernel = unit->kernel;
    const uint32_t *size = kernel->required_group_size;
    struct ir_function *function = vec_last(&unit->functions);

    if (unit->width || !function->in_rows || !unit->knows_launch || size[0] % GEN_NARROWEST_SIMD ||
        size[Y] % count)
        return false;

    struct ir_function *stacked = ir_new_function(unit->arena, function->name);
    struct ir_interleaver items = ir_interleaver_new(function, stacked, count);
    stacked->floats_are_settled = function->floats_are_settled;
    stacked->device = function->device;
    stacked->in_rows = true;
    give_ids(&items, size[Y] / count);

    struct ir_block *last = ir_interleave(&items, stacked->blocks.items[0]);
    if (!last)
        return false;
    ir_insert(last, NULL, ir_copy_inst(stacked, vec_last(&function->blocks)->last));
    ir_order_blocks(stacked);
    if (count_loaded_bytes(stacked) >= (1 - LEAST_SHARED) * (float)count * count_loaded_bytes(function))
        return false;

    vec_last(&unit->functions) = stacked;
    for (unsigned axis = 0; axis < ARRAY_SIZE(kernel->items_per_lane); axis++) {
        kernel->items_per_lane[axis] = axis == Y ? count : 1;
        kernel->lanes_per_group[axis] = size[axis] / kernel->items_per_lane[axis];
    }
    return true;
}
