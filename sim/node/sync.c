/* Sync objects. Each holds the fence of one request, or none. Requests run in order, so a submission never
 * has to wait for a fence. */
#include <errno.h>
#include <stdlib.h>

#include "sim/node/node.h"

struct sync_object {
    bool has_fence;
    uint64_t request; /* Zero for a fence that the host has signalled. */
};

int sync_create(struct node_file *file, struct drm_syncobj_create *args)
{
    if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
        return EINVAL;

    struct sync_object *object = sim_alloc(sizeof(*object));
    object->has_fence = args->flags & DRM_SYNCOBJ_CREATE_SIGNALED;
    args->handle = handles_add(&file->sync_objects, object);
    return 0;
}

int sync_destroy(struct node_file *file, struct drm_syncobj_destroy *args)
{
    struct sync_object *object = args->pad ? NULL : handles_remove(&file->sync_objects, args->handle);

    if (!object)
        return EINVAL;
    free(object);
    return 0;
}

static int check_handles(const struct node_file *file, const uint32_t *handles, uint32_t count)
{
    if (!count)
        return EINVAL;
    if (!handles)
        return EFAULT;
    for (uint32_t i = 0; i < count; i++)
        if (!handles_get(&file->sync_objects, handles[i]))
            return ENOENT;
    return 0;
}

static void replace_fence(const struct node_file *file, uint32_t handle, struct sync_object fence)
{
    *(struct sync_object *)handles_get(&file->sync_objects, handle) = fence;
    queue_wake();
}

static int replace_fences(const struct node_file *file, const struct drm_syncobj_array *args,
                          bool is_signalled)
{
    const uint32_t *handles = (void *)args->handles;
    int error = args->pad ? EINVAL : check_handles(file, handles, args->count_handles);

    for (uint32_t i = 0; !error && i < args->count_handles; i++)
        replace_fence(file, handles[i], (struct sync_object){.has_fence = is_signalled});
    return error;
}

int sync_reset(struct node_file *file, struct drm_syncobj_array *args)
{
    return replace_fences(file, args, false);
}

int sync_signal(struct node_file *file, struct drm_syncobj_array *args)
{
    return replace_fences(file, args, true);
}

/* A waiter keeps the first fence that it finds in each object, whatever happens to the object afterwards.
 * Returns whether all have one. */
static bool collect_fences(const struct node_file *file, const struct drm_syncobj_wait *args,
                           struct sync_object *fences)
{
    const uint32_t *handles = (void *)args->handles;
    bool has_all = true;

    for (uint32_t i = 0; i < args->count_handles; i++) {
        const struct sync_object *object = handles_get(&file->sync_objects, handles[i]);

        if (object && !fences[i].has_fence)
            fences[i] = *object;
        has_all &= fences[i].has_fence;
    }
    return has_all;
}

static bool is_wait_over(struct drm_syncobj_wait *args, const struct sync_object *fences)
{
    uint32_t signalled = 0;

    for (uint32_t i = 0; i < args->count_handles; i++) {
        if (!fences[i].has_fence || !queue_wait(fences[i].request, 0))
            continue;
        if (!signalled++)
            args->first_signaled = i;
    }
    return args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL ? signalled == args->count_handles : signalled > 0;
}

/* The timeout is a time of the monotonic clock. */
int sync_wait(struct node_file *file, struct drm_syncobj_wait *args)
{
    if (args->flags & ~(DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
        return EINVAL;

    int error = check_handles(file, (void *)args->handles, args->count_handles);
    if (error)
        return error;

    struct sync_object *fences = sim_alloc(args->count_handles * sizeof(*fences));
    if (!collect_fences(file, args, fences) && !(args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
        error = EINVAL;
    while (!error && !is_wait_over(args, fences)) {
        if (!queue_sleep(MAX(args->timeout_nsec, 0)))
            error = ETIME;
        collect_fences(file, args, fences);
    }
    free(fences);
    return error;
}

/* The array takes the place of the clip rectangles. */
int sync_check_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args)
{
    const struct drm_i915_gem_exec_fence *fences = (void *)args->cliprects_ptr;

    if (args->num_cliprects && !fences)
        return EFAULT;
    for (uint32_t i = 0; i < args->num_cliprects; i++) {
        const struct sync_object *object = handles_get(&file->sync_objects, fences[i].handle);

        if (fences[i].flags & __I915_EXEC_FENCE_UNKNOWN_FLAGS)
            return EINVAL;
        if (!object)
            return ENOENT;
        if (fences[i].flags & I915_EXEC_FENCE_WAIT && !object->has_fence)
            return EINVAL;
    }
    return 0;
}

void sync_attach_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                        uint64_t request)
{
    const struct drm_i915_gem_exec_fence *fences = (void *)args->cliprects_ptr;

    for (uint32_t i = 0; i < args->num_cliprects; i++)
        if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
            replace_fence(file, fences[i].handle, (struct sync_object){true, request});
}
