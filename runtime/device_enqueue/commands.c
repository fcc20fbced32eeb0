#include "runtime/device_enqueue/commands.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/queue/event.h"

struct command *command_new(struct commands *commands, struct command *parent, uint32_t wait_count)
{
    struct command *command = calloc(1, sizeof(*command) + wait_count * sizeof(*command->waits));

    if (!command)
        return NULL;
    command->parent = parent;
    command->unfinished = 1;
    command->wait_count = wait_count;
    if (parent)
        parent->unfinished++;
    commands->alive++;
    return command;
}

bool commands_add_root(struct commands *commands, const struct ndrange *range)
{
    struct command *command = command_new(commands, NULL, 0);

    if (command) {
        command->kernel = object_hold(commands->root);
        command->range = *range;
        TAILQ_INSERT_TAIL(&commands->waiting, command, link);
    }
    return command;
}

static struct device_event *event_at(const struct commands *commands, uint32_t event)
{
    return &commands->state->events[event - 1];
}

static void release_event(const struct commands *commands, uint32_t event)
{
    if (--event_at(commands, event)->references == 0)
        commands->state->event_count--;
}

static bool write_into(const struct bo *bo, uint64_t address, const void *bytes, size_t size)
{
    bool is_inside = bo && bo->kind != BO_IMPORTED && address >= bo->address &&
                     range_fits(address - bo->address, size, bo->size);

    if (is_inside)
        memcpy(bo->map + (address - bo->address), bytes, size);
    return is_inside;
}

/* Only to memory that the tree can reach. */
static void deliver_durations(const struct commands *commands, const struct device_event *event)
{
    const struct tree_bindings *bindings = &commands->bindings;
    bool is_done = write_into(commands->root->module->data, event->destination, event->durations,
                              sizeof(event->durations));

    for (size_t i = 0; i < bindings->mem_count && !is_done; i++)
        is_done = write_into(bindings->mems[i]->storage.bo, event->destination, event->durations,
                             sizeof(event->durations));
    for (size_t i = 0; bindings->indirect && i < bindings->indirect->bos.count && !is_done; i++)
        is_done = write_into(bindings->indirect->bos.items[i], event->destination, event->durations,
                             sizeof(event->durations));
}

static void complete_event(const struct commands *commands, const struct command *command)
{
    struct device_event *event = event_at(commands, command->event);

    event->status = command->status;
    event->durations[0] = command->end_time - command->start_time;
    event->durations[1] = command->start_time ? commands->latest_time - command->start_time : 0;
    if (event->destination)
        deliver_durations(commands, event);
    release_event(commands, command->event);
}

/* The command has run, or never will. It is complete once its children are, and shares their failures. */
static void finish(struct commands *commands, struct command *command)
{
    object_drop(command->kernel);
    command->kernel = NULL;
    while (command && --command->unfinished == 0) {
        struct command *parent = command->parent;

        if (command->event)
            complete_event(commands, command);
        if (!parent) {
            commands->status = commands->status ? commands->status : command->status;
            commands->start_time = command->start_time;
            commands->end_time = command->end_time;
        } else if (!parent->status) {
            parent->status = command->status;
        }
        free(command);
        commands->alive--;
        command = parent;
    }
}

static bool must_wait(const struct commands *commands, const struct command *command)
{
    for (uint32_t i = 0; i < command->wait_count; i++)
        if (event_at(commands, command->waits[i])->status > CL_COMPLETE)
            return true;
    return false;
}

/* Puts it into the superstep, unless it has nothing to run. Returns whether it has finished at once. */
static bool start(struct commands *commands, struct command *command)
{
    TAILQ_REMOVE(&commands->waiting, command, link);
    for (uint32_t i = 0; i < command->wait_count; i++) {
        if (event_at(commands, command->waits[i])->status < CL_COMPLETE)
            command->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        release_event(commands, command->waits[i]);
    }
    if (commands->status)
        command->status = commands->status;

    bool is_running = !command->status && command->kernel && !range_is_empty(&command->range);
    if (is_running)
        commands->superstep[commands->superstep_count++] = command;
    else
        finish(commands, command);
    return !is_running;
}

/* Returns whether any has finished, which may have freed others. */
static bool start_ready(struct commands *commands)
{
    bool has_finished = false;

    for (struct command *command = TAILQ_FIRST(&commands->waiting), *next;
         command && commands->superstep_count < MAX_SUPERSTEP; command = next) {
        next = TAILQ_NEXT(command, link);
        if (commands->status || !must_wait(commands, command))
            has_finished |= start(commands, command);
    }
    return has_finished;
}

static void choose_superstep(struct commands *commands)
{
    while (start_ready(commands))
        continue;
    if (!commands->superstep_count && !TAILQ_EMPTY(&commands->waiting)) {
        commands->status =
            context_announce(commands->root->context,
                             "a child of kernel '%s' waits for a user event that no kernel is left to set",
                             commands->root->description->name);
        start_ready(commands);
    }
}

/* The events are the GPU's from the first launch on, so all are chosen before that. */
cl_event commands_start_superstep(struct commands *commands)
{
    cl_event last = NULL;

    choose_superstep(commands);
    for (uint32_t i = 0; i < commands->superstep_count; i++) {
        struct command *command = commands->superstep[i];
        struct enqueue request = {
            .queue = commands->queue, .type = CL_COMMAND_NDRANGE_KERNEL, .event = &command->launch};

        commands->bindings.dwords[LAUNCH_NUMBER] = i;
        command->kernel->tree_bindings = &commands->bindings;
        command->status = kernel_enqueue(&request, command->kernel, &command->range);
        last = command->launch ? command->launch : last;
    }
    return last;
}

static void drain(struct commands *commands, cl_mem records)
{
    cl_int status = records ? commands_drain(commands, records) : CL_SUCCESS;

    commands->status = commands->status ? commands->status : status;
}

void commands_end_superstep(struct commands *commands)
{
    const struct _cl_kernel *root = commands->root;

    drain(commands, commands->default_records);
    for (uint32_t i = 0; i < root->description->arg_count; i++)
        if (root->description->args[i].kind == CRULLER_ARG_QUEUE)
            drain(commands, root->arguments[i].mem);

    for (uint32_t i = 0; i < commands->superstep_count; i++) {
        struct command *command = commands->superstep[i];

        if (command->launch) {
            command->status = command->launch->status;
            command->start_time = command->launch->times[TIME_STARTED];
            command->end_time = command->launch->times[TIME_ENDED];
            commands->latest_time = command->end_time;
            object_release(command->launch, &event_class);
        }
        finish(commands, command);
    }
    commands->superstep_count = 0;
}
