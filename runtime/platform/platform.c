#include "runtime/platform/platform.h"

#include <xf86drm.h>

#include "runtime/batch/state.h"
#include "runtime/platform/host_memory.h"

static const struct object_class platform_class = {.invalid = CL_INVALID_PLATFORM};
const struct object_class device_class = {.invalid = CL_INVALID_DEVICE};

struct _cl_platform_id the_platform = {.object = {.dispatch = &dispatch_table, .class = &platform_class}};

static struct _cl_device_id the_device = {.object.dispatch = &dispatch_table};

static void find_pci_address(cl_device_id device)
{
    drmDevicePtr found;

    if (drmGetDevice2(device->node.fd, DRM_DEVICE_GET_PCI_REVISION, &found))
        return;
    if (found->bustype == DRM_BUS_PCI) {
        const drmPciBusInfo *place = found->businfo.pci;

        device->pci_address = (cl_device_pci_bus_info_khr){.pci_domain = place->domain,
                                                           .pci_bus = place->bus,
                                                           .pci_device = place->dev,
                                                           .pci_function = place->func};
        device->pci_revision = found->deviceinfo.pci->revision_id;
        device->has_pci_address = true;
    }
    drmFreeDevice(&found);
}

bool device_has_pci_address(cl_device_id device)
{
    return device->has_pci_address;
}

/* The driver's pools round each object up to a power of two. i915 packs them, but beside the display's. */
static uint64_t addressable_bytes(const struct i915_node *node)
{
    return node->chip->needs_relocations ? node->address_space_bytes / 4 * 3 : node->address_space_bytes / 2;
}

/* The GPU's memory is the host's, and is pinned while in use, so half is left to everything else. One
 * allocation may be as large as under Intel's driver. OpenCL 1.2 wants that to be at least a quarter of the
 * whole. */
static void set_memory_limits(cl_device_id device)
{
    uint64_t host = host_memory_bytes("");

    device->max_allocation_bytes =
        MIN(host / 5 * 2 / GEN_PAGE_BYTES * GEN_PAGE_BYTES, max_buffer_bytes(device->node.chip));
    device->memory_bytes = MIN(host / 2, 4 * device->max_allocation_bytes);
    device->memory_bytes = MIN(device->memory_bytes, addressable_bytes(&device->node));
}

cl_device_id device_open(struct text *passed_over, bool *was_denied)
{
    if (!i915_open(&the_device.node, passed_over)) {
        *was_denied = the_device.node.was_denied;
        return NULL;
    }

    set_memory_limits(&the_device);
    find_pci_address(&the_device);
    the_device.object.class = &device_class;
    return &the_device;
}

const struct gen_device *platform_chip(void)
{
    return the_device.node.chip;
}

cl_int check_device_list(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return failure(CL_INVALID_VALUE, "the list of devices disagrees with its length, %u", count);
    for (cl_uint i = 0; i < count; i++)
        if (!object_is(devices[i], &device_class))
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}
