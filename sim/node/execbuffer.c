/* Checks a submission as i915 does, and turns it into a request. */
#include <errno.h>
#include <stdlib.h>

#include "sim/node/node.h"

#define MODELLED_FLAGS                                                                         \
    (I915_EXEC_RING_MASK | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT | I915_EXEC_BATCH_FIRST | \
     I915_EXEC_FENCE_ARRAY | I915_EXEC_FENCE_IN | I915_EXEC_FENCE_OUT)

enum { BATCH_ALIGNMENT = 8 };

/* Intel's driver declares no write, and waits on the host instead. */
static void end_use(const struct request *request, const struct listed_object *listed)
{
    bool may_write = listed->is_written || listed->is_async || request->batch.driver & DRIVER_SHIPPED;

    if (*sharing_accesses(listed->use) & MEMORY_WRITTEN && !may_write)
        sim_stop("a batch writes a shared object without EXEC_OBJECT_WRITE");
    sharing_end(&listed->object->sharing, listed->use);
}

void request_free(struct request *request)
{
    for (size_t i = 0; i < request->batch.memory.count; i++) {
        const struct listed_object *listed = &request->objects[i];

        if (listed->use)
            end_use(request, listed);
        gem_object_release(listed->object);
    }
    fence_clear(&request->awaited);
    context_release(request->context);
    free(request->objects);
    free(request->batch.memory.mappings);
    free(request);
}

static int check_placement(const struct drm_i915_gem_exec_object2 *entry, const struct mapping *mapping)
{
    if (entry->flags & __EXEC_OBJECT_UNKNOWN_FLAGS || (entry->alignment && !is_pow2(entry->alignment)))
        return EINVAL;
    if (!(entry->flags & EXEC_OBJECT_PINNED))
        return 0;
    if (entry->offset != (uint64_t)sign_extend(entry->offset, GEN_ADDRESS_BITS) ||
        mapping->address % MAX(entry->alignment, GEN_PAGE_BYTES) ||
        mapping->address + mapping->size > address_limit(entry))
        return EINVAL;

    /* In a space that is shared, any address may be the display's or the kernel's. */
    return sim_options()->device->needs_relocations ? ENOSPC : 0;
}

static int add_objects(struct request *request, const struct node_file *file,
                       const struct drm_i915_gem_exec_object2 *entries, uint32_t count)
{
    static uint64_t listing;

    listing++;
    for (uint32_t i = 0; i < count; i++) {
        struct gem_object *object = handles_get(&file->objects, entries[i].handle);
        if (!object)
            return ENOENT;
        if (object->last_listing == listing)
            return EINVAL;

        struct mapping mapping = {
            .address = entries[i].offset & low_mask(GEN_ADDRESS_BITS),
            .size = object->size,
            .data = object->data,
            .object = object->serial,
            .is_snooped = object->is_user_memory && !sim_options()->device->has_llc,
        };
        int error = check_placement(&entries[i], &mapping);
        if (!error && (!object->was_submitted || object->process != node_process()))
            error = gem_pin_pages(object);
        if (error)
            return error;

        aperture_merge(object);
        object->last_listing = listing;
        request->objects[i] = (struct listed_object){
            .object = gem_object_hold(object),
            .is_written = entries[i].flags & EXEC_OBJECT_WRITE,
            .is_async = entries[i].flags & EXEC_OBJECT_ASYNC,
        };
        request->batch.memory.mappings[request->batch.memory.count++] = mapping;
    }
    return 0;
}

static int fill_request(struct request *request, const struct node_file *file,
                        const struct drm_i915_gem_execbuffer2 *args)
{
    const struct drm_i915_gem_exec_object2 *entries = (void *)args->buffers_ptr;
    uint32_t batch_index = args->flags & I915_EXEC_BATCH_FIRST ? 0 : args->buffer_count - 1;
    const struct mapping *batch = &request->batch.memory.mappings[batch_index];
    int error = add_objects(request, file, entries, args->buffer_count);

    if (!error)
        error = relocate_objects(request, args);
    if (error)
        return error;
    request->batch.address = batch->address + args->batch_start_offset;
    if (request->objects[batch_index].is_written ||
        !mapping_holds(batch, request->batch.address, args->batch_len))
        return EINVAL;
    if (!sim_options()->device->has_command_parser)
        return 0;
    return parse_batch(&request->batch, (const uint32_t *)(batch->data + args->batch_start_offset),
                       args->batch_len);
}

/* Sorting moves the mappings away from their objects, so each is found again by its address. */
static int sort_mappings(struct request *request)
{
    for (size_t i = 0; i < request->batch.memory.count; i++)
        request->objects[i].address = request->batch.memory.mappings[i].address;
    return memory_sort(&request->batch.memory) ? 0 : ENOSPC;
}

static int find_dependencies(struct request *request, const struct node_file *file,
                             const struct drm_i915_gem_execbuffer2 *args)
{
    fence_join(&request->awaited, &request->engine->last_request);
    for (size_t i = 0; i < request->batch.memory.count; i++) {
        const struct listed_object *listed = &request->objects[i];

        if (!listed->is_async)
            fence_join(&request->awaited, gem_implicit_fence(listed->object, listed->is_written));
    }
    if (args->flags & I915_EXEC_FENCE_IN) {
        const struct fence *fence = sync_file_fence((int)args->rsvd2);

        if (!fence)
            return EINVAL;
        fence_join(&request->awaited, fence);
    }
    return sync_await_fences(file, args, &request->awaited);
}

static void watch_accesses(struct request *request, const struct node_file *file,
                           struct listed_object *listed)
{
    const struct memory *memory = &request->batch.memory;
    struct user user = {
        .name = listed->is_written ? "a batch" : "a batch without EXEC_OBJECT_WRITE",
        .client = file->client.number,
        .polls_memory = request->polls_memory,
    };
    size_t index = memory_find(memory, listed->address) - memory->mappings;

    listed->use =
        sharing_begin(&listed->object->sharing, user, request->point, &request->engine->last_request);
    memory->mappings[index].accesses = sharing_accesses(listed->use);
}

/* Gives the request its fence, and that to all who are to have it. */
static void publish(struct request *request, const struct node_file *file,
                    const struct drm_i915_gem_execbuffer2 *args)
{
    struct fence *fence = &request->engine->last_request;

    request->point = timeline_extend(request->engine->timeline);
    fence_join(fence, &request->awaited);
    fence_add(fence, request->point);
    for (size_t i = 0; i < request->batch.memory.count; i++) {
        struct listed_object *listed = &request->objects[i];

        listed->object->was_submitted = true;
        gem_add_fence(listed->object, fence, listed->is_written);
        if (gem_is_shared(listed->object))
            watch_accesses(request, file, listed);
    }
    sync_attach_fences(file, args, fence);
}

/* The sync file comes back in the high half of the field that may bring one in. */
static void return_sync_file(const struct fence *fence, struct drm_i915_gem_execbuffer2 *args)
{
    int number;

    if (sync_file_new(fence, &number))
        sim_stop("too many descriptors are open to give a batch its sync file");
    args->rsvd2 = (uint64_t)number << 32 | (uint32_t)args->rsvd2;
}

int gem_execbuffer(struct node_file *file, struct drm_i915_gem_execbuffer2 *args)
{
    struct gem_context *context = context_find(file, i915_execbuffer2_get_context_id(*args));

    if (!args->buffer_count || args->flags & __I915_EXEC_UNKNOWN_FLAGS ||
        (args->batch_start_offset | args->batch_len) % BATCH_ALIGNMENT)
        return EINVAL;
    if (args->flags & ~(MODELLED_FLAGS | I915_EXEC_BSD_MASK))
        sim_stop("submission flags %#llx ask for what is not modelled", args->flags);
    if (!(args->flags & I915_EXEC_FENCE_ARRAY) && (args->num_cliprects || args->cliprects_ptr))
        return EINVAL;
    if (args->DR1 || args->DR4)
        return EINVAL;
    if (!args->buffers_ptr)
        return EFAULT;
    if (!context)
        return ENOENT;

    struct context_engine *engine = context_select_engine(context, args->flags & I915_EXEC_RING_MASK);
    if (!engine)
        return EINVAL;
    if (context->is_banned)
        return EIO;
    if (fault_strikes(FAULT_NO_MEMORY_FOR_BATCH))
        return ENOMEM;

    struct request *request = sim_alloc(sizeof(*request));
    request->objects = sim_alloc(args->buffer_count * sizeof(*request->objects));
    request->batch.memory.mappings = sim_alloc(args->buffer_count * sizeof(struct mapping));
    request->batch.driver = file->client.driver;
    request->polls_memory = file->client.driver & DRIVER_SHIPPED;
    request->engine = engine;
    request->context = context;
    context->references++;

    int error = fill_request(request, file, args);
    if (!error)
        error = sort_mappings(request);
    if (!error)
        error = find_dependencies(request, file, args);
    if (error) {
        request_free(request);
        return error;
    }

    request->is_innocent = fault_strikes(FAULT_INNOCENT_RESET);
    request->batch.thread_limit =
        request->is_innocent || fault_strikes(FAULT_HANG) ? 0 : fault_limit(FAULT_HANG_CHECK);
    request->batch.skips_walkers = fault_strikes(FAULT_WRONG_RESULT);

    publish(request, file, args);
    if (args->flags & I915_EXEC_FENCE_OUT)
        return_sync_file(&engine->last_request, args);
    queue_submit(request);
    return 0;
}
