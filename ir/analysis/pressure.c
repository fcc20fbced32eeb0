#include "ir/analysis/pressure.h"

#include "ir/analysis/order.h"

unsigned ir_footprint(const struct ir_inst *value)
{
    if (value->op == IR_CONST || value->op == IR_UNDEF || value->type == IR_VOID || value->type == IR_TUPLE)
        return 0;
    if (value->type == IR_BOOL)
        return 1;
    return (value->divergent ? IR_LANE_DWORD : 1) << (value->type == IR_B64);
}

static const struct ir_block *place_of(const struct ir_inst *inst, struct ir_block *const *places)
{
    return places && places[inst->id] ? places[inst->id] : inst->block;
}

/* A loop that reads a value from outside needs it in every iteration. */
static uint32_t last_block_to_need(const struct ir_block *made, const struct ir_block *used)
{
    const struct ir_block *loop = ir_outermost_loop_without(used->loop, made);

    return loop ? loop->latch->index : used->index;
}

/* A value counts as live in all blocks from its definition to its last use. */
uint32_t *ir_estimate_pressure(const struct ir_function *function, struct ir_block *const *places)
{
    uint32_t *pressure = arena_array(function->scratch, uint32_t, function->blocks.count + 1);
    uint32_t *last_use = arena_array(function->scratch, uint32_t, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            for (uint32_t i = 0; i < inst->src_count; i++) {
                const struct ir_block *used =
                    inst->op == IR_PHI ? block->preds.items[i] : place_of(inst, places);
                uint32_t last = last_block_to_need(place_of(inst->src[i], places), used);

                last_use[inst->src[i]->id] = MAX(last_use[inst->src[i]->id], last);
            }
        }
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            uint32_t first = place_of(inst, places)->index + (inst->op != IR_PHI);

            if (first <= last_use[inst->id]) {
                pressure[first] += ir_footprint(inst);
                pressure[last_use[inst->id] + 1] -= ir_footprint(inst);
            }
        }
    }
    for (uint32_t i = 1; i < function->blocks.count; i++)
        pressure[i] += pressure[i - 1];
    return pressure;
}

float *ir_find_deferral_costs(const struct ir_function *function)
{
    float *costs = arena_array(function->scratch, float, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!ir_has(inst, IR_PURE))
                continue;
            ir_foreach_src (source, inst) {
                float held = (float)ir_footprint(*source);

                if (ir_has(*source, IR_PURE))
                    held = MIN(held, costs[(*source)->id]);
                costs[inst->id] += held / (float)MAX((*source)->uses, 1);
            }
        }
    }
    return costs;
}
