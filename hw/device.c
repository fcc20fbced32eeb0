#include "hw/device.h"

#include <stdlib.h>
#include <string.h>

/* The first row is the default. */
static const struct gen_device devices[] = {
    {
        .name = "skl",
        .marketing_name = "Intel(R) HD Graphics 530",
        .pci_id = 0x1912,
        .generation = 9,
        .slices = 1,
        .subslices_per_slice = 3,
        .eus_per_subslice = 8,
        .threads_per_eu = 7,
        .max_clock_mhz = 1150,
        .max_group_size = 256,
        .local_memory_bytes = 64 << 10,
        .timestamp_hz = 12000000,
        .scratch_slots = 4 * 8 * 7,
    },
};

const struct gen_device *gen_device_by_pci_id(uint32_t pci_id)
{
    for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
        if (devices[i].pci_id == pci_id)
            return &devices[i];
    return NULL;
}

const struct gen_device *gen_device_by_name(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
        if (!name || strcmp(devices[i].name, name) == 0)
            return &devices[i];

    char *end;
    unsigned long pci_id = strtoul(name, &end, 16);
    return *end || pci_id > UINT16_MAX ? NULL : gen_device_by_pci_id(pci_id);
}
