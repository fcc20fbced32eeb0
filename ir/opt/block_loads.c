/* A load that all lanes share is a block message, which takes the data port as long for one oword as for a
 * whole line. So two such loads of neighbouring places become one of twice the size, and then again. No other
 * load is larger than IR_MAX_ACCESS_BYTES, so this runs last, when it is certain which ones all lanes share.
 *
 * A sweep over a block keeps the loads that nothing could have overwritten since. A load that goes on where
 * one of them ends joins that one. */
#include "hw/messages.h"
#include "ir/analysis/alias.h"
#include "ir/passes.h"

enum { WINDOW = 32 };

struct widener {
    struct ir_inst *open[WINDOW]; /* The latest last. */
    unsigned open_count;
    unsigned bytes; /* Of the loads that this sweep joins. */
    bool progress;
};

static void close_conflicting(struct widener *w, const struct ir_inst *obstacle)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < w->open_count; i++)
        if (!ir_conflicts(w->open[i], obstacle))
            w->open[kept++] = w->open[i];
    w->open_count = kept;
}

static bool follows(const struct ir_inst *first, const struct ir_inst *second)
{
    struct ir_place x = ir_place_of(first), y = ir_place_of(second);

    return first->space == second->space && first->flags == second->flags && first->bytes == second->bytes &&
           x.base == y.base && (int64_t)x.offset + first->bytes == y.offset;
}

static void visit_load(struct widener *w, struct ir_inst *load)
{
    for (unsigned i = 0; i < w->open_count; i++) {
        if (follows(w->open[i], load)) {
            w->open[i]->bytes *= 2;
            ir_replace(load, w->open[i]);
            w->progress = true;
            return;
        }
    }
    if (w->open_count == WINDOW)
        memmove(w->open, w->open + 1, --w->open_count * sizeof(*w->open));
    w->open[w->open_count++] = load;
}

static bool widen_in_block(struct ir_block *block, unsigned bytes)
{
    struct widener w = {.bytes = bytes};

    ir_foreach_inst (inst, block) {
        if (inst->op == IR_EXTRACT && inst->src[0]->replacement) {
            inst->src[0] = inst->src[0]->replacement;
            inst->index += bytes / sizeof(uint32_t);
        } else if (ir_is_block_load(inst) && inst->bytes == bytes) {
            visit_load(&w, inst);
        } else if (w.open_count) {
            close_conflicting(&w, inst);
        }
    }
    return w.progress;
}

bool ir_widen_block_loads(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        for (unsigned bytes = GEN_OWORD_BYTES; bytes < GEN_CACHE_LINE_BYTES && widen_in_block(block, bytes);
             bytes *= 2)
            progress = true;
    }
    return progress;
}
