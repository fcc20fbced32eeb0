/* Sync objects. Each holds one fence, or none. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "sim/node/node.h"

struct sync_object {
    unsigned references;
    bool has_fence;
    struct fence fence;
};

int sync_create(struct node_file *file, struct drm_syncobj_create *args)
{
    if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
        return EINVAL;

    struct sync_object *object = sim_alloc(sizeof(*object));
    object->references = 1;
    object->has_fence = args->flags & DRM_SYNCOBJ_CREATE_SIGNALED;
    args->handle = handles_add(&file->sync_objects, object);
    return 0;
}

void sync_release(void *item)
{
    struct sync_object *object = item;

    if (--object->references)
        return;
    fence_clear(&object->fence);
    free(object);
}

int sync_destroy(struct node_file *file, struct drm_syncobj_destroy *args)
{
    struct sync_object *object = args->pad ? NULL : handles_remove(&file->sync_objects, args->handle);

    if (!object)
        return EINVAL;
    sync_release(object);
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

/* NULL leaves it with none. */
static void replace_fence(struct sync_object *object, const struct fence *fence)
{
    fence_clear(&object->fence);
    if (fence)
        fence_join(&object->fence, fence);
    object->has_fence = fence;
    queue_wake();
}

static int replace_fences(const struct node_file *file, const struct drm_syncobj_array *args,
                          const struct fence *fence)
{
    const uint32_t *handles = (void *)args->handles;
    int error = args->pad ? EINVAL : check_handles(file, handles, args->count_handles);

    for (uint32_t i = 0; !error && i < args->count_handles; i++)
        replace_fence(handles_get(&file->sync_objects, handles[i]), fence);
    return error;
}

int sync_reset(struct node_file *file, struct drm_syncobj_array *args)
{
    return replace_fences(file, args, NULL);
}

int sync_signal(struct node_file *file, struct drm_syncobj_array *args)
{
    return replace_fences(file, args, &(struct fence){0});
}

/* Gives either the object itself or, as a sync file, its present fence. */
int sync_export(struct node_file *file, struct drm_syncobj_handle *args)
{
    struct sync_object *object = handles_get(&file->sync_objects, args->handle);

    if (args->pad || args->flags & ~DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE)
        return EINVAL;
    if (!object)
        return args->flags ? ENOENT : EINVAL;
    if (args->flags)
        return object->has_fence ? sync_file_new(&object->fence, &args->fd) : EINVAL;

    struct descriptor *descriptor = descriptor_new(DESCRIPTOR_SYNC_OBJECT, O_CLOEXEC, &args->fd);
    if (!descriptor)
        return EMFILE;
    descriptor->sync_object = object;
    object->references++;
    return 0;
}

static int import_sync_file(const struct node_file *file, const struct drm_syncobj_handle *args)
{
    struct sync_object *object = handles_get(&file->sync_objects, args->handle);
    const struct fence *fence = sync_file_fence(args->fd);

    if (!fence)
        return EINVAL;
    if (!object)
        return ENOENT;
    replace_fence(object, fence);
    return 0;
}

int sync_import(struct node_file *file, struct drm_syncobj_handle *args)
{
    if (args->pad || args->flags & ~DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE)
        return EINVAL;
    if (args->flags)
        return import_sync_file(file, args);

    const struct descriptor *descriptor = descriptor_find(args->fd, DESCRIPTOR_SYNC_OBJECT);
    if (!descriptor)
        return EINVAL;
    descriptor->sync_object->references++;
    args->handle = handles_add(&file->sync_objects, descriptor->sync_object);
    return 0;
}

/* A waiter keeps the first fence that it finds in each object, whatever happens to the object afterwards.
 * Returns whether all have one. */
static bool collect_fences(const struct node_file *file, const struct drm_syncobj_wait *args,
                           struct sync_object *found)
{
    const uint32_t *handles = (void *)args->handles;
    bool has_all = true;

    for (uint32_t i = 0; i < args->count_handles; i++) {
        const struct sync_object *object = handles_get(&file->sync_objects, handles[i]);

        if (object && object->has_fence && !found[i].has_fence) {
            found[i] = (struct sync_object){.has_fence = true, .fence = fence_copy(&object->fence)};
            queue_demand(&found[i].fence);
        }
        has_all &= found[i].has_fence;
    }
    return has_all;
}

static bool is_wait_over(struct drm_syncobj_wait *args, const struct sync_object *found)
{
    uint32_t signalled = 0;

    for (uint32_t i = 0; i < args->count_handles; i++) {
        if (!found[i].has_fence || !queue_wait(&found[i].fence, 0))
            continue;
        if (!signalled)
            args->first_signaled = i;
        signalled++;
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

    struct sync_object *found = sim_alloc(args->count_handles * sizeof(*found));
    if (!collect_fences(file, args, found) && !(args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
        error = EINVAL;
    while (!error && !is_wait_over(args, found)) {
        if (!queue_sleep(MAX(args->timeout_nsec, 0)))
            error = ETIME;
        collect_fences(file, args, found);
    }
    for (uint32_t i = 0; i < args->count_handles; i++)
        fence_clear(&found[i].fence);
    free(found);
    return error;
}

/* The array takes the place of the clip rectangles. */
int sync_await_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                      struct fence *awaited)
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
        if (!(fences[i].flags & I915_EXEC_FENCE_WAIT))
            continue;
        if (!object->has_fence)
            return EINVAL;
        fence_join(awaited, &object->fence);
    }
    return 0;
}

void sync_attach_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                        const struct fence *fence)
{
    const struct drm_i915_gem_exec_fence *fences = (void *)args->cliprects_ptr;

    for (uint32_t i = 0; i < args->num_cliprects; i++)
        if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
            replace_fence(handles_get(&file->sync_objects, fences[i].handle), fence);
}
