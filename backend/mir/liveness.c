/* Walks up from each use to the definitions, one register at a time: the cost is the size of the answer. */
#include "backend/mir/mir.h"

/* A block that writes a register, or reads it before writing it. */
struct mention {
    uint32_t block;
    bool reads_first, writes;
    struct mention *next;
};

struct liveness {
    struct mir_function *function;
    struct mention **mentions;
    uint32_t *writes, *live_in, *live_out; /* By block: the last register for which that was so. */
    uint32_t *work;
};

static void mention(struct liveness *l, uint32_t vreg, uint32_t block, bool writes)
{
    struct mention *last = l->mentions[vreg];

    if (!vreg)
        return;
    if (!last || last->block != block) {
        l->mentions[vreg] = arena_new(l->function->arena, struct mention);
        *l->mentions[vreg] = (struct mention){.block = block, .reads_first = !writes, .next = last};
    }
    l->mentions[vreg]->writes |= writes;
}

static void scan_block(struct liveness *l, struct mir_block *block)
{
    uint32_t index = block->ir->index;

    block->live_in.count = block->live_out.count = 0;
    mir_foreach_inst (inst, block) {
        mention(l, inst->predicate, index, false);
        mir_foreach_use (use, inst)
            mention(l, use->vreg, index, false);
        mention(l, inst->condition, index, true);
        mir_foreach_def (def, inst) {
            mention(l, def->vreg, index, !inst->merges);
            mention(l, def->vreg, index, true);
        }
    }
}

static void walk_up(struct liveness *l, uint32_t vreg)
{
    struct mir_function *function = l->function;
    uint32_t count = 0;

    for (const struct mention *m = l->mentions[vreg]; m; m = m->next) {
        if (m->writes)
            l->writes[m->block] = vreg;
        if (m->reads_first) {
            l->live_in[m->block] = vreg;
            l->work[count++] = m->block;
        }
    }
    while (count) {
        struct mir_block *block = &function->blocks[l->work[--count]];

        vec_push(function->arena, &block->live_in, vreg);
        vec_foreach (pred, &block->ir->preds) {
            uint32_t index = (*pred)->index;

            if (l->live_out[index] == vreg)
                continue;
            l->live_out[index] = vreg;
            vec_push(function->arena, &function->blocks[index].live_out, vreg);
            if (l->writes[index] != vreg && l->live_in[index] != vreg) {
                l->live_in[index] = vreg;
                l->work[count++] = index;
            }
        }
    }
}

void mir_find_liveness(struct mir_function *function)
{
    struct arena *arena = function->arena;
    struct liveness l = {
        .function = function,
        .mentions = arena_array(arena, struct mention *, function->vregs.count),
        .writes = arena_array(arena, uint32_t, function->block_count),
        .live_in = arena_array(arena, uint32_t, function->block_count),
        .live_out = arena_array(arena, uint32_t, function->block_count),
        .work = arena_array(arena, uint32_t, function->block_count),
    };

    mir_foreach_block (block, function)
        scan_block(&l, block);
    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++)
        walk_up(&l, vreg);
}
