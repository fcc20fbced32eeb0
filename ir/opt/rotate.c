/* Moves a loop's test from its top to its bottom, with a copy before the loop. An iteration then takes one
 * branch instead of two, and all of the body is sure to run, which unrolling and hoisting need. */
#include "ir/analysis/order.h"
#include "ir/build/copy.h"
#include "ir/passes.h"

enum { MAX_HEADER_SIZE = 32 };

static bool can_rotate(const struct ir_block *header)
{
    unsigned size = 0;

    if (header->latch->last->op != IR_JUMP || header->last->op != IR_BRANCH ||
        ir_loop_contains(header, header->succ[0]) == ir_loop_contains(header, header->succ[1]))
        return false;
    for (const struct ir_inst *inst = ir_first_after_phis(header); inst != header->last; inst = inst->next)
        if (++size > MAX_HEADER_SIZE || inst->op == IR_BARRIER || inst->op == IR_CALL)
            return false;
    return true;
}

/* The copy takes the header's place on the way in. The body's first block becomes the header. */
static void rotate(struct ir_copier *c, struct ir_block *header, ir_duplicate_list *duplicates)
{
    struct ir_block *body = header->succ[ir_loop_contains(header, header->succ[0]) ? 0 : 1];
    unsigned entry = header->preds.items[0] == header->latch ? 1 : 0;
    struct ir_block *preheader = header->preds.items[entry];

    c->first = c->last = header->index;
    ir_foreach_phi (phi, header)
        c->values[phi->id] = ir_resolve(phi->src[entry]);
    ir_copy_blocks(c);

    struct ir_block *guard = c->blocks[header->index];
    ir_retarget(preheader, header, guard);
    vec_push(c->to->arena, &guard->preds, preheader);
    ir_note_duplicates(c, duplicates);
    for (unsigned i = 0; i < 2; i++) {
        guard->succ[i] = header->succ[i];
        ir_copy_edge(c, header, guard, header->succ[i]);
    }
    ir_remove_pred(header, entry);
    body->unroll_hint = header->unroll_hint;
    header->unroll_hint = guard->unroll_hint = 0;
}

bool ir_rotate_loops(struct ir_function *function)
{
    VEC(struct ir_block *) headers = {0};
    ir_duplicate_list duplicates = {0};

    ir_foreach_block (block, function)
        if (block->latch && can_rotate(block))
            vec_push(function->scratch, &headers, block);
    if (!headers.count)
        return false;

    struct ir_copier copier = ir_copier_new(function, function);
    vec_foreach (header, &headers)
        rotate(&copier, *header, &duplicates);
    ir_order_blocks(function);
    ir_repair_uses(function, &duplicates);
    return true;
}
