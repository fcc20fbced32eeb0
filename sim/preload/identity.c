/* The GPU as a device of the system: its node, its attributes in sysfs, and libdrm's account of both. */
#include "sim/preload/preload.h"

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

const char *identity_node_path(void)
{
    return is_second_node() ? SECOND_NODE : FIRST_NODE;
}

void identity_node_status(bool is_foreign, struct stat *status)
{
    unsigned minor = FIRST_NODE_MINOR + (!is_foreign && is_second_node());

    *status = (struct stat){
        .st_mode = S_IFCHR | DEFFILEMODE,
        .st_rdev = makedev(DRM_DEVICE_MAJOR, minor),
        .st_ino = minor,
        .st_nlink = 1,
    };
}

int identity_attribute(const char *path)
{
    static const char first[] = SYSFS_NODES "128/device/", second[] = SYSFS_NODES "129/device/";
    const size_t length = strlen(first);

    if (is_second_node() && strcmp(path, SYSFS_NODES "128/device/vendor") == 0)
        return PCI_VENDOR_AMD;
    if (strncmp(path, is_second_node() ? second : first, length) != 0)
        return -1;
    if (strcmp(path + length, "vendor") == 0)
        return PCI_VENDOR_INTEL;
    return strcmp(path + length, "device") == 0 ? describe_pci_id() : -1;
}

/* One allocation, which libdrm frees. */
static drmDevicePtr new_device(uint32_t flags)
{
    struct {
        drmDevice device;
        char *nodes[DRM_NODE_MAX];
        char paths[DRM_NODE_MAX][sizeof(FIRST_NODE)]; /* Empty for a node that is absent. */
        drmPciBusInfo bus;
        drmPciDeviceInfo chip;
    } *whole = sim_alloc(sizeof(*whole));

    memcpy(whole->paths[DRM_NODE_RENDER], identity_node_path(), sizeof(FIRST_NODE));
    for (unsigned type = 0; type < DRM_NODE_MAX; type++)
        whole->nodes[type] = whole->paths[type];
    whole->bus.dev = PCI_SLOT;
    whole->chip.vendor_id = PCI_VENDOR_INTEL;
    whole->chip.device_id = describe_pci_id();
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
        devices[0] = new_device(flags);
    return 1;
}

EXPORT int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device)
{
    if (flags & ~DRM_DEVICE_GET_PCI_REVISION || !device || !descriptor_is_gpu(fd))
        return -EINVAL;
    *device = new_device(flags);
    return 0;
}

EXPORT int drmGetNodeTypeFromFd(int fd)
{
    return descriptor_is_gpu(fd) ? DRM_NODE_RENDER : fail(EINVAL);
}
