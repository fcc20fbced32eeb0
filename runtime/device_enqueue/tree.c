/* The application's queue gets two commands that only wait: a gate, whose end starts the tree, and the one
 * that the application sees, which waits for a user event. Callbacks do the rest, so no thread is held up.
 * The trees of a context take turns, since they share its device queues. */
#include "runtime/device_enqueue/tree.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device_enqueue/commands.h"
#include "runtime/queue/scheduler.h"

struct tree {
    struct commands commands;
    cl_event gate, done, visible;
    struct tree *next; /* Under the context's lock. */
    cl_mem mems[];
};

static void free_tree(struct tree *tree)
{
    struct commands *commands = &tree->commands;

    for (size_t i = 0; i < commands->bindings.mem_count; i++)
        object_drop(tree->mems[i]);
    object_drop(commands->bindings.indirect);
    object_drop(tree->visible);
    object_drop(tree->done);
    object_drop(tree->gate);
    object_drop(commands->root);
    object_drop(commands->queue);
    free(tree);
}

/* Returns the tree whose turn it is now, if any. */
static struct tree *end_tree(struct tree *tree)
{
    const struct commands *commands = &tree->commands;
    cl_context context = commands->root->context;
    cl_event done = object_hold(tree->done);
    cl_int status = commands->status;

    tree->visible->times[TIME_STARTED] = commands->start_time;
    tree->visible->times[TIME_ENDED] = commands->end_time;
    tree->visible->children_end_time = commands->latest_time;

    pthread_mutex_lock(&context->lock);
    struct tree *next = tree->next;
    if (!next)
        context->last_tree = NULL;
    pthread_mutex_unlock(&context->lock);

    /* Whoever waits for the event may expect its objects to be free by then. */
    free_tree(tree);
    scheduler_end_user_event(done, status);
    object_drop(done);
    return next;
}

/* Returns false if the event has ended already. Without memory for a callback, it waits. */
static bool resume_after(cl_event event, event_notify function, struct tree *tree)
{
    struct event_callback *callback = malloc(sizeof(*callback));

    if (!callback) {
        scheduler_wait(event);
        return false;
    }
    *callback = (struct event_callback){.trigger = CL_COMPLETE, .function = function, .user_data = tree};
    if (scheduler_defer_callback(event, callback))
        return true;
    free(callback);
    return false;
}

static void CL_CALLBACK on_superstep_ended(cl_event event, cl_int status, void *tree);

/* Goes on with this tree and those after it, until one has to wait for the GPU. */
static void advance(struct tree *tree)
{
    while (tree) {
        cl_event last = commands_start_superstep(&tree->commands);

        if (last && resume_after(last, on_superstep_ended, tree))
            return;
        if (tree->commands.superstep_count)
            commands_end_superstep(&tree->commands);
        else
            tree = end_tree(tree);
    }
}

static void CL_CALLBACK on_superstep_ended(cl_event event, cl_int status, void *tree)
{
    (void)event, (void)status;
    commands_end_superstep(&((struct tree *)tree)->commands);
    advance(tree);
}

static void CL_CALLBACK on_gate_ended(cl_event gate, cl_int status, void *data)
{
    struct tree *tree = data;
    cl_context context = gate->context;

    if (status)
        tree->commands.status = status;
    tree->visible->times[TIME_SUBMITTED] = host_time();
    scheduler_note_running(tree->visible);

    pthread_mutex_lock(&context->lock);
    bool must_wait = context->last_tree;
    if (must_wait)
        context->last_tree->next = tree;
    context->last_tree = tree;
    pthread_mutex_unlock(&context->lock);
    if (!must_wait)
        advance(tree);
}

/* Takes over a hold on `mem`, which may be NULL. */
static cl_mem add_mem(struct tree *tree, cl_mem mem)
{
    if (mem)
        tree->mems[tree->commands.bindings.mem_count++] = mem;
    return mem;
}

static void fill_state(struct commands *commands, cl_mem memory)
{
    const struct gen_device *chip = memory->context->device->node.chip;
    const struct cruller_program *program = &commands->root->module->program;
    struct launch_state *state = commands->state = (struct launch_state *)mem_host_pointer(memory);

    if (memory->storage.bo->is_recycled)
        memset(state, 0, sizeof(*state));
    state->default_queue = commands->default_records ? mem_address(commands->default_records) : 0;
    state->max_group_size = chip->max_group_size;
    state->max_local_bytes = chip->local_memory_bytes;
    for (uint32_t slot = 0; slot < program->block_count; slot++) {
        const struct cruller_kernel *block =
            &program->kernels[program->kernel_count - program->block_count + slot];

        state->blocks[slot] = (struct block_info){block->simd_width, block->local_bytes};
    }
    commands->bindings.dwords[LAUNCH_STATE_LOW] = (uint32_t)mem_address(memory);
    commands->bindings.dwords[LAUNCH_STATE_HIGH] = mem_address(memory) >> 32;
}

/* A block may have captured a pointer to anything that the root can reach. */
static cl_int gather_memory(struct tree *tree)
{
    struct commands *commands = &tree->commands;
    const struct _cl_kernel *root = commands->root;
    cl_mem memory;

    commands->bindings.mems = tree->mems;
    for (uint32_t i = 0; i < root->description->arg_count; i++)
        add_mem(tree, root->arguments[i].mem ? object_hold(root->arguments[i].mem) : NULL);
    commands->default_records = add_mem(tree, hold_default_records(root->context));

    cl_int status =
        device_memory_new(root->context, CL_MEM_OBJECT_BUFFER, sizeof(struct launch_state), &memory);
    add_mem(tree, memory);
    if (status)
        return status;
    fill_state(commands, memory);
    return svm_hold_reach(root->context, &root->indirect, &commands->bindings.indirect);
}

static cl_int set_up(struct tree *tree, cl_kernel kernel)
{
    struct commands *commands = &tree->commands;
    cl_context context = kernel->context;
    cl_int status;

    TAILQ_INIT(&commands->waiting);
    commands->root = clCloneKernel(kernel, &status);
    if (!status)
        commands->queue = clCreateCommandQueue(context, context->device, CL_QUEUE_PROFILING_ENABLE, &status);
    if (!status)
        tree->done = clCreateUserEvent(context, &status);
    return status ? status : gather_memory(tree);
}

static cl_int submit(struct tree *tree, const struct enqueue *request)
{
    struct enqueue gate = *request;
    struct enqueue visible = {.queue = request->queue,
                              .type = request->type,
                              .wait_count = 1,
                              .wait_list = &tree->done,
                              .event = &tree->visible};

    gate.event = &tree->gate;
    tree->commands.queue->priority = request->queue->priority;

    cl_int status = enqueue_submit(&gate, NULL);
    return status ? status : enqueue_submit(&visible, NULL);
}

cl_int tree_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range)
{
    enum { OWN_MEMS = 2 }; /* The default queue and the state. */
    size_t max_mems = kernel->description->arg_count + OWN_MEMS;
    struct tree *tree = calloc(1, sizeof(*tree) + max_mems * sizeof(cl_mem));

    if (!tree)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = set_up(tree, kernel);
    if (!status)
        status = submit(tree, request);
    if (status) {
        free_tree(tree);
        return status;
    }

    /* The application gets the event's only reference. */
    object_hold(tree->visible);
    if (request->event)
        *request->event = tree->visible;
    else
        object_release(tree->visible, &event_class);
    if (!commands_add_root(&tree->commands, range))
        tree->commands.status = CL_OUT_OF_HOST_MEMORY;
    if (!resume_after(tree->gate, on_gate_ended, tree))
        on_gate_ended(tree->gate, tree->gate->status, tree);
    return CL_SUCCESS;
}
