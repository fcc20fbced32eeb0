/* The calls that take a path. They hide the host's GPUs, and show the simulated one. */
#include "sim/preload/preload.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_in_device_folder(const char *path)
{
    size_t length = strlen(DEVICE_FOLDER);

    return strncmp(path, DEVICE_FOLDER, length) == 0 && (path[length] == '/' || !path[length]);
}

/* For a path in the device folder. Returns whether it is a node. */
static bool find_node(const char *path, bool *is_foreign)
{
    *is_foreign = strcmp(path, identity_node_path(false)) != 0;
    return !*is_foreign || strcmp(path, FIRST_NODE) == 0;
}

static int open_attribute(const struct sysfs_path *path, int flags)
{
    int value = identity_attribute(path);

    if (value < 0)
        return fail(ENOENT);

    int descriptor = memfd_create("attribute", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    if (descriptor >= 0) {
        dprintf(descriptor, "0x%04x\n", value);
        lseek(descriptor, 0, SEEK_SET);
    }
    return descriptor;
}

static int open_file(int folder, const char *path, int flags, mode_t mode, const void *caller)
{
    struct sysfs_path in_sysfs;
    bool is_foreign;

    if (identity_parse(path, &in_sysfs))
        return open_attribute(&in_sysfs, flags);
    if (!is_in_device_folder(path))
        return NEXT(openat)(folder, path, flags, mode);
    if (!find_node(path, &is_foreign))
        return fail(ENOENT);
    if (!is_foreign && fault_strikes(FAULT_DENIED))
        return fail(EACCES);
    return descriptor_open(flags, is_foreign, driver_at(caller));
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

/* The C library opens a stream's file without calling open. */
EXPORT FILE *fopen(const char *filename, const char *modes)
{
    struct sysfs_path in_sysfs;

    if (!filename || !identity_parse(filename, &in_sysfs))
        return NEXT(fopen)(filename, modes);

    int descriptor = open_attribute(&in_sysfs, O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopen(descriptor, "r");
}

EXPORT ssize_t readlink(const char *path, char *buf, size_t len)
{
    struct sysfs_path in_sysfs;

    if (!identity_parse(path, &in_sysfs))
        return NEXT(readlink)(path, buf, len);
    return identity_link(&in_sysfs, buf, len);
}

static ssize_t checked_readlink(const char *path, char *target, size_t size)
{
    return readlink(path, target, size);
}

static int find_sysfs_status(const struct sysfs_path *path, struct stat *status)
{
    bool is_folder = identity_is_folder(path);

    if (!is_folder && identity_attribute(path) < 0)
        return fail(ENOENT);
    *status =
        (struct stat){.st_mode = is_folder ? S_IFDIR | ACCESSPERMS : S_IFREG | DEFFILEMODE, .st_nlink = 1};
    return 0;
}

EXPORT DIR *opendir(const char *name)
{
    if (!is_in_device_folder(name))
        return NEXT(opendir)(name);
    errno = ENOENT;
    return NULL;
}

EXPORT int stat(const char *file, struct stat *buf)
{
    struct sysfs_path in_sysfs;
    bool is_foreign;

    if (identity_parse(file, &in_sysfs))
        return find_sysfs_status(&in_sysfs, buf);
    if (!is_in_device_folder(file))
        return NEXT(stat)(file, buf);
    if (!find_node(file, &is_foreign))
        return fail(ENOENT);
    identity_node_status(is_foreign, buf);
    return 0;
}

EXPORT int stat64(const char *file, struct stat64 *buf)
{
    return stat(file, (struct stat *)buf);
}

EXPORT int access(const char *name, int type)
{
    struct sysfs_path in_sysfs;
    bool is_foreign;

    if (identity_parse(name, &in_sysfs))
        return find_sysfs_status(&in_sysfs, &(struct stat){0});
    if (!is_in_device_folder(name))
        return NEXT(access)(name, type);
    if (!find_node(name, &is_foreign))
        return fail(ENOENT);
    return type & X_OK ? fail(EACCES) : 0;
}

/* NOLINTBEGIN(readability-redundant-declaration) */
EXPORT_ALIAS(fopen64, fopen);
EXPORT_ALIAS(open64, open);
EXPORT_ALIAS(openat64, openat);
/* NOLINTEND(readability-redundant-declaration) */
EXPORT_ALIAS(__readlink_chk, checked_readlink);
EXPORT_ALIAS(__open_2, checked_open);
EXPORT_ALIAS(__open64_2, checked_open);
EXPORT_ALIAS(__openat_2, checked_openat);
EXPORT_ALIAS(__openat64_2, checked_openat);
