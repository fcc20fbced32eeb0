/* Branches, phis and the end of the thread. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/analysis/divergence.h"

/* A phi gets a register of its own, with copies in and out (Sreedhar et al., 1999, method I). Coalescing
 * removes the copies that are not needed, and no edge has to be split. */
static struct mir_operand phi_register(struct selector *s, const struct ir_inst *phi)
{
    uint32_t *vreg = &s->values[phi->id].phi;
    enum gen_type type = select_type(phi->type, UNSIGNED);

    if (!*vreg) {
        *vreg = select_temp(s, type, phi->divergent).vreg;
        mir_vreg(s->function, *vreg)->is_phi = true;
    }
    return mir_reg(s->function, *vreg, type);
}

void select_phi(struct selector *s, const struct ir_inst *phi)
{
    emit(s, GEN_MOV, select_result(s, phi, UNSIGNED), phi_register(s, phi));
}

static void feed_phis(struct selector *s, const struct ir_block *block, const struct ir_block *target)
{
    unsigned index = ir_pred_index(target, block);

    ir_foreach_phi (phi, target) {
        struct mir_operand dst = phi_register(s, phi);

        s->values[phi->src[index]->id].feeds_phi = true;

        /* An instruction that is never emitted starts the register's life. */
        if (phi->src[index]->op == IR_UNDEF)
            select_emit(s, GEN_NOP, dst, 0, &dst);
        else
            emit(s, GEN_MOV, dst, select_value_or_imm(s, phi->src[index], UNSIGNED));
    }
}

static void emit_branch(struct selector *s, enum gen_opcode op, const struct ir_block *target,
                        struct condition condition)
{
    struct mir_inst *inst = select_append(s, mir_new_inst(s->function, op, 0, 0), false);

    inst->target = target;
    inst->predicate = condition.mask;
    inst->inverse = condition.inverse;
    if (op == GEN_GOTO) {
        inst->inverse ^= s->function->device->goto_takes_true && target->index > s->block->ir->index;
        inst->lanes = s->function->width;
        inst->no_mask = false;
    }
}

static struct condition opposite(struct condition condition)
{
    return (struct condition){condition.mask, !condition.inverse};
}

/* Before Gen11 a forward goto sends the lanes whose predicate is false, so it cannot do without one. */
static void take_edge(struct selector *s, const struct ir_block *block, unsigned edge, struct condition when,
                      bool is_last)
{
    const struct ir_block *target = block->succ[edge];

    if (is_last && target->index == block->index + 1)
        return;
    if (!block->waits[edge]) {
        emit_branch(s, GEN_JMPI, target, is_last ? (struct condition){0} : when);
        return;
    }
    if (!when.mask) {
        struct mir_operand none = select_mask(s);

        emit(s, GEN_MOV, none, mir_imm(none.type, 0));
        when = (struct condition){none.vreg, true};
    }
    emit_branch(s, GEN_GOTO, target, opposite(when));
}

static void select_branch(struct selector *s, const struct ir_block *block)
{
    struct condition taken = select_condition(s, block->last->src[0], block->waits[0] || block->waits[1]);
    struct condition when[] = {taken, opposite(taken)};
    unsigned far = block->succ[1]->index > block->succ[0]->index ? 1 : 0, near = 1 - far;

    if (block->succ[far]->index == block->index + 1) {
        emit_branch(s, block->waits[far] ? GEN_GOTO : GEN_JMPI, block->succ[near], when[near]);
    } else {
        take_edge(s, block, far, when[far], false);
        take_edge(s, block, near, when[near], true);
    }
}

/* Emission chooses the instructions, and each of them reads the bits of all lanes. */
static void select_nested_branch(struct selector *s, const struct ir_block *block)
{
    emit_branch(s, GEN_IF, block->succ[0], select_condition(s, block->last->src[0], true));
}

static void reserve_marks(struct selector *s)
{
    struct mir_vreg shape = {.bytes = GEN_GRF_BYTES};

    ir_foreach_block (block, s->source) {
        if (ir_is_join(block) && !s->function->marks)
            s->function->marks =
                select_pinned(s, MIR_FROM_R0, MIR_MARKS_REGISTER * GEN_GRF_BYTES, shape).vreg;
    }
}

/* Every block leads to the last or to a latch, so a use in each of those keeps the register throughout. */
static void keep_marks(struct selector *s, const struct ir_block *block)
{
    bool is_last = block->index + 1 == s->function->block_count;
    bool is_latch = block->loop && block->loop->latch == block;

    if (is_last) /* Which is selected first. */
        reserve_marks(s);
    if (!s->function->marks || (!is_last && !is_latch))
        return;

    struct mir_inst *use = mir_new_inst(s->function, GEN_NOP, 0, 1);
    *use->src = mir_reg(s->function, s->function->marks, GEN_UD);
    select_append(s, use, false);
}

/* The last message must come from the top of the register file. */
static void end_thread(struct selector *s)
{
    unsigned last = (GEN_GRF_COUNT - 1) * GEN_GRF_BYTES;
    struct message message = {
        .info = {.desc = GEN_SPAWNER_END_THREAD,
                 .sfid = GEN_SFID_SPAWNER,
                 .first_payload = 1,
                 .ends_thread = true},
        .lanes = 8,
        .sources = {select_pinned(s, MIR_FROM_R0, last, (struct mir_vreg){.bytes = GEN_GRF_BYTES})},
        .source_count = 1,
    };

    select_final_fence(s);
    select_copy_r0(s, message.sources[0]);
    message_send(s, &message);
}

void select_block_end(struct selector *s, const struct ir_block *block)
{
    bool has_goto = s->function->device->has_goto;

    if (!has_goto)
        keep_marks(s, block);
    for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
        feed_phis(s, block, block->succ[edge]);
    if (block->last->op == IR_RETURN && s->function->is_subroutine)
        select_return(s, block->last);
    else if (block->last->op == IR_RETURN)
        end_thread(s);
    else if (block->last->op == IR_BRANCH && has_goto)
        select_branch(s, block);
    else if (block->last->op == IR_BRANCH)
        select_nested_branch(s, block);
    else if (has_goto)
        take_edge(s, block, 0, (struct condition){0}, true);
}
