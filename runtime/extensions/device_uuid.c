/* cl_khr_device_uuid: by it, a program finds the same GPU in another process or API. */
#include <xxhash.h>

#include "runtime/platform/extension.h"

/* The layout on which Intel's OpenCL driver and Mesa's Vulkan and OpenGL drivers have agreed. */
struct device_uuid {
    uint16_t vendor, chip, revision, domain;
    uint8_t bus, device, function;
    uint8_t zeros[5];
};

_Static_assert(sizeof(struct device_uuid) == CL_UUID_SIZE_KHR, "no padding");

static cl_int answer_device_uuid(cl_device_id device, struct query query)
{
    struct device_uuid uuid = {
        .vendor = GEN_VENDOR_ID,
        .chip = device->node.chip->pci_id,
        .revision = device->pci_revision,
        .domain = device->pci_address.pci_domain,
        .bus = device->pci_address.pci_bus,
        .device = device->pci_address.pci_device,
        .function = device->pci_address.pci_function,
    };

    return answer(query, &uuid, sizeof(uuid));
}

/* Equal ones promise that opaque handles can be shared, so it is no other driver's. */
static cl_int answer_driver_uuid(struct query query)
{
    XXH128_canonical_t uuid;

    XXH128_canonicalFromHash(&uuid, XXH3_128bits(DRIVER_OPENCL_VERSION, strlen(DRIVER_OPENCL_VERSION)));
    return answer(query, uuid.digest, CL_UUID_SIZE_KHR);
}

static cl_int get_device_info(void *device, cl_uint name, struct query query)
{
    static const cl_uchar no_luid[CL_LUID_SIZE_KHR];

    switch (name) {
    case CL_DEVICE_UUID_KHR:
        return answer_device_uuid(device, query);
    case CL_DRIVER_UUID_KHR:
        return answer_driver_uuid(query);
    case CL_DEVICE_LUID_VALID_KHR: /* Only Windows has them. */
        return answer_as(query, cl_bool, CL_FALSE);
    case CL_DEVICE_LUID_KHR:
        return answer(query, no_luid, sizeof(no_luid));
    case CL_DEVICE_NODE_MASK_KHR:
        return answer_as(query, cl_uint, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

const struct extension cl_khr_device_uuid_extension = {
    .is_offered = device_has_pci_address,
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};
