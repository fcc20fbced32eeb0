/* One sweep in dominance order: rewrite each instruction, or else share it with an equal one.
 * A bool that a dominating branch has settled counts as a constant. */
#include "ir/analysis/order.h"
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"
#include "ir/passes.h"

enum { MAX_CONDITION_DEPTH = 3 };

/* The one value that a phi merges, if there is only one. */
static struct ir_inst *only_source(const struct ir_inst *phi)
{
    struct ir_inst *only = NULL;

    ir_foreach_src (source, phi) {
        if (*source == phi || *source == only)
            continue;
        if (only)
            return NULL;
        only = *source;
    }
    return only;
}

/* The dword that an extract takes from the program's constants, or NULL. */
static struct ir_inst *constant_dword(struct ir_function *function, const struct ir_inst *extract)
{
    const struct ir_inst *load = extract->src[0];
    uint32_t dword = 0;

    if (load->op != IR_LOAD || load->space != IR_SPACE_DATA || load->flags & IR_VOLATILE ||
        load->src[0]->op != IR_CONST || !function->unit ||
        load->src[0]->value + load->bytes > function->unit->constant_bytes)
        return NULL;
    memcpy(&dword, function->unit->constants + load->src[0]->value + 4 * extract->index, MIN(load->bytes, 4));
    return ir_const(function, IR_B32, dword);
}

/* Where a branch has settled a bool: the block that only that outcome leads to. */
struct settled {
    const struct ir_block *when_true, *when_false;
};

struct simplifier {
    struct ir_builder b;
    struct settled *settled; /* By value, for the first `id_count`; NULL until a branch is met. */
    uint32_t id_count;
    bool has_used_branch;
};

static void note_outcome(struct simplifier *s, const struct ir_inst *condition, bool holds, unsigned depth)
{
    if (condition->id < s->id_count && holds)
        s->settled[condition->id].when_true = s->b.block;
    else if (condition->id < s->id_count)
        s->settled[condition->id].when_false = s->b.block;

    if (condition->op == IR_NOT)
        note_outcome(s, condition->src[0], !holds, depth);
    else if (depth && condition->op == (holds ? IR_AND : IR_OR))
        ir_foreach_src (source, condition)
            note_outcome(s, *source, holds, depth - 1);
}

static void enter_block(struct simplifier *s, struct ir_block *block)
{
    const struct ir_block *pred = block->preds.count == 1 ? block->preds.items[0] : NULL;

    s->b.block = block;
    if (!pred || pred->last->op != IR_BRANCH)
        return;
    s->settled = s->settled ?: arena_array(s->b.function->scratch, struct settled, s->id_count);
    note_outcome(s, pred->last->src[0], pred->succ[0] == block, MAX_CONDITION_DEPTH);
}

static void use_outcomes(struct simplifier *s, struct ir_inst *inst)
{
    ir_foreach_src (source, inst) {
        if ((*source)->type != IR_BOOL || (*source)->op == IR_CONST || (*source)->id >= s->id_count)
            continue;

        const struct settled *settled = &s->settled[(*source)->id];
        bool is_true = settled->when_true && ir_dominates(settled->when_true, inst->block);
        if (is_true || (settled->when_false && ir_dominates(settled->when_false, inst->block))) {
            *source = ir_const(s->b.function, IR_BOOL, is_true);
            s->has_used_branch = true;
        }
    }
}

static struct ir_inst *simplified_phi(struct ir_builder *b, struct ir_inst *phi)
{
    struct ir_inst *only = only_source(phi);

    if (only)
        return only;

    struct ir_inst **slot = ir_table_slot(b->function->scratch, b->known, phi);
    if (!*slot || (*slot)->block != phi->block)
        *slot = phi;
    return *slot;
}

static struct ir_inst *simplified(struct simplifier *s, struct ir_inst *inst)
{
    struct ir_builder *b = &s->b;

    ir_resolve_sources(inst);
    if (inst->op == IR_PHI)
        return simplified_phi(b, inst);
    if (s->settled && !(inst->flags & IR_GUARDED))
        use_outcomes(s, inst);

    /* Packed structures promise no alignment, but their addresses often have it. Surfaces start at a dword.
     */
    if (inst->flags & IR_UNALIGNED && inst->bytes == 4 && inst->space != IR_SPACE_GLOBAL &&
        ir_low_zeros(inst->src[0]) >= 2)
        inst->flags &= ~IR_UNALIGNED;

    struct ir_inst *constant = inst->op == IR_EXTRACT ? constant_dword(b->function, inst) : NULL;
    if (constant)
        return constant;
    /* Its load may have given way to an equal one in an earlier block. */
    if (inst->op == IR_EXTRACT && inst->block != inst->src[0]->block)
        ir_move(inst->src[0]->block, inst->src[0]->next, inst);
    return ir_rewrite(b, inst) ?: ir_share(b, inst);
}

bool ir_simplify(struct ir_function *function)
{
    struct ir_table known = ir_table_for(function);
    struct simplifier s = {.b = {.function = function, .known = &known}, .id_count = function->id_count};
    bool progress = false;

    ir_foreach_block (block, function) {
        enter_block(&s, block);
        ir_foreach_inst (inst, block) {
            s.b.before = inst;

            struct ir_inst *simpler = simplified(&s, inst);
            if (simpler != inst)
                ir_replace(inst, simpler);
            progress |= inst->block != block;
        }
    }
    return progress || s.has_used_branch || function->id_count > s.id_count;
}
