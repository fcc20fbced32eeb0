/* A chain of tests, each on something that was just read from local memory, waits for one load after another.
 * So a load rises above the divergent branch before it, if its own block has too little other work to cover
 * the wait. That is safe, since a read outside local memory gives zero. It costs a message where no lane
 * takes the branch, so it is for loops in known launches, whose estimate shows whether the threads have time
 * to spare. */
#include "ir/analysis/alias.h"
#include "ir/passes.h"

/* The instructions that take about as long as a load, and what the block above may have to hold. */
enum { COVERING_WORK = 12, MAX_RAISED_DWORDS = 8, MAX_ADDRESS_DEPTH = 3, MAX_BLOCK_SIZE = 256 };

struct speculator {
    bool *waits;      /* By value: it needs a load of the present block. */
    uint32_t *raised; /* By block: the dwords that have risen into it. */
};

static bool is_local_load(const struct ir_inst *inst)
{
    return inst->op == IR_LOAD && inst->space == IR_SPACE_LOCAL &&
           !(inst->flags & (IR_VOLATILE | IR_GUARDED));
}

/* The block whose divergent branch is the one way into `block`, or NULL. */
static struct ir_block *fork_before(const struct ir_block *block)
{
    struct ir_block *pred = block->preds.count == 1 ? block->preds.items[0] : NULL;

    return pred && block->loop && pred->loop == block->loop && pred->last->op == IR_BRANCH &&
                   pred->last->divergent
               ? pred
               : NULL;
}

static bool has_work_meanwhile(const struct speculator *s, const struct ir_block *block)
{
    unsigned work = 0, size = 0;

    for (const struct ir_inst *inst = block->first; inst && work < COVERING_WORK; inst = inst->next) {
        if (++size > MAX_BLOCK_SIZE)
            return true;
        s->waits[inst->id] = inst->op == IR_LOAD;
        ir_foreach_src (source, inst)
            s->waits[inst->id] |= (*source)->block == block && s->waits[(*source)->id];
        work += !s->waits[inst->id] && ir_has(inst, IR_PURE) && inst->divergent;
    }
    return work >= COVERING_WORK;
}

static bool can_leave(const struct ir_inst *value, const struct ir_block *block, unsigned depth)
{
    if (value->block != block)
        return true;
    if (!depth || !ir_has(value, IR_PURE))
        return false;
    ir_foreach_src (source, value)
        if (!can_leave(*source, block, depth - 1))
            return false;
    return true;
}

/* Whether nothing before it in its block could change what it reads, or make its address. */
static bool can_rise(const struct ir_inst *load)
{
    unsigned distance = 0;

    for (const struct ir_inst *inst = load->prev; inst; inst = inst->prev)
        if (++distance > MAX_BLOCK_SIZE || ir_must_keep_order(load, inst))
            return false;
    return can_leave(load->src[0], load->block, MAX_ADDRESS_DEPTH);
}

static void raise_with_sources(struct ir_inst *inst, struct ir_block *fork)
{
    ir_foreach_src (source, inst)
        if ((*source)->block == inst->block)
            raise_with_sources(*source, fork);
    ir_move(fork, fork->last, inst);
}

/* As far as it can. Returns whether it rose. */
static bool raise_load(const struct speculator *s, struct ir_inst *load)
{
    struct ir_block *home = load->block;
    unsigned dwords = div_round_up(load->bytes, 4);

    for (struct ir_block *fork; (fork = fork_before(load->block)) && can_rise(load);) {
        if (s->raised[fork->index] + dwords > MAX_RAISED_DWORDS)
            break;
        s->raised[fork->index] += dwords;
        raise_with_sources(load, fork);
    }
    if (load->block == home)
        return false;
    ir_foreach_inst (inst, home)
        if (inst->op == IR_EXTRACT && inst->src[0] == load)
            ir_move(load->block, load->block->last, inst);
    return true;
}

static struct ir_inst *first_local_load(const struct ir_block *block)
{
    ir_foreach_inst (inst, block)
        if (is_local_load(inst))
            return inst;
    return NULL;
}

bool ir_speculate_local_loads(struct ir_function *function)
{
    if (!function->unit->knows_launch || !function->unit->kernel->local_bytes)
        return false;

    struct speculator s = {.waits = arena_array(function->scratch, bool, function->id_count),
                           .raised = arena_array(function->scratch, uint32_t, function->blocks.count)};
    bool progress = false;
    ir_foreach_block (block, function) {
        for (struct ir_inst *load; fork_before(block) && (load = first_local_load(block));) {
            if (has_work_meanwhile(&s, block) || !raise_load(&s, load))
                break;
            progress = true;
        }
    }
    return progress;
}
