/* Checks a submission as i915 does, and turns it into a request. */
#include <errno.h>
#include <stdlib.h>

#include "sim/node/node.h"

#define MODELLED_FLAGS                                                                         \
    (I915_EXEC_RING_MASK | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT | I915_EXEC_BATCH_FIRST | \
     I915_EXEC_FENCE_ARRAY)

enum { BATCH_ALIGNMENT = 8 };

void request_free(struct request *request)
{
    for (size_t i = 0; i < request->batch.memory.count; i++)
        gem_object_release(request->objects[i]);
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
    return 0;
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

        struct mapping mapping = {entries[i].offset & low_mask(GEN_ADDRESS_BITS), object->size, object->data,
                                  .is_snooped = object->is_user_memory && !sim_options()->device->has_llc};
        int error = check_placement(&entries[i], &mapping);
        if (!error && (!object->last_request || object->process != node_process()))
            error = gem_pin_pages(object);
        if (error)
            return error;

        aperture_close(object);
        object->last_listing = listing;
        object->references++;
        request->objects[i] = object;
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
    if (entries[batch_index].flags & EXEC_OBJECT_WRITE ||
        !mapping_holds(batch, request->batch.address, args->batch_len))
        return EINVAL;
    return memory_sort(&request->batch.memory) ? 0 : ENOSPC;
}

int gem_execbuffer(struct node_file *file, struct drm_i915_gem_execbuffer2 *args)
{
    struct gem_context *context = context_find(file, i915_execbuffer2_get_context_id(*args));

    if (!args->buffer_count || args->flags & __I915_EXEC_UNKNOWN_FLAGS ||
        (args->batch_start_offset | args->batch_len) % BATCH_ALIGNMENT)
        return EINVAL;
    if (args->flags & ~MODELLED_FLAGS || (args->flags & I915_EXEC_RING_MASK) > I915_EXEC_RENDER)
        sim_stop("submission flags %#llx ask for sync files or an engine that is not modelled", args->flags);
    if (!(args->flags & I915_EXEC_FENCE_ARRAY) && (args->num_cliprects || args->cliprects_ptr))
        return EINVAL;
    if (args->DR1 || args->DR4)
        return EINVAL;
    if (!args->buffers_ptr)
        return EFAULT;
    if (!context)
        return ENOENT;
    if (context->is_banned)
        return EIO;
    if (fault_strikes(FAULT_NO_MEMORY_FOR_BATCH))
        return ENOMEM;

    struct request *request = sim_alloc(sizeof(*request));
    request->objects = sim_alloc(args->buffer_count * sizeof(*request->objects));
    request->batch.memory.mappings = sim_alloc(args->buffer_count * sizeof(struct mapping));
    request->batch.driver = file->driver;
    request->context = context;
    context->references++;

    int error = fill_request(request, file, args);
    if (!error)
        error = sync_check_fences(file, args);
    if (error) {
        request_free(request);
        return error;
    }

    request->is_innocent = fault_strikes(FAULT_INNOCENT_RESET);
    request->batch.thread_limit =
        request->is_innocent || fault_strikes(FAULT_HANG) ? 0 : fault_limit(FAULT_HANG_CHECK);
    request->batch.skips_walkers = fault_strikes(FAULT_WRONG_RESULT);

    uint64_t number = queue_submit(request);
    for (size_t i = 0; i < request->batch.memory.count; i++)
        request->objects[i]->last_request = number;
    sync_attach_fences(file, args, number);
    return 0;
}
