/* The chips. */
#pragma once

#include "support/util.h"

struct gen_device {
    const char *name;           /* As -d takes it. */
    const char *marketing_name; /* As Intel's driver reports it. */
    uint16_t pci_id;
    uint8_t generation;
    uint8_t slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
    uint16_t max_clock_mhz;
    uint16_t max_group_size;
    uint32_t local_memory_bytes;
    uint32_t timestamp_hz;
    uint16_t scratch_slots; /* Threads index scratch by their place on the chip, fused-off parts included. */
};

/* Each gives NULL for a chip that is not supported. */
const struct gen_device *gen_device_by_pci_id(uint32_t pci_id);
const struct gen_device *
gen_device_by_name(const char *name); /* Or a PCI id in text; NULL means the default. */

static inline unsigned gen_device_threads(const struct gen_device *device)
{
    return device->slices * device->subslices_per_slice * device->eus_per_subslice * device->threads_per_eu;
}
