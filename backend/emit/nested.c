/* Control flow without goto: the instructions for a plan of nesting.c. No flag is live between blocks, so the
 * tests of the marks can take any. */
#include "backend/emit/emitter.h"
#include "backend/emit/nesting.h"

enum { NO_FLAG = -1 };

struct walk {
    struct emitter *e;
    uint32_t *labels; /* Their offsets. */
    uint32_t *block_bytes;
    const struct mir_inst
        *branch; /* Of the latest block that has one. Its predicate holds on the first edge. */
    uint8_t test_flag;
};

static struct gen_operand marks(const struct walk *w)
{
    unsigned width = w->e->function->width;

    return (struct gen_operand){.file = GEN_GRF,
                                .type = GEN_UW,
                                .nr = MIR_MARKS_REGISTER,
                                .vstride = width,
                                .width = width,
                                .hstride = 1};
}

static struct gen_inst for_lanes(const struct walk *w, enum gen_opcode op, enum flow_lanes lanes)
{
    struct gen_inst inst = {.op = op, .exec_size = w->e->function->width};

    if (lanes == FLOW_ALL)
        return inst;
    inst.pred = GEN_PRED_NORMAL;
    if (op == GEN_JMPI)
        inst.pred = inst.exec_size == MIR_MAX_LANES ? GEN_PRED_ANY16H : GEN_PRED_ANY8H;
    if (lanes == FLOW_FIRST_EDGE || lanes == FLOW_SECOND_EDGE) {
        inst.flag = w->branch->flag;
        inst.pred_inverse = w->branch->inverse ^ (lanes == FLOW_SECOND_EDGE);
        return inst;
    }
    inst.flag = w->test_flag;
    inst.pred_inverse = lanes == FLOW_NONE_TESTED;
    return inst;
}

static void emit_mark(const struct walk *w, enum flow_lanes lanes, uint32_t block)
{
    struct gen_inst move = for_lanes(w, GEN_MOV, lanes);

    move.dst = as_destination(marks(w));
    move.src[0] = immediate(GEN_UW, block);
    emit_gen(w->e, &move);
}

static void emit_test(const struct walk *w, enum gen_cond cond, uint32_t block)
{
    struct gen_inst compare = for_lanes(w, GEN_CMP, FLOW_ALL);

    compare.cond = cond;
    compare.flag = w->test_flag;
    compare.dst = (struct gen_operand){.type = GEN_UW, .hstride = 1};
    compare.src[0] = marks(w);
    compare.src[1] = immediate(GEN_UW, block);
    adapt_compare(w->e->device, &compare);
    emit_gen(w->e, &compare);
}

/* A thread may have lanes that never run, whose bits no compare writes. */
static void clear_test(const struct walk *w)
{
    struct gen_inst move = {.op = GEN_MOV, .exec_size = 1, .no_mask = true, .src = {immediate(GEN_UW, 0)}};

    move.dst = as_destination(flag_register(w->test_flag, GEN_UW));
    emit_gen(w->e, &move);
}

static const uint32_t *offset_of(const struct walk *w, uint32_t label)
{
    return label ? &w->labels[label] : NULL;
}

static void emit_branch(const struct walk *w, const struct flow_step *step)
{
    struct gen_inst branch = for_lanes(w, step->op, step->lanes);

    if (step->op == GEN_JMPI) {
        branch.exec_size = 1;
        branch.no_mask = true;
    }
    emit_branch_to(w->e, branch, offset_of(w, step->jip), offset_of(w, step->uip));
}

/* One that the block does not read again before it writes it. */
static int find_dead_flag(const struct mir_function *function, const struct mir_inst *from)
{
    unsigned all = low_mask(mir_flag_count(function)), live = 0, dead = 0;

    for (const struct mir_inst *inst = from; inst && !dead && live != all; inst = inst->next) {
        if (inst->is_predicated)
            live |= 1U << inst->flag;
        if (inst->src_count && inst->src->file == MIR_FLAG)
            live |= 1U << inst->src->vreg;
        if (inst->cond && inst->op != GEN_SEL)
            dead |= 1U << inst->flag & ~live;
    }
    return live == all ? NO_FLAG : __builtin_ctz(dead ?: ~live);
}

/* Ends the `if` around a block here, and opens another for the rest. Returns whether it could. */
static bool renew_guard(struct walk *w, uint32_t block, const struct mir_inst *next)
{
    struct emitter *e = w->e;
    int flag = find_dead_flag(e->function, next);

    if (flag == NO_FLAG)
        return false;

    struct branch *guard = &vec_last(&e->branches);
    const uint32_t *end = guard->jip;
    uint32_t here = code_size(e);

    guard->jip = guard->uip = arena_copy(e->function->arena, &here, sizeof(here));
    emit_branch_to(e, for_lanes(w, GEN_ENDIF, FLOW_ALL), NULL, NULL);
    w->test_flag = flag;
    emit_test(w, GEN_COND_LE, block);
    emit_branch_to(e, for_lanes(w, GEN_IF, FLOW_TESTED), end, end);
    return true;
}

static void emit_body(struct walk *w, const struct flow_step *step)
{
    uint32_t start = code_size(w->e), guarded_from = start;

    mir_foreach_inst (inst, &w->e->function->blocks[step->block]) {
        if (step->is_long && code_size(w->e) - guarded_from > FLOW_REACH / 2 &&
            renew_guard(w, step->block, inst))
            guarded_from = code_size(w->e);
        if (inst->target)
            w->branch = inst;
        else
            emit_inst(w->e, inst);
    }
    emit_position(w->e, w->e->function->blocks[step->block].ir->last->position);
    w->block_bytes[step->block] = code_size(w->e) - start;
}

static void emit_step(struct walk *w, const struct flow_step *step)
{
    switch ((enum flow_action)step->action) {
    case FLOW_LABEL:
        w->labels[step->jip] = code_size(w->e);
        break;
    case FLOW_BODY:
        emit_body(w, step);
        break;
    case FLOW_MARK:
        emit_mark(w, step->lanes, step->block);
        break;
    case FLOW_TEST_DUE:
        emit_test(w, GEN_COND_LE, step->block);
        break;
    case FLOW_TEST_LATE:
        emit_test(w, GEN_COND_GT, step->block);
        break;
    case FLOW_CLEAR_TEST:
        clear_test(w);
        break;
    case FLOW_BRANCH:
        emit_branch(w, step);
        break;
    }
}

static void follow(struct walk *w, struct flow_plan plan)
{
    struct emitter *e = w->e;

    if (plan.uses_marks && e->function->block_count > UINT16_MAX) {
        e->failed = !log_error(e->log, "kernel '%s' has %u blocks; the limit on this device is %u",
                               e->function->kernel->name, e->function->block_count, UINT16_MAX);
        return;
    }
    w->labels = arena_array(e->function->arena, uint32_t, plan.label_count);
    if (plan.uses_marks) {
        bitset_add(e->used_registers, MIR_MARKS_REGISTER);
        emit_mark(w, FLOW_ALL, 0);
    }
    vec_foreach (step, &plan.steps)
        emit_step(w, step);
}

/* Code that turns out too long for its branches is emitted again, by a plan that knows its sizes. */
void emit_nested_blocks(struct emitter *e)
{
    struct mir_function *function = e->function;
    struct walk w = {.e = e, .block_bytes = arena_array(function->arena, uint32_t, function->block_count)};
    struct emitter before = *e;
    uint32_t instructions_before = function->kernel->instruction_count;

    follow(&w, plan_flow(function, NULL));
    if (e->failed || code_size(e) <= FLOW_REACH)
        return;
    e->code.count = before.code.count;
    e->summaries.count = before.summaries.count;
    e->branches.count = before.branches.count;
    e->lines.count = before.lines.count;
    function->kernel->instruction_count = instructions_before;
    follow(&w, plan_flow(function, w.block_bytes));
}
