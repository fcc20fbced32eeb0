/* The application's queue gets two commands that only wait: a gate, whose end starts the family, and the one
 * that the application sees, which waits for a user event. Callbacks do the rest, so no thread is held up.
 * The families of a context take turns, since they share its device queues. */
#include "runtime/device/family.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device/commands.h"
#include "runtime/queue/scheduler.h"

struct family {
    struct commands commands;
    cl_event gate, done, visible;
    struct family *next; /* Under the context's lock. */
    cl_mem mems[];
};

static bool has_launch_field(const struct cruller_kernel *code)
{
    for (uint32_t i = 0; code && i < code->field_count; i++)
        if (code->fields[i].kind == CRULLER_FIELD_LAUNCH)
            return true;
    return false;
}

bool kernel_needs_family(const struct cruller_kernel *description)
{
    return has_launch_field(description) || has_launch_field(description->faster);
}

static void free_family(struct family *family)
{
    struct commands *commands = &family->commands;

    for (size_t i = 0; i < commands->lineage.mem_count; i++)
        object_drop(family->mems[i]);
    object_drop(family->visible);
    object_drop(family->done);
    object_drop(family->gate);
    object_drop(commands->root);
    object_drop(commands->queue);
    free(family);
}

/* Returns the family whose turn it is now, if any. */
static struct family *end_family(struct family *family)
{
    const struct commands *commands = &family->commands;
    cl_context context = commands->root->context;
    cl_event done = object_hold(family->done);
    cl_int status = commands->status;

    family->visible->times[TIME_STARTED] = commands->start_time;
    family->visible->times[TIME_ENDED] = commands->end_time;
    family->visible->children_end_time = commands->latest_time;

    pthread_mutex_lock(&context->lock);
    struct family *next = family->next;
    if (!next)
        context->last_family = NULL;
    pthread_mutex_unlock(&context->lock);

    /* Whoever waits for the event may expect its objects to be free by then. */
    free_family(family);
    scheduler_end_user_event(done, status);
    object_drop(done);
    return next;
}

/* Returns false if the event has ended already. Without memory for a callback, it waits. */
static bool resume_after(cl_event event, event_notify function, struct family *family)
{
    struct event_callback *callback = malloc(sizeof(*callback));

    if (!callback) {
        scheduler_wait(event);
        return false;
    }
    *callback = (struct event_callback){NULL, CL_COMPLETE, function, family};
    if (scheduler_defer_callback(event, callback))
        return true;
    free(callback);
    return false;
}

static void CL_CALLBACK on_round_ended(cl_event event, cl_int status, void *family);

/* Goes on with this family and those after it, until one has to wait for the GPU. */
static void advance(struct family *family)
{
    while (family) {
        cl_event last = commands_start_round(&family->commands);

        if (last && resume_after(last, on_round_ended, family))
            return;
        if (family->commands.round_count)
            commands_end_round(&family->commands);
        else
            family = end_family(family);
    }
}

static void CL_CALLBACK on_round_ended(cl_event event, cl_int status, void *family)
{
    (void)event, (void)status;
    commands_end_round(&((struct family *)family)->commands);
    advance(family);
}

static void CL_CALLBACK on_gate_ended(cl_event gate, cl_int status, void *data)
{
    struct family *family = data;
    cl_context context = gate->context;

    if (status)
        family->commands.status = status;
    family->visible->times[TIME_SUBMITTED] = host_time();
    scheduler_note_running(family->visible);

    pthread_mutex_lock(&context->lock);
    bool must_wait = context->last_family;
    if (must_wait)
        context->last_family->next = family;
    context->last_family = family;
    pthread_mutex_unlock(&context->lock);
    if (!must_wait)
        advance(family);
}

/* Takes over a hold on `mem`, which may be NULL. */
static cl_mem add_mem(struct family *family, cl_mem mem)
{
    if (mem)
        family->mems[family->commands.lineage.mem_count++] = mem;
    return mem;
}

static void fill_state(struct commands *commands, cl_mem memory)
{
    const struct gen_device *chip = memory->context->device->node.chip;
    const struct cruller_program *program = &commands->root->module->program;
    struct launch_state *state = commands->state = (struct launch_state *)memory->storage.base;

    if (memory->bo->is_recycled)
        memset(state, 0, sizeof(*state));
    state->default_queue = commands->default_records ? mem_address(commands->default_records) : 0;
    state->max_group_size = chip->max_group_size;
    state->max_local_bytes = chip->local_memory_bytes;
    for (uint32_t slot = 0; slot < program->block_count; slot++) {
        const struct cruller_kernel *block =
            &program->kernels[program->kernel_count - program->block_count + slot];

        state->blocks[slot] = (struct block_info){block->simd_width, block->local_bytes};
    }
    commands->lineage.words[LAUNCH_STATE_LOW] = (uint32_t)mem_address(memory);
    commands->lineage.words[LAUNCH_STATE_HIGH] = mem_address(memory) >> 32;
}

/* A block may have captured a pointer to anything that the root can reach. */
static cl_int gather_memory(struct family *family)
{
    struct commands *commands = &family->commands;
    const struct _cl_kernel *root = commands->root;
    cl_mem memory;

    commands->lineage.mems = family->mems;
    for (uint32_t i = 0; i < root->description->arg_count; i++)
        add_mem(family, root->arguments[i].mem ? object_hold(root->arguments[i].mem) : NULL);
    for (size_t i = 0; i < root->indirect_count; i++)
        add_mem(family, svm_hold(root->context, root->indirect_pointers[i]));
    commands->default_records = add_mem(family, hold_default_records(root->context));

    cl_int status =
        device_memory_new(root->context, CL_MEM_OBJECT_BUFFER, sizeof(struct launch_state), &memory);
    add_mem(family, memory);
    if (!status)
        fill_state(commands, memory);
    return status;
}

static cl_int set_up(struct family *family, cl_kernel kernel)
{
    struct commands *commands = &family->commands;
    cl_context context = kernel->context;
    cl_int status;

    TAILQ_INIT(&commands->waiting);
    commands->root = clCloneKernel(kernel, &status);
    if (!status)
        commands->queue = clCreateCommandQueue(context, context->device, CL_QUEUE_PROFILING_ENABLE, &status);
    if (!status)
        family->done = clCreateUserEvent(context, &status);
    return status ? status : gather_memory(family);
}

static cl_int submit(struct family *family, const struct enqueue *request)
{
    struct enqueue gate = *request,
                   visible = {request->queue, request->type, false, 1, &family->done, &family->visible};

    gate.event = &family->gate;

    cl_int status = enqueue_submit(&gate, NULL);
    return status ? status : enqueue_submit(&visible, NULL);
}

cl_int family_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range)
{
    enum { OWN_MEMS = 2 }; /* The default queue and the state. */
    size_t max_mems = kernel->description->arg_count + kernel->indirect_count + OWN_MEMS;
    struct family *family = calloc(1, sizeof(*family) + max_mems * sizeof(cl_mem));

    if (!family)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = set_up(family, kernel);
    if (!status)
        status = submit(family, request);
    if (status) {
        free_family(family);
        return status;
    }

    /* The application gets the event's only reference. */
    object_hold(family->visible);
    if (request->event)
        *request->event = family->visible;
    else
        object_release(family->visible, &event_class);
    if (!commands_add_root(&family->commands, range))
        family->commands.status = CL_OUT_OF_HOST_MEMORY;
    if (!resume_after(family->gate, on_gate_ended, family))
        on_gate_ended(family->gate, family->gate->status, family);
    return CL_SUCCESS;
}
