/* The calls that take a descriptor: a render node, a dma-buf or a sync file. */
#include "sim/preload/preload.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

int descriptor_open(int flags, bool is_foreign, enum driver driver)
{
    int number = -1;

    node_lock();

    struct descriptor *descriptor = descriptor_new(DESCRIPTOR_NODE, flags, &number);
    if (descriptor)
        descriptor->file = node_open(is_foreign, driver);
    node_unlock();
    return number;
}

bool descriptor_is_node(int number, bool *is_foreign)
{
    const struct descriptor *descriptor = descriptor_lock(number);

    if (!descriptor)
        return false;

    bool is_node = descriptor->kind == DESCRIPTOR_NODE;
    *is_foreign = is_node && descriptor->file->is_foreign;
    node_unlock();
    return is_node;
}

static void find_status(const struct descriptor *descriptor, struct stat *status)
{
    if (descriptor->kind == DESCRIPTOR_NODE) {
        identity_node_status(descriptor->file->is_foreign, status);
        return;
    }
    *status = (struct stat){.st_mode = S_IRUSR | S_IWUSR, .st_nlink = 1, .st_blksize = GEN_PAGE_BYTES};
    if (descriptor->kind == DESCRIPTOR_DMA_BUF) {
        status->st_ino = descriptor->dma_buf.object->dma_buf.inode;
        status->st_size = descriptor->dma_buf.object->size;
    }
}

EXPORT int fstat(int fd, struct stat *buf)
{
    const struct descriptor *descriptor = descriptor_lock(fd);

    if (!descriptor)
        return NEXT(fstat)(fd, buf);
    find_status(descriptor, buf);
    node_unlock();
    return 0;
}

EXPORT int fstat64(int fd, struct stat64 *buf)
{
    return fstat(fd, (struct stat *)buf);
}

/* A dma-buf has only its two ends to seek. */
EXPORT off_t lseek(int fd, off_t offset, int whence)
{
    const struct descriptor *descriptor = descriptors_are_exported() ? descriptor_lock(fd) : NULL;

    if (!descriptor)
        return NEXT(lseek)(fd, offset, whence);

    off_t size = descriptor->kind == DESCRIPTOR_DMA_BUF ? descriptor->dma_buf.object->size : 0;
    node_unlock();
    if (!size)
        return fail(ESPIPE);
    if (offset || (whence != SEEK_SET && whence != SEEK_END))
        return fail(EINVAL);
    return whence == SEEK_END ? size : 0;
}

static int control(struct descriptor *descriptor, unsigned request, void *argument, const void *caller)
{
    switch (descriptor->kind) {
    case DESCRIPTOR_NODE:
        if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
            return ENOTTY;

        /* With GBM or VA-API it is the application that opens the node. */
        if (_IOC_NR(request) == _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_CREATE) &&
            !descriptor->file->client.driver)
            descriptor->file->client.driver = driver_at(caller);
        return node_ioctl(descriptor->file, request, argument);
    case DESCRIPTOR_DMA_BUF:
        return dma_buf_ioctl(descriptor->dma_buf, request, argument);
    case DESCRIPTOR_SYNC_FILE:
        return sync_file_ioctl(&descriptor->fence, request, argument);
    default:
        return ENOTTY;
    }
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list args;

    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);

    bool is_for_any_file = _IOC_TYPE(request) == _IOC_TYPE(FIOCLEX);
    struct descriptor *descriptor = is_for_any_file ? NULL : descriptor_lock(fd);
    if (!descriptor)
        return NEXT(ioctl)(fd, request, argument);

    int error = control(descriptor, request, argument, CALLER);
    node_unlock();
    return error ? fail(error) : 0;
}

EXPORT void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    struct map_request request = {
        .address = addr, .size = len, .protection = prot, .flags = flags, .offset = offset};
    const struct descriptor *descriptor = flags & MAP_ANONYMOUS ? NULL : descriptor_lock(fd);
    int error = ENODEV;

    if (!descriptor)
        return NEXT(mmap)(addr, len, prot, flags, fd, offset);
    if (descriptor->kind == DESCRIPTOR_NODE)
        error = node_mmap(descriptor->file, &request);
    else if (descriptor->kind == DESCRIPTOR_DMA_BUF)
        error = dma_buf_mmap(descriptor->dma_buf, &request);
    node_unlock();
    if (!error)
        return request.address;
    errno = error;
    return MAP_FAILED;
}

/* NOLINTBEGIN(readability-redundant-declaration) */
EXPORT_ALIAS(lseek64, lseek);
EXPORT_ALIAS(mmap64, mmap);
/* NOLINTEND(readability-redundant-declaration) */
