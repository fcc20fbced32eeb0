/* The GPU as a device of the system: its node, its attributes in sysfs, and libdrm's account of both. */
#include "sim/preload/preload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <xf86drm.h>

enum { PCI_SLOT = 2 }; /* An integrated GPU is always 0000:00:02.0. */
enum { PCI_VENDOR_AMD = 0x1002 };

static bool is_second_node(void)
{
    return fault_strikes(FAULT_OTHER_VENDOR);
}

static int node_minor(bool is_foreign)
{
    return !is_foreign && is_second_node() ? FIRST_NODE_MINOR + 1 : FIRST_NODE_MINOR;
}

/* The other vendor's GPU is a card, on the next bus. */
static unsigned pci_bus(bool is_foreign)
{
    return is_foreign ? 1 : 0;
}

const char *identity_node_path(bool is_foreign)
{
    return node_minor(is_foreign) == FIRST_NODE_MINOR ? FIRST_NODE : SECOND_NODE;
}

void identity_node_status(bool is_foreign, struct stat *status)
{
    unsigned minor = node_minor(is_foreign);

    *status = (struct stat){
        .st_mode = S_IFCHR | DEFFILEMODE,
        .st_rdev = makedev(DRM_DEVICE_MAJOR, minor),
        .st_ino = minor,
        .st_nlink = 1,
    };
}

bool identity_parse(const char *path, struct sysfs_path *parsed)
{
    static const char *const folders[] = {"/sys/dev/char/226:", "/sys/class/drm/renderD"};

    for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
        size_t length = strlen(folders[i]);
        char *rest;

        if (strncmp(path, folders[i], length) != 0)
            continue;

        long minor = strtol(path + length, &rest, 10);
        bool exists = minor == node_minor(false) || minor == node_minor(true);
        *parsed = (struct sysfs_path){.minor = exists ? minor : 0, .rest = rest};
        return true;
    }
    return false;
}

static bool is_foreign_path(const struct sysfs_path *path)
{
    return path->minor != node_minor(false);
}

int identity_attribute(const struct sysfs_path *path)
{
    if (!path->minor)
        return -1;
    if (strcmp(path->rest, "/device/vendor") == 0)
        return is_foreign_path(path) ? PCI_VENDOR_AMD : GEN_VENDOR_ID;
    if (is_foreign_path(path))
        return -1;
    if (strcmp(path->rest, "/device/revision") == 0)
        return PCI_REVISION;
    return strcmp(path->rest, "/device/device") == 0 ? describe_pci_id() : -1;
}

bool identity_is_folder(const struct sysfs_path *path)
{
    return path->minor &&
           (!*path->rest || strcmp(path->rest, "/device") == 0 || strcmp(path->rest, "/device/drm") == 0);
}

ssize_t identity_link(const struct sysfs_path *path, char *target, size_t size)
{
    char text[64];

    if (!path->minor || *path->rest)
        return fail(ENOENT);

    size_t length = snprintf(text, sizeof(text), "../../devices/pci0000:00/0000:%02x:%02x.0/drm/renderD%d",
                             pci_bus(is_foreign_path(path)), PCI_SLOT, path->minor);
    memcpy(target, text, MIN(length, size));
    return MIN(length, size);
}

/* One allocation, which libdrm frees. */
static drmDevicePtr new_device(uint32_t flags, bool is_foreign)
{
    struct {
        drmDevice device;
        char *nodes[DRM_NODE_MAX];
        char paths[DRM_NODE_MAX][sizeof(FIRST_NODE)]; /* Empty for a node that is absent. */
        drmPciBusInfo bus;
        drmPciDeviceInfo chip;
    } *whole = sim_alloc(sizeof(*whole));

    memcpy(whole->paths[DRM_NODE_RENDER], identity_node_path(is_foreign), sizeof(FIRST_NODE));
    for (unsigned type = 0; type < DRM_NODE_MAX; type++)
        whole->nodes[type] = whole->paths[type];
    whole->bus.bus = pci_bus(is_foreign);
    whole->bus.dev = PCI_SLOT;
    whole->chip.vendor_id = is_foreign ? PCI_VENDOR_AMD : GEN_VENDOR_ID;
    whole->chip.device_id = is_foreign ? 0 : describe_pci_id();
    whole->chip.revision_id = flags & DRM_DEVICE_GET_PCI_REVISION ? PCI_REVISION : UINT8_MAX;
    whole->device = (drmDevice){
        .nodes = whole->nodes,
        .available_nodes = 1 << DRM_NODE_RENDER,
        .bustype = DRM_BUS_PCI,
        .businfo.pci = &whole->bus,
        .deviceinfo.pci = &whole->chip,
    };
    return &whole->device;
}

/* libdrm would walk the device folder and sysfs. */
EXPORT int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
    if (flags & ~DRM_DEVICE_GET_PCI_REVISION)
        return -EINVAL;
    if (devices && max_devices < 1)
        return 0;
    if (devices)
        devices[0] = new_device(flags, false);
    return 1;
}

EXPORT int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device)
{
    bool is_foreign;

    if (flags & ~DRM_DEVICE_GET_PCI_REVISION || !device || !descriptor_is_node(fd, &is_foreign))
        return -EINVAL;
    *device = new_device(flags, is_foreign);
    return 0;
}

EXPORT int drmGetDeviceFromDevId(dev_t dev_id, uint32_t flags, drmDevicePtr *device)
{
    if (flags & ~DRM_DEVICE_GET_PCI_REVISION || !device ||
        dev_id != makedev(DRM_DEVICE_MAJOR, node_minor(false)))
        return -EINVAL;
    *device = new_device(flags, false);
    return 0;
}

EXPORT int drmGetDevices(drmDevicePtr devices[], int max_devices)
{
    return drmGetDevices2(DRM_DEVICE_GET_PCI_REVISION, devices, max_devices);
}

EXPORT int drmGetDevice(int fd, drmDevicePtr *device)
{
    return drmGetDevice2(fd, DRM_DEVICE_GET_PCI_REVISION, device);
}

EXPORT int drmGetNodeTypeFromFd(int fd)
{
    bool is_foreign;

    return descriptor_is_node(fd, &is_foreign) ? DRM_NODE_RENDER : fail(EINVAL);
}

EXPORT char *drmGetRenderDeviceNameFromFd(int fd)
{
    bool is_foreign;

    return descriptor_is_node(fd, &is_foreign) ? strdup(identity_node_path(is_foreign)) : NULL;
}

EXPORT char *drmGetDeviceNameFromFd2(int fd)
{
    return drmGetRenderDeviceNameFromFd(fd);
}
