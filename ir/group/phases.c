#include "ir/group/phases.h"

/* These keep the work for each barrier bounded. */
enum { MAX_INSTRUCTIONS = 2048, MAX_FOOTPRINTS = 96 };

struct walk {
    struct ir_local_accesses *accesses;
    enum ir_direction direction;
    unsigned width;
    struct ir_phase phase;
    struct map entered; /* Blocks. */
    VEC(const struct ir_inst *) starts;
    unsigned instructions;
};

static void add_footprint(struct walk *w, ir_footprint_list *list, struct ir_footprint_table *footprint)
{
    vec_foreach (known, list)
        if (*known == footprint)
            return;
    vec_push(w->accesses->tables.function->scratch, list, footprint);
    w->phase.is_unknown |= list->count > MAX_FOOTPRINTS;
}

static void note(struct walk *w, const struct ir_inst *inst)
{
    bool is_access = ir_is(inst, IR_ACCESS);

    if (ir_may_touch_local(inst)) {
        ir_footprint_list *list = inst->op == IR_LOAD ? &w->phase.local_reads : &w->phase.local_writes;

        add_footprint(w, list, ir_footprint_of(w->accesses, inst));
        w->phase.writes_elsewhere |= !is_access;
    } else if (is_access && inst->space != IR_SPACE_PRIVATE && !(inst->flags & IR_INVARIANT)) {
        w->phase.reads_elsewhere = true;
        w->phase.writes_elsewhere |= inst->op != IR_LOAD;
    } else if (!is_access && ir_has(inst, IR_PER_LANE) && !ir_has(inst, IR_LEAF)) {
        w->phase.reads_elsewhere = true; /* Every read of an image is among these. */
    }
}

static void enter(struct walk *w, struct ir_block *block)
{
    struct arena *arena = w->accesses->tables.function->scratch;

    if (block && !map_get(&w->entered, block)) {
        map_set(arena, &w->entered, block, block);
        vec_push(arena, &w->starts, w->direction == IR_FORWARD ? block->first : block->last);
    }
}

/* From `inst`, which may be NULL, to the end of `block` in the direction of the walk. */
static void walk_block(struct walk *w, const struct ir_block *block, const struct ir_inst *inst)
{
    for (; inst; inst = w->direction == IR_FORWARD ? inst->next : inst->prev) {
        w->phase.is_unknown |= ++w->instructions > MAX_INSTRUCTIONS;
        if (w->phase.is_unknown || (inst->op == IR_BARRIER && !(inst->needless_widths & w->width)))
            return;
        note(w, inst);
    }
    if (w->direction == IR_FORWARD) {
        enter(w, block->succ[0]);
        enter(w, block->succ[1]);
    } else {
        vec_foreach (pred, &block->preds)
            enter(w, *pred);
    }
}

struct ir_phase ir_find_phase(struct ir_local_accesses *accesses, const struct ir_inst *start,
                              enum ir_direction direction, unsigned width)
{
    struct walk w = {.accesses = accesses, .direction = direction, .width = width};

    walk_block(&w, start->block, direction == IR_FORWARD ? start->next : start->prev);
    while (w.starts.count) {
        const struct ir_inst *inst = vec_pop(&w.starts);

        walk_block(&w, inst->block, inst);
    }
    return w.phase;
}

uint32_t ir_spread_with(struct ir_local_accesses *accesses, struct ir_footprint_table *footprint,
                        const ir_footprint_list *others)
{
    uint32_t spread = 0;

    vec_foreach (other, others)
        spread |= ir_meeting_of(accesses, footprint, *other).spread;
    return spread;
}
