/* A guarded access costs its message even in a thread that has no lane for it. Where the tables show that
 * most threads have none, as at the rim of a tile or for work-item 0, it gets a branch of its own again. */
#include "ir/build/branch_around.h"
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

static bool is_guarded_access(const struct ir_inst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->flags & IR_GUARDED &&
           inst->src[inst->src_count - 1]->divergent;
}

bool ir_skip_rare_accesses(struct ir_function *function)
{
    VEC(struct ir_inst *) guarded = {0}, rare = {0};

    /* With few groups, nothing covers the wait for a load that a branch parts from the others. */
    if (!ir_knows_group(function) || function->unit->kernel->least_local_bytes)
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
        if (is_guarded_access(*access))
            ir_branch_around(function, *access);
    return rare.count;
}
