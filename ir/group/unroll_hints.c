/* Asks for two kinds of loops to be unrolled wholly, so that their places in local memory get tables:
 *
 * - A nest with barriers whose counters double or halve, as in a sorting network or a tree.
 * - A short loop that copies from a buffer to local memory. All its loads can then be under way at once. */
#include "ir/analysis/counter.h"
#include "ir/analysis/order.h"
#include "ir/group/tables.h"
#include "ir/passes.h"

enum { MAX_BODY = 64, MAX_NESTING = 3, MAX_COPIED_DWORDS = 32 };

struct body {
    unsigned size, loaded_dwords, depth;
    bool has_barrier, stores_local, loads_local, has_other_counters;
};

static bool has_geometric_counter(const struct ir_block *header)
{
    unsigned back = ir_pred_index(header, header->latch);

    ir_foreach_phi (phi, header) {
        const struct ir_inst *next = phi->src[back];

        if (ir_is(next, IR_SHIFT) && next->src[0] == phi && next->src[1]->op == IR_CONST)
            return true;
    }
    return false;
}

static void survey_inst(const struct ir_inst *inst, struct body *body)
{
    bool is_local = ir_is(inst, IR_ACCESS) && inst->space == IR_SPACE_LOCAL;

    body->size++;
    body->has_barrier |= inst->op == IR_BARRIER;
    body->stores_local |= is_local && inst->op == IR_STORE;
    body->loads_local |= is_local && inst->op != IR_STORE;
    if (inst->op == IR_LOAD && ir_is_buffer(inst->space))
        body->loaded_dwords += div_round_up(inst->bytes, 4);
}

static struct body survey(const struct ir_function *function, const struct ir_block *header)
{
    struct body body = {0};

    for (uint32_t i = header->index; i <= header->latch->index && body.size <= MAX_BODY; i++) {
        const struct ir_block *block = function->blocks.items[i];

        body.depth = MAX(body.depth, block->loop_depth - header->loop_depth + 1);
        body.has_other_counters |= block->latch && !has_geometric_counter(block);
        ir_foreach_inst (inst, block)
            survey_inst(inst, &body);
    }
    return body;
}

static bool is_network(const struct body *body)
{
    return body->has_barrier && !body->has_other_counters && body->depth <= MAX_NESTING;
}

static bool is_short_copy(struct ir_block *header, const struct body *body)
{
    struct ir_counted_loop loop;

    if (body->depth > 1 || body->has_barrier || body->loads_local || !body->stores_local ||
        !body->loaded_dwords)
        return false;
    return ir_find_counter(header, &loop) && loop.trip_count &&
           loop.trip_count <= MAX_COPIED_DWORDS / body->loaded_dwords;
}

bool ir_hint_group_loops(struct ir_function *function)
{
    bool progress = false;

    if (!ir_knows_group(function))
        return false;
    ir_foreach_block (block, function) {
        if (!block->latch || block->unroll_hint)
            continue;

        struct body body = survey(function, block);
        if (body.size <= MAX_BODY && (is_network(&body) || is_short_copy(block, &body))) {
            block->unroll_hint = IR_UNROLL_WHOLLY;
            progress = true;
        }
    }
    return progress;
}
