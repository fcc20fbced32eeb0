/* Two commands that use one root, unless both only read it, must be ordered. Each step knows its ancestors,
 * and where the order of its queue, a barrier or a wait of the host has not made one of a command that it
 * must follow, that goes into its wait list. */
#include "utests/sequences/author.h"

static step_set with_ancestors(const struct author *a, step_set steps)
{
    step_set all = steps;

    foreach_step (step, steps)
        all |= a->sequence->steps.items[step].ancestors;
    return all;
}

/* Returns the commands that the next step must follow. */
static step_set note_use(const struct author *a, struct root_users *users, bool writes)
{
    step_set next = step_bit(a->sequence->steps.count);
    step_set earlier = (users->writers | (writes ? users->readers : 0)) & ~next;

    if (writes)
        *users = (struct root_users){.writers = next};
    else
        users->readers |= next;
    return earlier;
}

static step_set use_object(struct author *a, unsigned object, bool writes)
{
    return note_use(a, &a->users[object_at(a, object)->root], writes);
}

static step_set use_objects(struct author *a, const struct step *step)
{
    const struct pool_kernel *kernel = step->launch.kernel;
    step_set earlier = 0;

    switch (step->kind) {
    case STEP_LAUNCH:
        for (unsigned i = 0; i < kernel->parameter_count; i++)
            earlier |= use_object(a, step->launch.objects[i], kernel->parameters[i].is_written);
        return kernel->prints ? earlier | note_use(a, &a->output, true) : earlier;
    case STEP_COPY:
        earlier = use_object(a, step->from.object, false);
        return earlier | use_object(a, step->to.object, true);
    case STEP_READ:
    case STEP_FILL:
    case STEP_WRITE:
    case STEP_MAP:
        return use_object(a, step->to.object, step->kind != STEP_READ);
    default:
        return 0;
    }
}

static void order_command(struct author *a, struct step *step)
{
    unsigned queue = step->queue = a->queue;
    bool is_in_order = !(a->sequence->queues[queue] & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool follows_all = is_in_order || (step->kind >= STEP_MARKER && !step->waits && !a->next_waits);
    step_set implied = with_ancestors(a, follows_all ? a->commands[queue] : a->before_barrier[queue]);
    step_set needed = use_objects(a, step);

    /* A failure passes along wait lists, which would make it hard to tell what runs. */
    bool is_verbose = !a->may_fail_commands && chance(&a->g, 20);
    implied |= a->known_to_have_ended;
    step->waits |= a->next_waits | (is_verbose ? needed : needed & ~implied);
    step->ancestors = implied | with_ancestors(a, step->waits);
    step->has_event = chance(&a->g, 40) || a->next_waits;
    step->has_callback = step->has_event && chance(&a->g, 10);
    a->next_waits = 0;

    step_set own = step_bit(a->sequence->steps.count);
    a->commands[queue] |= own;
    if (step->kind == STEP_BARRIER)
        a->before_barrier[queue] |= own;

    /* An unmap is still under way when its step ends. */
    if (step->is_blocking)
        a->known_to_have_ended |= step->ancestors | (step->kind == STEP_MAP ? 0 : own);
}

static void set_user_events(struct author *a)
{
    foreach_step (event, a->unset_user_events)
        add_step(a, (struct step){STEP_SET_STATUS, .waits = step_bit(event)});
}

void add_step(struct author *a, struct step step)
{
    struct sequence *sequence = a->sequence;

    if (step.is_blocking || step.kind >= STEP_FINISH)
        set_user_events(a);
    step.salt = random_bits(&a->g);
    if (is_command(&step))
        order_command(a, &step);

    if (step.kind == STEP_USER_EVENT) {
        a->unset_user_events |= step_bit(sequence->steps.count);
        a->next_waits |= step_bit(sequence->steps.count);
    } else if (step.kind == STEP_SET_STATUS) {
        a->unset_user_events &= ~step.waits;
        a->next_waits &= ~step.waits;
    } else if (step.kind == STEP_FINISH) {
        a->known_to_have_ended |= with_ancestors(a, a->commands[step.queue]);
    } else if (step.kind > STEP_FINISH) {
        a->known_to_have_ended |= with_ancestors(a, step.waits);
    }
    foreach_step (awaited, step.waits)
        sequence->steps.items[awaited].has_event = true;
    vec_push(a->g.arena, &sequence->steps, step);
}
