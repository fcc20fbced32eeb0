/* cl_khr_pci_bus_info: where the GPU is. */
#include "runtime/platform/extension.h"

static cl_int get_device_info(void *object, cl_uint name, struct query query)
{
    cl_device_id device = object;

    if (name != CL_DEVICE_PCI_BUS_INFO_KHR)
        return CL_INVALID_VALUE;
    return answer(query, &device->pci_address, sizeof(device->pci_address));
}

const struct extension cl_khr_pci_bus_info_extension = {
    .is_offered = device_has_pci_address,
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};
