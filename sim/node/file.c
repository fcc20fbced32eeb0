/* An open render node, and its ioctls. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/node/node.h"

/* clang-format off */
/*    request                       argument                          handler */
#define IOCTLS(X)                                                                           \
    X(VERSION,                      drm_version,                      describe_version)      \
    X(GET_CAP,                      drm_get_cap,                      describe_capability)   \
    X(SYNCOBJ_CREATE,               drm_syncobj_create,               sync_create)           \
    X(SYNCOBJ_DESTROY,              drm_syncobj_destroy,              sync_destroy)          \
    X(SYNCOBJ_RESET,                drm_syncobj_array,                sync_reset)            \
    X(SYNCOBJ_SIGNAL,               drm_syncobj_array,                sync_signal)           \
    X(SYNCOBJ_WAIT,                 drm_syncobj_wait,                 sync_wait)             \
    X(SYNCOBJ_HANDLE_TO_FD,         drm_syncobj_handle,               sync_export)           \
    X(SYNCOBJ_FD_TO_HANDLE,         drm_syncobj_handle,               sync_import)           \
    X(PRIME_HANDLE_TO_FD,           drm_prime_handle,                 prime_export)          \
    X(PRIME_FD_TO_HANDLE,           drm_prime_handle,                 prime_import)          \
    X(GEM_CLOSE,                    drm_gem_close,                    gem_close)             \
    X(I915_GETPARAM,                drm_i915_getparam,                describe_parameter)    \
    X(I915_QUERY,                   drm_i915_query,                   describe_items)        \
    X(I915_REG_READ,                drm_i915_reg_read,                describe_register)     \
    X(I915_GEM_GET_APERTURE,        drm_i915_gem_get_aperture,        describe_aperture)     \
    X(I915_GEM_CREATE,              drm_i915_gem_create,              gem_create)            \
    X(I915_GEM_USERPTR,             drm_i915_gem_userptr,             gem_userptr)           \
    X(I915_GEM_MMAP,                drm_i915_gem_mmap,                gem_mmap)              \
    X(I915_GEM_MMAP_OFFSET,         drm_i915_gem_mmap_offset,         gem_mmap_offset)       \
    X(I915_GEM_SET_TILING,          drm_i915_gem_set_tiling,          gem_set_tiling)        \
    X(I915_GEM_GET_TILING,          drm_i915_gem_get_tiling,          gem_get_tiling)        \
    X(I915_GEM_SET_DOMAIN,          drm_i915_gem_set_domain,          gem_set_domain)        \
    X(I915_GEM_SET_CACHING,         drm_i915_gem_caching,             gem_set_caching)       \
    X(I915_GEM_GET_CACHING,         drm_i915_gem_caching,             gem_get_caching)       \
    X(I915_GEM_PREAD,               drm_i915_gem_pread,               gem_pread)             \
    X(I915_GEM_PWRITE,              drm_i915_gem_pwrite,              gem_pwrite)            \
    X(I915_GEM_SW_FINISH,           drm_i915_gem_sw_finish,           gem_finish_writes)     \
    X(I915_GEM_MADVISE,             drm_i915_gem_madvise,             gem_advise)            \
    X(I915_GEM_WAIT,                drm_i915_gem_wait,                gem_wait)              \
    X(I915_GEM_BUSY,                drm_i915_gem_busy,                gem_busy)              \
    X(I915_GEM_EXECBUFFER2,         drm_i915_gem_execbuffer2,         gem_execbuffer)        \
    X(I915_GEM_CONTEXT_CREATE_EXT,  drm_i915_gem_context_create_ext,  context_create)        \
    X(I915_GEM_CONTEXT_DESTROY,     drm_i915_gem_context_destroy,     context_destroy)       \
    X(I915_GEM_CONTEXT_GETPARAM,    drm_i915_gem_context_param,       context_get_parameter) \
    X(I915_GEM_CONTEXT_SETPARAM,    drm_i915_gem_context_param,       context_set_parameter) \
    X(I915_GEM_VM_CREATE,           drm_i915_gem_vm_control,          context_create_space)  \
    X(I915_GEM_VM_DESTROY,          drm_i915_gem_vm_control,          context_destroy_space) \
    X(I915_GET_RESET_STATS,         drm_i915_reset_stats,             context_reset_stats)
/* clang-format on */

union argument {
#define X(name, type, handler) struct type handler;
    IOCTLS(X)
#undef X
};

struct node_file *node_open(bool is_foreign, enum driver driver)
{
    static uint64_t last_client;
    struct node_file *file = sim_alloc(sizeof(*file));

    file->client.number = ++last_client;
    handles_init(&file->objects);
    handles_init(&file->contexts);
    handles_init(&file->sync_objects);
    handles_init(&file->address_spaces);
    file->default_context = context_new();
    file->is_foreign = is_foreign;
    file->client.driver = driver;
    return file;
}

void node_close(struct node_file *file)
{
    handles_free(&file->objects, gem_handle_release);
    handles_free(&file->contexts, context_release);
    handles_free(&file->sync_objects, sync_release);
    handles_free(&file->address_spaces, NULL);
    context_release(file->default_context);
    free(file);
}

static int handle(struct node_file *file, unsigned number, union argument *argument)
{
    switch (number) {
#define X(name, type, handler)      \
    case _IOC_NR(DRM_IOCTL_##name): \
        return handler(file, &argument->handler);
        IOCTLS(X)
#undef X
    default:
        return EINVAL;
    }
}

/* Only the number chooses the handler. A shorter argument, of an older version, is extended with zeros. */
int node_ioctl(struct node_file *file, unsigned long request, void *argument)
{
    union argument copy;
    size_t size = MIN(_IOC_SIZE(request), sizeof(copy));

    if (!argument)
        return EFAULT;
    if (file->is_foreign && request != DRM_IOCTL_VERSION)
        return EINVAL;

    /* The call that follows an interrupted one goes through. */
    file->was_interrupted = !file->was_interrupted && fault_strikes(FAULT_INTERRUPT);
    if (file->was_interrupted)
        return _IOC_NR(request) % 2 ? EINTR : EAGAIN;

    memset(&copy, 0, sizeof(copy));
    memcpy(&copy, argument, size);

    int error = handle(file, _IOC_NR(request), &copy);
    if (_IOC_DIR(request) & _IOC_READ)
        memcpy(argument, &copy, size);
    return error;
}
