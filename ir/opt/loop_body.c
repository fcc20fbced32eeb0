#include "ir/opt/loop_body.h"

#include <stdlib.h>

#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/stride.h"
#include "ir/passes.h"

static bool has_neighbours(const struct ir_counted_loop *loop, const struct ir_inst *access)
{
    return loop->counter && access->op != IR_ATOMIC && access->bytes <= 8 && loop->step->op == IR_CONST &&
           ir_dominates(access->block, loop->header->latch) &&
           llabs((int64_t)ir_loop_stride(access->src[0], loop->counter) * (int32_t)loop->step->value) ==
               access->bytes;
}

static void survey_inst(const struct ir_counted_loop *loop, const struct ir_inst *inst,
                        struct loop_body *body)
{
    bool reads =
        inst->op == IR_LOAD || inst->op == IR_SAMPLE || inst->op == IR_FETCH || inst->op == IR_GATHER;

    if (inst->op == IR_PHI || inst->op == IR_EXTRACT || ir_has(inst, IR_ENDS_BLOCK))
        return;
    body->size++;
    body->has_loads |= reads;
    body->reads_buffers |= inst->op == IR_LOAD && inst->divergent && ir_is_buffer(inst->space);
    body->has_other_effects |= !ir_has(inst, IR_PURE) && !reads && !ir_is_access(inst);
    if (ir_is_access(inst) && inst->space == IR_SPACE_PRIVATE)
        body->has_private_accesses = true;
    else if (ir_is_access(inst) && !body->has_neighbours)
        body->has_neighbours = has_neighbours(loop, inst);
}

struct loop_body survey_loop(const struct ir_function *function, const struct ir_counted_loop *loop,
                             unsigned max_size)
{
    const struct ir_block *header = loop->header;
    struct loop_body body = {0};

    for (uint32_t i = header->index; i <= header->latch->index && body.size <= max_size; i++) {
        const struct ir_block *block = function->blocks.items[i];

        body.size += block != header;
        body.has_loops |= block->loop != header;
        for (unsigned edge = 0; edge < ir_succ_count(block) && block != header->latch; edge++)
            body.has_side_exits |= !ir_loop_contains(header, block->succ[edge]);
        for (const struct ir_inst *inst = block->first; inst && body.size <= max_size; inst = inst->next)
            survey_inst(loop, inst, &body);
    }
    return body;
}

void clean_up_after_unrolling(struct ir_function *function)
{
    ir_order_blocks(function);
    /* First, or a test that is made after a loop would be shared with one in it. */
    ir_remove_dead_code(function);
    ir_simplify(function);
    ir_estimate_divergence(function);
    if (ir_simplify_flow(function)) {
        ir_order_blocks(function);
        ir_simplify(function);
    }
    ir_remove_dead_code(function);
}
