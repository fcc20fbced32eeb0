/* Channels that leave the thread's path are parked at a meeting point, and rejoin when the thread gets there.
 *
 * Translation finds each branch's meeting point, which is where its leavers resume: the JIP of an if or else,
 * the UIP of a goto, cont or halt, and what follows a loop or a call. A step before that instruction adds the
 * parked channels to the active ones. The thread itself goes to the next instruction while any channel is
 * there, and otherwise takes the JIP. So a JIP that skips a parked channel loses it, as on the hardware, and
 * the end of the thread reports that. */
#include "sim/eu/flow.h"

#include "sim/drivers.h"

static bool is_loop(const struct gen_inst *inst)
{
    return inst->op == GEN_WHILE || (inst->op == GEN_GOTO && inst->branch_control);
}

/* A scalar call or return is the whole thread's. */
static bool is_uniform(const struct gen_inst *inst)
{
    return inst->no_mask || inst->exec_size == 1;
}

int64_t eu_reach(const struct gen_inst *inst, size_t size)
{
    int64_t reach = falls_through(inst) ? size : 0;

    return is_branch(inst) ? MAX(reach, MAX(inst->jip, inst->uip)) : reach;
}

static const struct eu_inst *target(const struct eu_kernel *kernel, const struct eu_inst *inst,
                                    int32_t distance)
{
    const struct eu_inst *found = eu_inst_at(kernel, inst->offset + distance);

    if (!found)
        eu_stop_at(inst, "the branch's target is not an instruction of the kernel");
    return found;
}

/* Where the channels that leave the thread's path go. NULL if there can be none, or for a return. */
static const struct eu_inst *parking_place(const struct eu_kernel *kernel, const struct eu_inst *inst)
{
    const struct eu_inst *loop_end;

    if (is_loop(&inst->gen))
        return inst + 1;
    switch (inst->gen.op) {
    case GEN_IF:
    case GEN_ELSE:
        return target(kernel, inst, inst->gen.jip);
    case GEN_GOTO:
    case GEN_CONT:
    case GEN_HALT:
        return target(kernel, inst, inst->gen.uip);
    case GEN_BREAK:
        loop_end = target(kernel, inst, inst->gen.uip);
        if (loop_end->gen.op != GEN_WHILE)
            eu_stop_at(inst, "the UIP of a break must be a while");
        return loop_end + 1;
    case GEN_CALL:
        return inst + 1;
    default:
        return NULL;
    }
}

static void check_modelled(const struct eu_inst *inst)
{
    const struct gen_inst *gen = &inst->gen;
    bool is_per_channel = form_of(gen) == GEN_FORM_BRANCH;
    bool is_excused =
        gen->op == GEN_ENDIF && driver_is(DRIVER_BEIGNET); /* An endif has no use for its mask. */

    if (gen->op == GEN_BRC || gen->op == GEN_BRD || gen->op == GEN_CALLA ||
        ((gen->op == GEN_JMPI || gen->op == GEN_CALL) && gen->src[0].file == GEN_GRF))
        eu_stop_at(inst, "brc, brd, and absolute or computed targets are not modelled");
    if ((is_per_channel && gen->no_mask && !is_excused) ||
        ((gen->op == GEN_IF || gen->op == GEN_ELSE) && gen->branch_control))
        eu_stop_at(inst,
                   "NoMask on a per-channel branch, and branch control on if or else, are not modelled");
    if (gen->op == GEN_GOTO && gen->branch_control != (gen->uip <= 0))
        eu_stop_at(inst, "a goto has branch control exactly when it goes backward");
}

void eu_find_meeting_points(struct eu_kernel *kernel)
{
    vec_foreach (inst, &kernel->insts) {
        check_modelled(inst);

        struct eu_inst *place = (struct eu_inst *)parking_place(kernel, inst);
        if (place && !place->is_meeting_point) {
            place->is_meeting_point = true;
            place->meeting_point = kernel->meeting_points++;
        }
    }
}

static const struct eu_step *meet(struct eu_thread *thread, const struct eu_step *step)
{
    thread->active |= thread->parked[step->meeting_point];
    thread->parked[step->meeting_point] = 0;
    return step + 1;
}

void eu_add_meeting(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    if (inst->is_meeting_point)
        eu_add_step(kernel, inst, meet)->meeting_point = inst->meeting_point;
}

static void park(struct eu_thread *thread, uint32_t meeting_point, uint32_t channels)
{
    thread->parked[meeting_point] |= channels;
    thread->active &= ~channels;
}

static uint32_t true_channels(const struct eu_thread *thread, const struct eu_step *step)
{
    return eu_enabled(thread, &step->mask) << step->mask.first_channel;
}

static uint32_t false_channels(const struct eu_thread *thread, const struct eu_step *step)
{
    return (eu_channels(thread, &step->mask) & ~eu_predicate(thread, &step->mask))
           << step->mask.first_channel;
}

/* A thread that keeps going backward gives way to the others of its group, which may hold a lock. */
static const struct eu_step *jump(struct eu_thread *thread, const struct eu_step *step, int32_t distance)
{
    if (distance > 0)
        return step + distance;
    thread->loops_left--;
    if (thread->loops_left)
        return step + distance;
    thread->status = EU_PREEMPTED;
    thread->resume = step + distance;
    return NULL;
}

/* The JIP is taken only if no channel is at the next instruction, be it active or parked there. */
static const struct eu_step *go_on(struct eu_thread *thread, const struct eu_step *step)
{
    if (thread->active || (step[1].run == meet && thread->parked[step[1].meeting_point]))
        return step + 1;
    if (step->jump <= 0) {
        thread->inst = step->inst;
        eu_stop(thread, "no channel is left, and the JIP does not lead onward");
    }
    return step + step->jump;
}

static const struct eu_step *run_if(struct eu_thread *thread, const struct eu_step *step)
{
    park(thread, step->meeting_point, thread->active & ~true_channels(thread, step));
    return go_on(thread, step);
}

/* else, break, cont and halt, and goto from Gen10 on. */
static const struct eu_step *leave_if_true(struct eu_thread *thread, const struct eu_step *step)
{
    park(thread, step->meeting_point, true_channels(thread, step));
    return go_on(thread, step);
}

/* Before Gen10 it is the false channels that take a forward goto. */
static const struct eu_step *leave_if_false(struct eu_thread *thread, const struct eu_step *step)
{
    park(thread, step->meeting_point, false_channels(thread, step));
    return go_on(thread, step);
}

static const struct eu_step *run_loop(struct eu_thread *thread, const struct eu_step *step)
{
    uint32_t looping = true_channels(thread, step);

    if (!looping)
        return step->inst->gen.op == GEN_WHILE ? step + 1 : go_on(thread, step);
    park(thread, step->meeting_point, thread->active & ~looping);
    return jump(thread, step, step->loop);
}

static const struct eu_step *run_jmpi(struct eu_thread *thread, const struct eu_step *step)
{
    return eu_predicate(thread, &step->mask) & 1 ? jump(thread, step, step->jump) : step + 1;
}

static uint32_t transferred_channels(const struct eu_thread *thread, const struct eu_step *step)
{
    if (!is_uniform(&step->inst->gen))
        return true_channels(thread, step);
    return eu_predicate(thread, &step->mask) & 1 ? thread->active : 0;
}

/* The return address and the caller's call mask. */
static uint32_t *link_of(struct eu_thread *thread, const struct gen_operand *operand)
{
    return (uint32_t *)(thread->general + operand->nr * GEN_GRF_BYTES + operand->byte);
}

static const struct eu_step *run_call(struct eu_thread *thread, const struct eu_step *step)
{
    uint32_t calling = transferred_channels(thread, step), *link = link_of(thread, &step->inst->gen.dst);

    if (!calling)
        return step + 1;
    link[0] = step->inst[1].offset;
    link[1] = thread->called;
    thread->called = calling;
    park(thread, step->meeting_point, thread->active & ~calling);
    return jump(thread, step, step->jump);
}

static const struct eu_step *run_return(struct eu_thread *thread, const struct eu_step *step)
{
    const struct eu_kernel *kernel = thread->kernel;
    const uint32_t *link = link_of(thread, &step->inst->gen.src[0]);
    const struct eu_inst *caller = eu_inst_at(kernel, link[0]);
    uint32_t returning = transferred_channels(thread, step);

    thread->inst = step->inst;
    if (!caller || caller == kernel->insts.items || caller[-1].gen.op != GEN_CALL)
        eu_stop(thread, "the return address %#x does not follow a call", link[0]);
    park(thread, caller->meeting_point, returning);
    thread->called &= ~returning;
    if (!thread->called) {
        thread->called = link[1];
        return &kernel->steps.items[caller->first_step];
    }
    if (step == &vec_last(&kernel->steps))
        eu_stop(thread, "channels %#x have not returned at the end of the subroutine", thread->called);
    return step + 1;
}

static const struct eu_step *run_wait(struct eu_thread *thread, const struct eu_step *step)
{
    if (thread->notifications) {
        thread->notifications--;
        return step + 1;
    }
    thread->inst = step->inst;
    thread->status = EU_WAITING;
    thread->resume = step;
    return NULL;
}

static eu_handler *handler_of(const struct gen_inst *inst)
{
    static eu_handler *const handlers[GEN_OPCODE_COUNT] = {
        [GEN_IF] = run_if,           [GEN_ELSE] = leave_if_true, [GEN_ENDIF] = go_on,
        [GEN_GOTO] = leave_if_false, [GEN_JOIN] = go_on,         [GEN_BREAK] = leave_if_true,
        [GEN_CONT] = leave_if_true,  [GEN_HALT] = leave_if_true, [GEN_JMPI] = run_jmpi,
        [GEN_CALL] = run_call,       [GEN_RET] = run_return,     [GEN_WAIT] = run_wait,
    };

    if (is_loop(inst))
        return run_loop;
    return inst->op == GEN_GOTO && sim_options()->device->goto_takes_true ? leave_if_true
                                                                          : handlers[inst->op];
}

bool eu_add_flow(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    eu_handler *run = handler_of(&inst->gen);

    if (run)
        eu_add_step(kernel, inst, run);
    return run || inst->gen.op == GEN_NOP;
}

void eu_link_branches(struct eu_kernel *kernel)
{
    vec_foreach (step, &kernel->steps) {
        const struct eu_inst *inst = step->inst;
        int32_t here = step - kernel->steps.items;

        if (!is_branch(&inst->gen) || inst->gen.op == GEN_RET || step->run != handler_of(&inst->gen))
            continue;

        const struct eu_inst *place = parking_place(kernel, inst);
        step->meeting_point = place ? place->meeting_point : 0;
        step->jump = target(kernel, inst, inst->gen.jip)->first_step - here;
        step->loop = inst->gen.op == GEN_GOTO
                         ? (int32_t)target(kernel, inst, inst->gen.uip)->first_step - here
                         : step->jump;
    }
}
