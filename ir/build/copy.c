#include "ir/build/copy.h"

#include "ir/analysis/order.h"

struct ir_copier ir_copier_new(const struct ir_function *from, struct ir_function *to)
{
    return (struct ir_copier){
        .from = from,
        .to = to,
        .values = arena_array(to->arena, struct ir_inst *, from->id_count),
        .blocks = arena_array(to->arena, struct ir_block *, from->blocks.count),
    };
}

static bool is_copied(const struct ir_copier *c, const struct ir_block *block)
{
    return c->first <= block->index && block->index <= c->last;
}

struct ir_inst *ir_copy_of(const struct ir_copier *c, struct ir_inst *value)
{
    value = ir_resolve(value);
    return is_copied(c, value->block) ? c->values[value->id] : value;
}

void ir_copy_edge(const struct ir_copier *c, const struct ir_block *original, struct ir_block *pred,
                  struct ir_block *target)
{
    ir_add_pred(c->to, target, pred, ir_pred_index(target, original));
    ir_foreach_phi (phi, target)
        phi->src[phi->src_count - 1] = ir_copy_of(c, phi->src[phi->src_count - 1]);
}

static void copy_instructions(struct ir_copier *c, const struct ir_block *block, struct ir_block *copy)
{
    for (const struct ir_inst *inst = block->index == c->first ? ir_first_after_phis(block) : block->first;
         inst; inst = inst->next) {
        if (ir_has(inst, IR_LEAF)) {
            c->values[inst->id] = ir_leaf(c->to, inst);
        } else {
            c->values[inst->id] = ir_copy_inst(c->to, inst);
            ir_insert(copy, NULL, c->values[inst->id]);
        }
    }
}

static void connect(const struct ir_copier *c, const struct ir_block *block, struct ir_block *copy)
{
    ir_foreach_inst (inst, copy) {
        ir_foreach_src (source, inst)
            *source = ir_copy_of(c, *source);
    }
    for (uint32_t i = 0; block->index != c->first && i < block->preds.count; i++)
        vec_push(c->to->arena, &copy->preds, c->blocks[block->preds.items[i]->index]);
    for (unsigned i = 0; block->index != c->last && i < ir_succ_count(block); i++) {
        struct ir_block *target = block->succ[i];

        copy->succ[i] = is_copied(c, target) ? c->blocks[target->index] : target;
        if (copy->succ[i] == target)
            ir_copy_edge(c, block, copy, target);
    }
}

void ir_copy_blocks(struct ir_copier *c)
{
    for (uint32_t i = c->first; i <= c->last; i++) {
        c->blocks[i] = i ? ir_add_block(c->to) : c->to->blocks.items[0];
        c->blocks[i]->unroll_hint = c->from->blocks.items[i]->unroll_hint;
        copy_instructions(c, c->from->blocks.items[i], c->blocks[i]);
    }
    for (uint32_t i = c->first; i <= c->last; i++)
        connect(c, c->from->blocks.items[i], c->blocks[i]);
}

/* What stands for a phi of the first block is defined elsewhere, so it gets a phi of its own. */
void ir_note_duplicates(const struct ir_copier *c, ir_duplicate_list *duplicates)
{
    for (uint32_t i = c->first; i <= c->last; i++) {
        ir_foreach_inst (inst, c->from->blocks.items[i]) {
            struct ir_inst *copy = c->values[inst->id];

            if (i == c->first && inst->op == IR_PHI) {
                copy = ir_add_phi(c->to, c->blocks[i], inst->type);
                copy->src[0] = c->values[inst->id];
            }
            if (inst->type != IR_VOID)
                vec_push(c->to->scratch, duplicates, {inst, copy});
        }
    }
}

struct ir_function *ir_copy_function(const struct ir_function *function)
{
    struct ir_copier c = ir_copier_new(function, ir_new_function(function->arena, function->name));

    c.to->in_rows = function->in_rows;
    c.to->floats_are_settled = function->floats_are_settled;
    c.to->device = function->device;
    c.last = function->blocks.count - 1;
    ir_copy_blocks(&c);

    /* In a function that never returns, the last block is a latch. */
    const struct ir_block *last = function->blocks.items[c.last];
    for (unsigned i = 0; i < ir_succ_count(last); i++)
        c.blocks[c.last]->succ[i] = c.blocks[last->succ[i]->index];
    ir_order_blocks(c.to);
    return c.to;
}
