/* The library functions that LD_PRELOAD replaces. The simulated render node is the only one to be seen. */
#pragma once

#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>

#include "sim/node/node.h"

#define DEVICE_FOLDER "/dev/dri"
#define FIRST_NODE DEVICE_FOLDER "/renderD128"
#define SECOND_NODE DEVICE_FOLDER "/renderD129"

enum { DRM_DEVICE_MAJOR = 226, FIRST_NODE_MINOR = 128 };

#define CALLER __builtin_return_address(0)
#define EXPORT __attribute__((visibility("default")))
#define EXPORT_ALIAS(name, target) EXPORT __typeof__(target) name __attribute__((alias(#target)))

/* The definition that this library hides. */
#define NEXT(name)                                                          \
    ({                                                                      \
        static __typeof__(name) *_Atomic next;                              \
        next ? next : (next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)); \
    })

static inline int fail(int error)
{
    errno = error;
    return -1;
}

/* A new descriptor for the simulated GPU or, if foreign, for another vendor's. */
int descriptor_open(int flags, bool is_foreign, enum driver driver);
bool descriptor_is_node(int number, bool *is_foreign);

/* What the system tells about the simulated GPU without being asked through its node. */
const char *identity_node_path(bool is_foreign);
void identity_node_status(bool is_foreign, struct stat *status);

/* A path in sysfs that starts with a node's folder. */
struct sysfs_path {
    int minor;        /* Zero if there is no such node. */
    const char *rest; /* After the folder. */
};

/* False for a path that has nothing to do with GPUs. */
bool identity_parse(const char *path, struct sysfs_path *parsed);

/* The value of an attribute of the PCI device, such as its vendor. Or -1. */
int identity_attribute(const struct sysfs_path *path);
bool identity_is_folder(const struct sysfs_path *path);

/* As readlink, for the node's folder. */
ssize_t identity_link(const struct sysfs_path *path, char *target, size_t size);
