/* Mesa's interface for OpenCL drivers. Mesa does not install its header. In each structure the caller states
 * the version that it knows, and Mesa lowers that to its own. */
#pragma once

#include "support/util.h"

enum { INTEROP_SUCCESS = 0 };

/* Version 1. */
struct interop_device {
    uint32_t version;
    uint32_t pci_domain, pci_bus, pci_device, pci_function;
    uint32_t vendor_id, device_id;
};

/* Version 1. */
struct interop_object {
    uint32_t version;
    uint32_t target, name, level;
    uint32_t access; /* 0 is for reading and writing. */
    uint32_t driver_data_bytes;
    void *driver_data;
};

struct interop_export {
    uint32_t version;
    int fd;
    uint32_t internal_format;
    ptrdiff_t buffer_offset, buffer_size;
    uint32_t first_level, levels, first_layer, layers;
    uint32_t driver_data_bytes;

    /* Since version 2. */
    uint32_t width, height, depth, row_pitch;
    uint64_t modifier;
};

/* Each is NULL where Mesa is too old to offer it. */
struct interop {
    int (*query_device)(void *display, void *context, struct interop_device *device);
    int (*export_object)(void *display, void *context, struct interop_object *object,
                         struct interop_export *exported);
    int (*flush_objects)(void *display, void *context, unsigned count, struct interop_object *objects,
                         void *fences);
};
