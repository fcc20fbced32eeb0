/* The C library functions that LD_PRELOAD replaces. The simulated render node is the only one to be seen. */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/node/node.h"

#define DEVICE_FOLDER "/dev/dri"
#define FIRST_NODE DEVICE_FOLDER "/renderD128"
#define SECOND_NODE DEVICE_FOLDER "/renderD129"

#define EXPORT __attribute__((visibility("default")))
#define EXPORT_ALIAS(name, target) EXPORT __typeof__(target) name __attribute__((alias(#target)))

#define CALLER __builtin_return_address(0)

/* The definition that this library hides. */
#define NEXT(name)                                                          \
    ({                                                                      \
        static __typeof__(name) *_Atomic next;                              \
        next ? next : (next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)); \
    })

/* The application gets the reading end of a pipe. Its inode tells every duplicate of that descriptor, and
 * the writing end tells when all of them are closed. */
struct open_node {
    struct open_node *next;
    struct stat identity;
    int writing_end;
    struct node_file *file;
};

static struct open_node *open_nodes;

static int fail(int error)
{
    errno = error;
    return -1;
}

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

static int open_node(int flags, bool is_foreign, const void *caller)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC))
        return -1;
    fcntl(ends[0], F_SETFD, flags & O_CLOEXEC ? FD_CLOEXEC : 0);

    struct open_node *node = sim_alloc(sizeof(*node));
    fstat(ends[0], &node->identity);
    node->writing_end = ends[1];
    node->file = node_open(is_foreign, driver_at(caller));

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

    if (descriptor < 0 || fstat(descriptor, &identity) || !S_ISFIFO(identity.st_mode))
        return NULL;

    node_lock();
    for (struct open_node *node = open_nodes; node; node = node->next)
        if (node->identity.st_dev == identity.st_dev && node->identity.st_ino == identity.st_ino)
            return node->file;
    node_unlock();
    return NULL;
}

static bool is_in_device_folder(const char *path)
{
    size_t length = strlen(DEVICE_FOLDER);

    return strncmp(path, DEVICE_FOLDER, length) == 0 && (path[length] == '/' || !path[length]);
}

static int open_file(int folder, const char *path, int flags, mode_t mode, const void *caller)
{
    if (!is_in_device_folder(path))
        return NEXT(openat)(folder, path, flags, mode);

    bool has_other_vendor = fault_strikes(FAULT_OTHER_VENDOR);
    if (has_other_vendor && strcmp(path, FIRST_NODE) == 0)
        return open_node(flags, true, caller);
    if (strcmp(path, has_other_vendor ? SECOND_NODE : FIRST_NODE) != 0)
        return fail(ENOENT);
    return fault_strikes(FAULT_DENIED) ? fail(EACCES) : open_node(flags, false, caller);
}

static mode_t mode_argument(int flags, va_list args)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(args, mode_t) : 0;
}

EXPORT int openat(int fd, const char *file, int oflag, ...)
{
    va_list args;

    va_start(args, oflag);
    mode_t mode = mode_argument(oflag, args);
    va_end(args);
    return open_file(fd, file, oflag, mode, CALLER);
}

EXPORT int open(const char *file, int oflag, ...)
{
    va_list args;

    va_start(args, oflag);
    mode_t mode = mode_argument(oflag, args);
    va_end(args);
    return open_file(AT_FDCWD, file, oflag, mode, CALLER);
}

/* Programs built with _FORTIFY_SOURCE call these two. */
static int checked_open(const char *path, int flags)
{
    return open_file(AT_FDCWD, path, flags, 0, CALLER);
}

static int checked_openat(int folder, const char *path, int flags)
{
    return open_file(folder, path, flags, 0, CALLER);
}

EXPORT DIR *opendir(const char *name)
{
    if (!is_in_device_folder(name))
        return NEXT(opendir)(name);
    errno = ENOENT;
    return NULL;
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

/* NOLINTBEGIN(readability-redundant-declaration) */
EXPORT_ALIAS(open64, open);
EXPORT_ALIAS(openat64, openat);
EXPORT_ALIAS(mmap64, mmap);
/* NOLINTEND(readability-redundant-declaration) */
EXPORT_ALIAS(__open_2, checked_open);
EXPORT_ALIAS(__open64_2, checked_open);
EXPORT_ALIAS(__openat_2, checked_openat);
EXPORT_ALIAS(__openat64_2, checked_openat);
