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
#define SYSFS_NODES "/sys/dev/char/226:"

enum { DRM_DEVICE_MAJOR = 226, FIRST_NODE_MINOR = 128 };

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
bool descriptor_is_gpu(int descriptor);

/* What the system tells about the simulated GPU without being asked through its node. */
const char *identity_node_path(void);
void identity_node_status(bool is_foreign, struct stat *status);

/* The value of an attribute of the PCI device, such as its vendor, by its path in sysfs. Or -1. */
int identity_attribute(const char *path);
