/* PRIME: objects as dma-bufs. Each is the GPU's own, so an import gives the very object that was exported. */
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/mman.h>

#include "sim/node/node.h"

/* Linux keeps one dma-buf for an object, so the first export decides whether it can be mapped for writing. */
int prime_export(struct node_file *file, struct drm_prime_handle *args)
{
    static uint64_t last_inode;
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->flags & ~(DRM_CLOEXEC | DRM_RDWR))
        return EINVAL;
    if (!object)
        return ENOENT;
    if (object->is_user_memory)
        return EINVAL;

    struct descriptor *descriptor = descriptor_new(DESCRIPTOR_DMA_BUF, args->flags, &args->fd);
    if (!descriptor)
        return EMFILE;
    descriptor->dma_buf = (struct dma_buf){gem_object_hold(object), file->client};
    if (!object->dma_buf.inode) {
        object->dma_buf.inode = ++last_inode;
        object->dma_buf.is_writable = args->flags & DRM_RDWR;
    }
    aperture_merge(object);
    if (fault_strikes(FAULT_LATE_WRITER))
        return partner_submit(object, &(struct partner_job){.flags = PARTNER_WRITES});
    if (fault_strikes(FAULT_LATE_READER))
        return partner_submit(object, &(struct partner_job){0});
    return 0;
}

/* A file has one handle for an object, however often it imports it. One GEM_CLOSE ends that handle. */
int prime_import(struct node_file *file, struct drm_prime_handle *args)
{
    const struct descriptor *descriptor = descriptor_find(args->fd, DESCRIPTOR_DMA_BUF);

    if (!descriptor)
        return fcntl(args->fd, F_GETFD) < 0 ? EBADF : EINVAL;
    args->handle = handles_find(&file->objects, descriptor->dma_buf.object);
    if (!args->handle)
        args->handle = gem_add_handle(file, descriptor->dma_buf.object);
    return 0;
}

int dma_buf_mmap(struct dma_buf dma_buf, struct map_request *request)
{
    struct gem_object *object = dma_buf.object;

    if (request->flags & MAP_SHARED && request->protection & PROT_WRITE && !object->dma_buf.is_writable)
        return EACCES;
    if (!(request->flags & MAP_SHARED) || request->offset % GEN_PAGE_BYTES ||
        !gem_object_holds(object, request->offset, request->size))
        return EINVAL;
    aperture_merge(object);

    uint8_t *pages = host_cache_open(object, dma_buf.exporter);
    return pages ? gem_map_pages(pages + request->offset, request) : ENOMEM;
}

void dma_buf_end_access(struct gem_object *object)
{
    if (object->dma_buf.access)
        gem_end_host_access(object, object->dma_buf.access);
    object->dma_buf.access = NULL;
}

static int sync_access(struct dma_buf dma_buf, const struct dma_buf_sync *args)
{
    struct gem_object *object = dma_buf.object;
    bool is_write = args->flags & DMA_BUF_SYNC_WRITE, is_start = !(args->flags & DMA_BUF_SYNC_END);

    if (args->flags & ~DMA_BUF_SYNC_VALID_FLAGS_MASK || !(args->flags & DMA_BUF_SYNC_RW))
        return EINVAL;
    if (!is_start) {
        host_cache_merge(object);
        dma_buf_end_access(object);
    }

    /* The end returns the object to the GTT domain, which waits for writers. */
    gem_wait_idle(object, is_start && is_write, -1);
    if (is_start) {
        host_cache_merge(object);
        dma_buf_end_access(object);
        object->dma_buf.access = gem_begin_host_access(object, dma_buf.exporter.number, is_write);
    }
    return 0;
}

static bool is_direction(uint32_t flags)
{
    return flags && !(flags & ~DMA_BUF_SYNC_RW);
}

static int export_fence(const struct gem_object *object, struct dma_buf_export_sync_file *args)
{
    if (!is_direction(args->flags))
        return EINVAL;
    return sync_file_new(gem_implicit_fence(object, args->flags & DMA_BUF_SYNC_WRITE), &args->fd);
}

static int import_fence(struct gem_object *object, const struct dma_buf_import_sync_file *args)
{
    const struct fence *fence = sync_file_fence(args->fd);

    if (!is_direction(args->flags) || !fence)
        return EINVAL;
    gem_add_fence(object, fence, args->flags & DMA_BUF_SYNC_WRITE);
    return 0;
}

static int handle(struct dma_buf dma_buf, unsigned request, void *argument)
{
    struct gem_object *object = dma_buf.object;

    if (_IOC_TYPE(request) != DMA_BUF_BASE)
        return ENOTTY;
    if (_IOC_SIZE(request) && !argument)
        return EFAULT;

    switch (request) {
    case DMA_BUF_IOCTL_SYNC:
        return sync_access(dma_buf, argument);
    case DMA_BUF_IOCTL_EXPORT_SYNC_FILE:
        return export_fence(object, argument);
    case DMA_BUF_IOCTL_IMPORT_SYNC_FILE:
        return import_fence(object, argument);
    case DMA_BUF_SET_NAME_A:
    case DMA_BUF_SET_NAME_B:
        return 0;
    case PARTNER_SUBMIT:
        return partner_submit(object, argument);
    case PARTNER_RELEASE:
        partner_release(object);
        return 0;
    case PARTNER_DISOWN:
        object->is_foreign = true;
        return 0;
    case PARTNER_COUNT_HANDLES:
        descriptors_forget_closed();
        *(uint32_t *)argument = object->handles;
        return 0;
    default:
        return ENOTTY;
    }
}

/* The descriptor may be closed during a wait. */
int dma_buf_ioctl(struct dma_buf dma_buf, unsigned request, void *argument)
{
    gem_object_hold(dma_buf.object);

    int error = handle(dma_buf, request, argument);
    gem_object_release(dma_buf.object);
    return error;
}
