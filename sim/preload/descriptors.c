/* The descriptors of open render nodes, and the calls that take one. */
#include "sim/preload/preload.h"

#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* The application gets the reading end of a pipe. Its inode tells every duplicate of that descriptor, and
 * the writing end tells when all of them are closed. */
struct open_node {
    struct open_node *next;
    struct stat identity;
    int writing_end;
    struct node_file *file;
};

static struct open_node *open_nodes;

static void forget_closed_nodes(void)
{
    for (struct open_node **link = &open_nodes, *node; (node = *link);) {
        struct pollfd event = {.fd = node->writing_end};

        if (poll(&event, 1, 0) <= 0) {
            link = &node->next;
            continue;
        }
        if (event.revents & POLLERR)
            close(node->writing_end);
        *link = node->next;
        node_close(node->file);
        free(node);
    }
}

int descriptor_open(int flags, bool is_foreign, enum driver driver)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC))
        return -1;
    fcntl(ends[0], F_SETFD, flags & O_CLOEXEC ? FD_CLOEXEC : 0);

    struct open_node *node = sim_alloc(sizeof(*node));
    NEXT(fstat)(ends[0], &node->identity);
    node->writing_end = ends[1];
    node->file = node_open(is_foreign, driver);

    node_lock();
    forget_closed_nodes();
    node->next = open_nodes;
    open_nodes = node;
    node_unlock();
    return ends[0];
}

/* Takes the lock if the descriptor is a render node. */
static struct node_file *lock_file(int descriptor)
{
    struct stat identity;
    bool is_open = descriptor >= 0 && NEXT(fstat)(descriptor, &identity) == 0;

    if (!is_open || !S_ISFIFO(identity.st_mode))
        return NULL;

    node_lock();
    for (struct open_node *node = open_nodes; node; node = node->next)
        if (node->identity.st_dev == identity.st_dev && node->identity.st_ino == identity.st_ino)
            return node->file;
    node_unlock();
    return NULL;
}

bool descriptor_is_gpu(int descriptor)
{
    const struct node_file *file = lock_file(descriptor);

    if (!file)
        return false;

    bool is_gpu = !file->is_foreign;
    node_unlock();
    return is_gpu;
}

EXPORT int fstat(int fd, struct stat *buf)
{
    const struct node_file *file = lock_file(fd);

    if (!file)
        return NEXT(fstat)(fd, buf);
    identity_node_status(file->is_foreign, buf);
    node_unlock();
    return 0;
}

EXPORT int fstat64(int fd, struct stat64 *buf)
{
    return fstat(fd, (struct stat *)buf);
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list args;

    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);

    struct node_file *file = _IOC_TYPE(request) == DRM_IOCTL_BASE ? lock_file(fd) : NULL;
    if (!file)
        return NEXT(ioctl)(fd, request, argument);

    int error = node_ioctl(file, request, argument);
    node_unlock();
    return error ? fail(error) : 0;
}

EXPORT void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    struct node_file *file = lock_file(fd);

    if (!file)
        return NEXT(mmap)(addr, len, prot, flags, fd, offset);

    int error = node_mmap(file, &addr, len, prot, flags, offset);
    node_unlock();
    if (!error)
        return addr;
    errno = error;
    return MAP_FAILED;
}

/* NOLINTNEXTLINE(readability-redundant-declaration) */
EXPORT_ALIAS(mmap64, mmap);
