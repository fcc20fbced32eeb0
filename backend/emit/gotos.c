/* Control flow by goto and join. */
#include "backend/emit/emitter.h"
#include "ir/analysis/divergence.h"

/* By block. */
struct labels {
    uint32_t *offset;
    const uint32_t **next_join; /* The offset of the nearest one after it at which lanes may be waiting. */
};

static void find_next_joins(const struct mir_function *function, const struct labels *labels)
{
    const struct mir_block *blocks = function->blocks;
    uint32_t *stack = arena_array(function->arena, uint32_t, function->block_count), depth = 0;

    for (uint32_t i = function->block_count; i-- > 0;) {
        while (depth && blocks[stack[depth - 1]].ir->waiting_from > i)
            depth--;
        labels->next_join[i] = depth ? &labels->offset[stack[depth - 1]] : NULL;
        if (ir_is_join(blocks[i].ir))
            stack[depth++] = i;
    }
}

/* JIP is where the thread goes when no lane is left to run; UIP is where the lanes that branch go. */
static void emit_branch(struct emitter *e, const struct labels *labels, uint32_t block,
                        const struct mir_inst *inst)
{
    struct gen_inst branch = common_fields(inst, 0, inst->lanes);
    const uint32_t *target = &labels->offset[inst->target->index];

    emit_position(e, inst->position);
    branch.branch_control = inst->op == GEN_GOTO && inst->target->index <= block;
    emit_branch_to(e, branch, inst->op == GEN_JMPI ? target : labels->next_join[block], target);
}

static void emit_block(struct emitter *e, const struct labels *labels, const struct mir_block *block)
{
    uint32_t index = block->ir->index;

    labels->offset[index] = code_size(e);
    if (ir_is_join(block->ir))
        emit_branch_to(e, (struct gen_inst){.op = GEN_JOIN, .exec_size = e->function->width},
                       labels->next_join[index], NULL);
    mir_foreach_inst (inst, block) {
        if (inst->target)
            emit_branch(e, labels, index, inst);
        else
            emit_inst(e, inst);
    }
}

void emit_blocks_with_gotos(struct emitter *e)
{
    struct mir_function *function = e->function;
    struct labels labels = {.offset = arena_array(function->arena, uint32_t, function->block_count),
                            .next_join =
                                arena_array(function->arena, const uint32_t *, function->block_count)};

    find_next_joins(function, &labels);
    mir_foreach_block (block, function)
        emit_block(e, &labels, block);
}
