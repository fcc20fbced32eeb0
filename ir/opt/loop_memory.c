/* An access to one place in each iteration of an inner loop happens once instead, if nothing else there could
 * reach that place: a load before the loop, and a store after it. */
#include "ir/analysis/alias.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_ACCESSES = 32 };

struct loop {
    struct ir_function *function;
    struct ir_block *header, *exit;
    struct ir_inst *accesses[MAX_ACCESSES]; /* And other effects. NULL once it has left. */
    unsigned count;
};

static bool leaves_loop(const struct ir_block *block)
{
    for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
        if (!ir_loop_contains(block->loop, block->succ[edge]))
            return true;
    return false;
}

/* Returns whether it is an inner loop that is left at its end only. */
static bool collect(struct loop *l)
{
    for (uint32_t i = l->header->index; i <= l->header->latch->index; i++) {
        const struct ir_block *block = l->function->blocks.items[i];

        if (block->loop != l->header || leaves_loop(block) != (block == l->header->latch))
            return false;
        for (struct ir_inst *inst = block->first; inst != block->last; inst = inst->next) {
            if (inst->flags & IR_INVARIANT || (inst->op != IR_LOAD && !ir_has(inst, IR_EFFECT)))
                continue;
            if (l->count == MAX_ACCESSES)
                return false;
            l->accesses[l->count++] = inst;
        }
    }
    return true;
}

static bool is_steady(const struct loop *l, const struct ir_inst *access)
{
    return (access->op == IR_LOAD || access->op == IR_STORE) &&
           !(access->flags & (IR_VOLATILE | IR_GUARDED)) &&
           !ir_loop_contains(l->header, ir_resolve(access->src[0])->block) &&
           ir_dominates(access->block, l->header->latch);
}

/* How many others it must keep its order with. `last` gets the number of the last. */
static unsigned count_rivals(const struct loop *l, const struct ir_inst *access, unsigned *last)
{
    unsigned count = 0;

    for (unsigned i = 0; i < l->count; i++) {
        const struct ir_inst *other = l->accesses[i];

        if (other && other != access && ir_must_keep_order(access, other)) {
            *last = i;
            count++;
        }
    }
    return count;
}

/* With `store`, each later iteration gets what the one before has stored. */
static void hoist_load(const struct loop *l, struct ir_inst *load, const struct ir_inst *store)
{
    struct ir_block *block = load->block, *preheader = l->header->dominator;
    unsigned back = ir_pred_index(l->header, l->header->latch);

    ir_move(preheader, preheader->last, load);
    ir_foreach_inst (inst, block) {
        if (inst->op != IR_EXTRACT || inst->src[0] != load)
            continue;

        struct ir_inst *dword = ir_extract(l->function, load, inst->index);
        if (store) {
            struct ir_inst *phi = ir_add_phi(l->function, l->header, IR_B32);

            phi->src[1 - back] = dword;
            phi->src[back] = store->src[1 + inst->index];
            dword = phi;
        }
        ir_replace(inst, dword);
    }
}

static bool is_written_back(const struct loop *l, const struct ir_inst *load, const struct ir_inst *store)
{
    return store->op == IR_STORE && is_steady(l, store) && store->src[0] == load->src[0] &&
           store->space == load->space && store->bytes == load->bytes;
}

/* Returns whether any access has left. */
static bool empty_loop(struct loop *l)
{
    bool changed = false;

    for (unsigned i = 0, rival = 0; i < l->count; i++) {
        struct ir_inst *access = l->accesses[i];

        if (!is_steady(l, access))
            continue;

        unsigned rivals = count_rivals(l, access, &rival);
        if (access->op == IR_STORE && !rivals) {
            l->exit = l->exit ?: ir_split_exit(l->function, l->header);
            ir_move(l->exit, l->exit->last, access);
        } else if (access->op == IR_LOAD && (!rivals || (rivals == 1 && rival > i &&
                                                         is_written_back(l, access, l->accesses[rival])))) {
            hoist_load(l, access, rivals ? l->accesses[rival] : NULL);
        } else {
            continue;
        }
        l->accesses[i] = NULL;
        changed = true;
    }
    return changed;
}

bool ir_move_accesses(struct ir_function *function)
{
    VEC(struct loop) loops = {0};
    bool changed = false;

    /* All first, since a new exit has no place in the order. */
    ir_foreach_block (block, function) {
        if (!block->latch)
            continue;

        struct loop loop = {.function = function, .header = block};
        if (collect(&loop))
            vec_push(function->arena, &loops, loop);
    }
    vec_foreach (loop, &loops)
        changed |= empty_loop(loop);
    return changed;
}
