/* Keeps in registers what a work-item puts in local memory and reads back, even across barriers, if no other
 * work-item writes it meanwhile. Scans and sorts are written so. A store that is overwritten unread then
 * goes, or moves to the side of a branch on which it is not overwritten.
 *
 * One sweep follows the order of the blocks, and starts afresh at each end of a loop. Barriers come in that
 * order too, so an access by any work-item on any path counts against all that lie before it. One that lies
 * after a load, with no barrier between, would be a race. */
#include "ir/analysis/order.h"
#include "ir/group/phases.h"
#include "ir/opt/forwarding.h"
#include "ir/passes.h"

/* What SIMD16 can hold beside other work. */
enum { MAX_KNOWN_DWORDS = 40 };

struct known {
    struct ir_inst *access;
    struct ir_footprint_table *footprint;
    bool is_unread_store;
    bool is_forwarded;
    uint32_t passed; /* One more than the last block that all work-items from here are sure to reach. */
    uint32_t farthest_edge; /* Of the blocks from its own up to the present one. */
};

struct sinking {
    struct ir_inst *store;
    struct ir_block *from, *to;
};

struct forwarder {
    struct ir_function *function;
    struct ir_local_accesses accesses;
    struct known known[MAX_KNOWN_DWORDS]; /* The latest last. */
    uint32_t count;
    struct ir_inst ***dwords_of; /* By load, if it is forwarded. */
    VEC(struct sinking) sinkings;
    const struct ir_block *fork; /* The block whose phase is in `after_fork`. */
    struct ir_phase after_fork;
    bool progress;
};

static void forget(struct forwarder *f, uint32_t index)
{
    f->count--;
    memmove(&f->known[index], &f->known[index + 1], (f->count - index) * sizeof(*f->known));
}

static uint32_t known_dwords(const struct forwarder *f)
{
    uint32_t dwords = 0;

    for (uint32_t i = 0; i < f->count; i++)
        dwords += div_round_up(f->known[i].access->bytes, 4);
    return dwords;
}

static void remember(struct forwarder *f, struct ir_inst *access, struct ir_footprint_table *footprint)
{
    bool is_store = access->op == IR_STORE;

    /* Where work-items store to one place, any of them may win. */
    if (!footprint || access->flags & IR_GUARDED ||
        (is_store && ir_meeting_of(&f->accesses, footprint, footprint).spread))
        return;
    while (known_dwords(f) + div_round_up(access->bytes, 4) > MAX_KNOWN_DWORDS)
        forget(f, 0);
    f->known[f->count++] = (struct known){.access = access,
                                          .footprint = footprint,
                                          .is_unread_store = is_store,
                                          .passed = access->block->index + 1};
}

static bool forward(struct forwarder *f, const struct ir_inst *load)
{
    for (uint32_t i = f->count; i-- > 0;) {
        struct ir_inst *earlier = f->known[i].access;
        unsigned first;

        if (!ir_is_part_of(load, earlier, &first) || !ir_dominates(earlier->block, load->block))
            continue;
        f->dwords_of[load->id] = ir_dwords_from(f->function, earlier, first, load->bytes);
        f->known[i].is_forwarded = true;
        return true;
    }
    return false;
}

static void visit_load(struct forwarder *f, struct ir_inst *load, struct ir_footprint_table *footprint)
{
    if (footprint && forward(f, load)) {
        f->progress = true;
        return;
    }
    for (uint32_t i = 0; i < f->count; i++) {
        struct known *known = &f->known[i];

        known->is_unread_store =
            known->is_unread_store && !ir_meeting_of(&f->accesses, known->footprint, footprint).exists;
    }
    remember(f, load, footprint);
}

/* The work-items that pass by `side` must still make the store. It moves later, so no other work-item may
 * reach its dwords until the next barrier. */
static bool sink_beside(struct forwarder *f, const struct known *known, const struct ir_block *side)
{
    struct ir_block *fork = side->preds.count == 1 ? side->preds.items[0] : NULL;

    if (!known->is_forwarded || !fork || fork->last->op != IR_BRANCH || known->passed != fork->index + 1 ||
        !ir_dominates(known->access->block, fork))
        return false;
    if (f->fork != fork)
        f->after_fork = ir_find_phase(&f->accesses, fork->last, IR_FORWARD, 0);
    f->fork = fork;
    if (f->after_fork.is_unknown ||
        ir_spread_with(&f->accesses, known->footprint, &f->after_fork.local_reads) ||
        ir_spread_with(&f->accesses, known->footprint, &f->after_fork.local_writes))
        return false;
    vec_push(f->function->scratch, &f->sinkings,
             (struct sinking){known->access, fork, ir_other_succ(fork, side)});
    return true;
}

static void overwrite(struct forwarder *f, const struct known *known, const struct ir_inst *store)
{
    unsigned first;

    if (!known->is_unread_store || store->flags & IR_GUARDED || !ir_is_part_of(known->access, store, &first))
        return;
    if (known->passed == store->block->index + 1) {
        ir_remove(known->access);
        f->progress = true;
    } else {
        f->progress |= sink_beside(f, known, store->block);
    }
}

/* Or anything else that may write. */
static void visit_store(struct forwarder *f, struct ir_inst *store, struct ir_footprint_table *footprint)
{
    for (uint32_t i = f->count; i-- > 0;) {
        if (!ir_meeting_of(&f->accesses, f->known[i].footprint, footprint).exists)
            continue;
        if (footprint)
            overwrite(f, &f->known[i], store);
        forget(f, i);
    }
    remember(f, store, footprint);
}

/* With a fence, a flag in any memory can order work-items without a barrier. */
static bool may_hand_over(const struct ir_inst *inst)
{
    return inst->op == IR_ATOMIC || (ir_is(inst, IR_ACCESS) && inst->flags & IR_VOLATILE);
}

static void visit_block(struct forwarder *f, const struct ir_block *block)
{
    if (block->latch)
        f->count = 0;
    for (struct known *known = f->known; known < f->known + f->count; known++)
        known->passed = known->farthest_edge <= block->index ? block->index + 1 : known->passed;

    ir_foreach_inst (inst, block) {
        if (may_hand_over(inst))
            f->count = 0;
        if (inst->op == IR_LOAD && ir_may_touch_local(inst) && !(inst->flags & IR_VOLATILE))
            visit_load(f, inst, ir_footprint_of(&f->accesses, inst));
        else if (ir_may_touch_local(inst))
            visit_store(f, inst, ir_footprint_of(&f->accesses, inst));
    }

    for (struct known *known = f->known; known < f->known + f->count; known++)
        for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
            known->farthest_edge = MAX(known->farthest_edge, block->succ[edge]->index);
    if (block->loop && block->loop->latch == block)
        f->count = 0;
}

/* Those on one edge follow each other. */
static void sink_stores(const struct forwarder *f)
{
    struct ir_block *between = NULL;

    vec_foreach (sinking, &f->sinkings) {
        bool is_split = sinking->from->succ[0] != sinking->to && sinking->from->succ[1] != sinking->to;

        if (!is_split)
            between = ir_split_edge(f->function, sinking->from, sinking->to);
        ir_move(between, between->last, sinking->store);
    }
}

bool ir_forward_local_memory(struct ir_function *function)
{
    if (!ir_knows_group(function) || !function->unit->kernel->local_bytes)
        return false;

    uint32_t id_count = function->id_count;
    struct forwarder f = {.function = function,
                          .accesses = ir_find_local_accesses(function),
                          .dwords_of = arena_array(function->scratch, struct ir_inst **, id_count)};
    ir_foreach_block (block, function)
        visit_block(&f, block);
    sink_stores(&f);
    if (f.progress)
        ir_replace_extracts(function, f.dwords_of, id_count);
    return f.progress;
}
