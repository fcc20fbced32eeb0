/* A search that has been unrolled ends in a phi of constants: the place that it found, as in an insertion
 * sort. A private store to that place moves up to the edges into the phi, on each of which the place is
 * constant. */
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_DEPTH = 4 };

/* Whether `value` can be made at the end of each predecessor of `block`. `has_phi` tells whether it varies.
 */
static bool is_known_on_edges(const struct ir_inst *value, const struct ir_block *block, unsigned depth,
                              bool *has_phi)
{
    if (value->block != block)
        return value->op == IR_CONST || value->op == IR_VARIABLE;
    if (value->op != IR_PHI && (!depth || !ir_has(value, IR_PURE)))
        return false;
    *has_phi |= value->op == IR_PHI;
    ir_foreach_src (source, value)
        if (value->op == IR_PHI ? (*source)->op != IR_CONST
                                : !is_known_on_edges(*source, block, depth - 1, has_phi))
            return false;
    return true;
}

/* The block's first effect, if that is such a store. */
static struct ir_inst *find_store(const struct ir_block *block)
{
    struct ir_inst *store = ir_first_after_phis(block);
    bool has_phi = false;

    while (ir_has(store, IR_PURE))
        store = store->next;
    if (store->op != IR_STORE || store->space != IR_SPACE_PRIVATE || store->flags & IR_VOLATILE)
        return NULL;
    for (uint32_t i = 1; i < store->src_count; i++)
        if (store->src[i]->block == block && store->src[i]->op != IR_PHI)
            return NULL;
    return is_known_on_edges(store->src[0], block, MAX_DEPTH, &has_phi) && has_phi ? store : NULL;
}

static struct ir_inst *build_on_edge(struct ir_builder *b, struct ir_inst *inst, const struct ir_block *block,
                                     unsigned pred)
{
    struct ir_inst *sources[1 + IR_MAX_TUPLE], model = *inst;

    if (inst->block != block)
        return inst;
    if (inst->op == IR_PHI)
        return inst->src[pred];
    for (uint32_t i = 0; i < inst->src_count; i++)
        sources[i] = build_on_edge(b, inst->src[i], block, pred);
    model.src = sources;
    return ir_build(b, &model);
}

bool ir_raise_indexed_stores(struct ir_function *function)
{
    VEC(struct ir_inst *) stores = {0};

    ir_foreach_block (block, function) {
        struct ir_inst *store = block->preds.count > 1 && !block->latch ? find_store(block) : NULL;

        if (store)
            vec_push(function->scratch, &stores, store);
    }
    vec_foreach (store, &stores) {
        struct ir_block *block = (*store)->block;

        for (unsigned i = 0; i < block->preds.count; i++) {
            struct ir_block *pred = block->preds.items[i];

            if (pred->succ[1])
                pred = ir_split_edge(function, pred, block);

            struct ir_builder b = ir_builder_before(function, pred->last);
            build_on_edge(&b, *store, block, i);
        }
        ir_remove(*store);
    }
    return stores.count > 0;
}
