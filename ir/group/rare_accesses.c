/* A guarded access costs its message even in a thread that has no lane for it. Where the tables show that
 * most threads have none, as at the rim of a tile or for work-item 0, it gets a branch of its own again. */
#include "ir/build/builder.h"
#include "ir/group/footprints.h"
#include "ir/passes.h"

/* At most one message in RARE has a lane. Each branch parts its block for the scheduler, so they are few. */
enum { MESSAGE_LANES = 16, RARE = 4, MAX_BRANCHES = 16 };

static bool is_rare(struct ir_local_accesses *accesses, const struct ir_inst *access)
{
    const struct ir_item_table *in_block = accesses->may_run[access->block->index];
    const struct ir_item_table *runners = ir_runners_of(accesses, access);
    uint32_t count = accesses->tables.item_count, sent = 0, useful = 0;

    for (uint32_t first = 0; first < count; first += MESSAGE_LANES) {
        bool is_sent = false, is_useful = false;

        for (uint32_t item = first; item < MIN(first + MESSAGE_LANES, count); item++) {
            is_sent |= in_block->values[item];
            is_useful |= runners->values[item];
        }
        sent += is_sent;
        useful += is_useful;
    }
    return sent && useful * RARE <= sent;
}

/* The new block gets all that follows `inst`, and the edges. */
static struct ir_block *split_after(struct ir_function *function, const struct ir_inst *inst)
{
    struct ir_block *block = inst->block, *rest = ir_add_block(function);

    while (inst->next)
        ir_move(rest, NULL, inst->next);
    for (unsigned edge = 0; edge < 2 && block->succ[edge]; edge++) {
        rest->succ[edge] = block->succ[edge];
        ir_set_pred(rest->succ[edge], ir_pred_index(rest->succ[edge], block), rest);
    }
    return rest;
}

static void branch_around(struct ir_function *function, struct ir_inst *access)
{
    struct ir_block *before = access->block, *after = split_after(function, access);
    struct ir_block *side = ir_add_block(function);
    struct ir_inst *guard = access->src[--access->src_count];

    access->flags &= ~IR_GUARDED;
    ir_move(side, NULL, access);
    ir_end_block(function, before, guard, side, after);
    ir_end_block(function, side, NULL, after, NULL);
    vec_push(function->arena, &side->preds, before);
    vec_push(function->arena, &after->preds, before);
    vec_push(function->arena, &after->preds, side);

    ir_foreach_inst (inst, after) {
        if (inst->op != IR_EXTRACT || inst->src[0] != access)
            continue;

        struct ir_inst *phi = ir_add_phi(function, after, inst->type);
        phi->src[0] = ir_leaf(function, &(struct ir_inst){.op = IR_UNDEF, .type = inst->type});
        phi->src[1] = ir_extract(function, access, inst->index);
        ir_replace(inst, phi);
    }
}

static bool is_guarded_access(const struct ir_inst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->flags & IR_GUARDED &&
           inst->src[inst->src_count - 1]->divergent;
}

bool ir_skip_rare_accesses(struct ir_function *function)
{
    VEC(struct ir_inst *) guarded = {0}, rare = {0};

    if (!ir_knows_group(function))
        return false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (is_guarded_access(inst))
                vec_push(function->scratch, &guarded, inst);
    }
    if (!guarded.count)
        return false;

    struct ir_local_accesses accesses = ir_find_local_accesses(function);
    vec_foreach (access, &guarded)
        if (rare.count < MAX_BRANCHES && is_rare(&accesses, *access))
            vec_push(function->scratch, &rare, *access);
    vec_foreach (access, &rare)
        branch_around(function, *access);
    return rare.count;
}
