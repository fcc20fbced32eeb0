/* Makes commands of the records in a device queue. A kernel can write anything there, so all is checked. */
#include <string.h>

#include "runtime/device_enqueue/commands.h"

/* A recursion without end stops here, and not when the host's memory does. */
enum { MAX_ALIVE = 1 << 20 };

static bool set_argument(cl_kernel kernel, uint32_t index, uint32_t dword, const struct _cl_kernel *parent)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    struct argument *argument = &kernel->arguments[index];

    if (arg->kind == CRULLER_ARG_LOCAL)
        argument->local_bytes = dword;
    else if (arg->kind == CRULLER_ARG_SAMPLER)
        argument->sampler_bits = dword;
    else if (arg->kind == CRULLER_ARG_IMAGE && dword < parent->description->arg_count &&
             parent->description->args[dword].kind == CRULLER_ARG_IMAGE)
        argument->mem = parent->arguments[dword].mem;
    else
        return false;
    return true;
}

static bool set_arguments(cl_kernel kernel, const struct queue_record *record,
                          const struct _cl_kernel *parent)
{
    const struct cruller_kernel *description = kernel->description;
    const uint32_t *frame = (const uint32_t *)(record + 1);

    if (description->arg_count != record->argument_count + 1 ||
        description->args[0].kind != CRULLER_ARG_VALUE ||
        description->args[0].size != record->frame_dwords * sizeof(uint32_t))
        return false;
    memcpy(kernel->values, frame, description->args[0].size);
    for (uint32_t i = 0; i < record->argument_count; i++)
        if (!set_argument(kernel, i + 1, frame[record->frame_dwords + i], parent))
            return false;
    return kernel_local_offset(kernel, description->arg_count) <=
           kernel->context->device->node.chip->local_memory_bytes;
}

static bool set_range(struct command *command, const struct queue_record *record)
{
    size_t offset[3], global_size[3], local_size[3];

    for (unsigned axis = 0; axis < 3; axis++) {
        offset[axis] = record->offset[axis];
        global_size[axis] = record->global_size[axis];
        local_size[axis] = record->local_size[axis];
    }
    return kernel_set_range(command->kernel, &command->range, record->dimensions, offset, global_size,
                            local_size[0] ? local_size : NULL) == CL_SUCCESS;
}

static cl_int add_kernel(const struct commands *commands, struct command *command,
                         const struct queue_record *record)
{
    const struct _cl_kernel *root = commands->root;
    const struct cruller_program *program = &root->module->program;

    if (record->slot >= program->block_count)
        return CL_INVALID_VALUE;
    command->kernel = kernel_new(root->context, NULL, root->module,
                                 program->kernel_count - program->block_count + record->slot);
    if (!command->kernel)
        return CL_OUT_OF_HOST_MEMORY;
    return set_arguments(command->kernel, record, command->parent->kernel) && set_range(command, record)
               ? CL_SUCCESS
               : CL_INVALID_VALUE;
}

static bool has_valid_events(const struct queue_record *record, const uint32_t *waits)
{
    for (uint32_t i = 0; i < record->wait_count; i++)
        if (waits[i] - 1 >= MAX_DEVICE_EVENTS)
            return false;
    return record->event <= MAX_DEVICE_EVENTS;
}

static cl_int add_command(struct commands *commands, const struct queue_record *record,
                          struct command_list *list)
{
    const uint32_t *waits = (const uint32_t *)(record + 1) + record->frame_dwords + record->argument_count;

    if (record->parent >= commands->superstep_count || !has_valid_events(record, waits))
        return CL_INVALID_VALUE;
    if (commands->alive == MAX_ALIVE)
        return context_announce(commands->root->context,
                                "kernel '%s' has more than %d unfinished descendants",
                                commands->root->description->name, MAX_ALIVE);

    struct command *command = command_new(commands, commands->superstep[record->parent], record->wait_count);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    command->event = record->event;
    memcpy(command->waits, waits, record->wait_count * sizeof(*waits));
    TAILQ_INSERT_TAIL(list, command, link);
    if (record->slot != MARKER_SLOT)
        command->status = add_kernel(commands, command, record);
    return command->status;
}

/* Zero if it does not fit into `room`. */
static size_t record_bytes(const struct queue_record *record, size_t room)
{
    if (room < sizeof(*record))
        return 0;

    uint64_t dwords = (uint64_t)record->frame_dwords + record->argument_count + record->wait_count;
    size_t bytes = sizeof(*record) + dwords * sizeof(uint32_t);
    return bytes <= room ? bytes : 0;
}

/* The newest go first, which keeps few commands alive however wide a recursion is. */
cl_int commands_drain(struct commands *commands, cl_mem records)
{
    const struct queue_header *header = (struct queue_header *)mem_host_pointer(records);
    size_t end = MIN(MIN(header->used, header->end), records->size - sizeof(*header));
    struct command_list list = TAILQ_HEAD_INITIALIZER(list);
    cl_int status = CL_SUCCESS;

    for (size_t offset = 0; offset < end && !status;) {
        const struct queue_record *record = (const void *)((const uint8_t *)(header + 1) + offset);
        size_t bytes = record_bytes(record, end - offset);

        status = bytes ? add_command(commands, record, &list) : CL_INVALID_VALUE;
        offset += bytes;
    }
    device_queue_empty(records);
    TAILQ_CONCAT(&list, &commands->waiting, link);
    TAILQ_CONCAT(&commands->waiting, &list, link);
    if (status == CL_INVALID_VALUE)
        return context_announce(commands->root->context, "a kernel has overwritten a device queue");
    return status;
}
