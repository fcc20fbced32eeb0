#include "ir/build/branch_around.h"

static struct ir_inst *guard_of(const struct ir_inst *inst)
{
    return inst->flags & IR_GUARDED ? inst->src[inst->src_count - 1] : NULL;
}

static bool reads_from(const struct ir_inst *inst, const struct ir_block *block)
{
    ir_foreach_src (source, inst)
        if ((*source)->block == block)
            return true;
    return false;
}

/* Arithmetic that needs none of the run stays before it. Returns the first instruction that must follow it.
 */
static struct ir_inst *move_run(struct ir_inst *first, struct ir_block *side)
{
    const struct ir_inst *guard = guard_of(first);
    struct ir_inst *inst = first;

    for (struct ir_inst *next;; inst = next) {
        bool joins = ir_is(inst, IR_ACCESS) && guard_of(inst) == guard;

        next = inst->next;
        if (joins) {
            inst->flags &= ~IR_GUARDED;
            inst->src_count--;
        }
        if (joins || (inst->op == IR_EXTRACT && reads_from(inst, side)))
            ir_move(side, NULL, inst);
        else if (reads_from(inst, side) || (!ir_has(inst, IR_PURE) && inst->op != IR_EXTRACT))
            return inst;
    }
}

/* Extracts stay beside their tuples. */
static void move_rest(struct ir_inst *inst, struct ir_block *after)
{
    struct ir_block *before = inst->block;

    for (struct ir_inst *next; inst; inst = next) {
        bool stays_behind = inst->op == IR_EXTRACT && inst->src[0]->block != after;

        next = inst->next;
        if (stays_behind)
            ir_move(inst->src[0]->block, inst->src[0]->next, inst);
        else
            ir_move(after, NULL, inst);
    }
    for (unsigned edge = 0; edge < ir_succ_count(before); edge++) {
        after->succ[edge] = before->succ[edge];
        ir_set_pred(after->succ[edge], ir_pred_index(after->succ[edge], before), after);
    }
}

/* Users outside its block get a phi. */
static void carry_out(struct ir_function *function, struct ir_inst *extract, struct ir_block *after)
{
    struct ir_inst *loaded = ir_copy_inst(function, extract),
                   *phi = ir_add_phi(function, after, extract->type);

    ir_insert(extract->block, extract, loaded);
    ir_foreach_inst (user, extract->block) {
        ir_foreach_src (source, user)
            *source = *source == extract ? loaded : *source;
    }
    phi->src[0] = ir_leaf(function, &(struct ir_inst){.op = IR_UNDEF, .type = extract->type});
    phi->src[1] = loaded;
    ir_replace(extract, phi);
}

void ir_branch_around(struct ir_function *function, struct ir_inst *access)
{
    ir_foreach_inst (inst, access->block)
        ir_resolve_sources(inst);

    struct ir_block *before = access->block, *side = ir_add_block(function), *after = ir_add_block(function);
    struct ir_inst *guard = guard_of(access);

    move_rest(move_run(access, side), after);
    ir_end_block(function, before, guard, side, after);
    ir_end_block(function, side, NULL, after, NULL);
    vec_push(function->arena, &side->preds, before);
    vec_push(function->arena, &after->preds, before);
    vec_push(function->arena, &after->preds, side);
    ir_foreach_inst (inst, side)
        if (inst->op == IR_EXTRACT)
            carry_out(function, inst, after);
}
