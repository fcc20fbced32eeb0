/* The application gets one end of a pair of sockets. Its inode tells every duplicate of that descriptor. The
 * other end tells when all of them are closed, and makes a sync file readable. This library replaces fstat
 * and poll, so they are called as system calls here. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/node/node.h"

static struct descriptor *descriptors;
static atomic_uint exported_count;

static void release(struct descriptor *descriptor)
{
    switch (descriptor->kind) {
    case DESCRIPTOR_NODE:
        node_close(descriptor->file);
        break;
    case DESCRIPTOR_DMA_BUF:
        gem_object_release(descriptor->dma_buf.object);
        break;
    case DESCRIPTOR_SYNC_FILE:
        fence_clear(&descriptor->fence);
        break;
    case DESCRIPTOR_SYNC_OBJECT:
        sync_release(descriptor->sync_object);
        break;
    }
    if (descriptor->kind != DESCRIPTOR_NODE)
        exported_count--;
    free(descriptor);
}

void descriptors_forget_closed(void)
{
    for (struct descriptor **link = &descriptors, *descriptor; (descriptor = *link);) {
        struct pollfd event = {.fd = descriptor->own_end};

        if (syscall(SYS_poll, &event, 1, 0) <= 0) {
            link = &descriptor->next;
            continue;
        }
        if (!(event.revents & POLLNVAL))
            close(descriptor->own_end);
        *link = descriptor->next;
        release(descriptor);
    }
}

struct descriptor *descriptor_new(enum descriptor_kind kind, int flags, int *number)
{
    struct stat identity;
    int ends[2];

    descriptors_forget_closed();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return NULL;
    fcntl(ends[0], F_SETFD, flags & O_CLOEXEC ? FD_CLOEXEC : 0);
    syscall(SYS_fstat, ends[0], &identity);

    struct descriptor *descriptor = sim_alloc(sizeof(*descriptor));
    descriptor->next = descriptors;
    descriptor->kind = kind;
    descriptor->inode = identity.st_ino;
    descriptor->own_end = ends[1];
    descriptors = descriptor;
    if (kind != DESCRIPTOR_NODE)
        exported_count++;
    *number = ends[0];
    return descriptor;
}

/* Zero for what is no socket. */
static ino_t inode_of(int number)
{
    struct stat identity;

    if (number < 0 || syscall(SYS_fstat, number, &identity) || !S_ISSOCK(identity.st_mode))
        return 0;
    return identity.st_ino;
}

static struct descriptor *find_inode(ino_t inode)
{
    for (struct descriptor *descriptor = descriptors; descriptor; descriptor = descriptor->next)
        if (descriptor->inode == inode)
            return descriptor;
    return NULL;
}

struct descriptor *descriptor_find(int number, enum descriptor_kind kind)
{
    struct descriptor *descriptor = find_inode(inode_of(number));

    return descriptor && descriptor->kind == kind ? descriptor : NULL;
}

struct descriptor *descriptor_lock(int number)
{
    ino_t inode = inode_of(number);

    if (!inode)
        return NULL;
    node_lock();

    struct descriptor *descriptor = find_inode(inode);
    if (!descriptor)
        node_unlock();
    return descriptor;
}

bool descriptors_are_exported(void)
{
    return exported_count;
}

void descriptors_signal(void)
{
    for (struct descriptor *descriptor = descriptors; descriptor; descriptor = descriptor->next) {
        if (descriptor->kind != DESCRIPTOR_SYNC_FILE || descriptor->is_readable ||
            !fence_is_signalled(&descriptor->fence))
            continue;
        shutdown(descriptor->own_end, SHUT_WR);
        descriptor->is_readable = true;
    }
}
