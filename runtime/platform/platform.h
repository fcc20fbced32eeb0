/* The platform and its device. Gen GPUs are part of the processor, so a machine has one at most. */
#pragma once

#include "hw/state.h"
#include "runtime/base/object.h"
#include "runtime/i915/node.h"

struct _cl_platform_id {
    struct object object;
};

struct _cl_device_id {
    struct object object;
    struct i915_node node;
    uint64_t memory_bytes, max_allocation_bytes;

    bool has_pci_address; /* Not without sysfs, as in a chroot. */
    cl_device_pci_bus_info_khr pci_address;
    uint8_t pci_revision;
};

enum {
    DEVICE_BASE_ALIGNMENT = 128, /* Of buffers and sub-buffers: that of the largest type. */
    DEVICE_CACHE_LINE_BYTES = GEN_CACHE_LINE_BYTES,
    DEVICE_IMAGE_ALIGNMENT = 4, /* In texels: of the start and the rows of an image on a buffer. */
    DEVICE_MAX_IMAGE_2D = GEN_MAX_SURFACE_SIDE,
    DEVICE_MAX_IMAGE_LAYERS = GEN_MAX_SURFACE_LAYERS, /* And slices. */
    DEVICE_MAX_IMAGE_BUFFER = GEN_MAX_TYPED_ELEMENTS,
    DEVICE_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

static inline size_t device_max_image_3d_side(const struct gen_device *chip)
{
    return chip->has_row_layouts ? DEVICE_MAX_IMAGE_LAYERS : DEVICE_MAX_IMAGE_2D;
}

#define DRIVER_OPENCL_VERSION "OpenCL 3.0 Cruller " CRULLER_VERSION
#define DRIVER_OPENCL_NUMERIC_VERSION CL_MAKE_VERSION(3, 0, 0)

extern struct _cl_platform_id the_platform;
extern const struct object_class device_class;

/* Looks for the GPU, once in a process, as i915_open does. NULL when there is none. */
cl_device_id device_open(struct text *passed_over, bool *was_denied);
bool device_has_pci_address(cl_device_id device);

const struct gen_device *platform_chip(void); /* Once there is a device. */

/* Shared virtual memory needs objects to keep their addresses. */
static inline bool platform_has_svm(void)
{
    return !platform_chip()->needs_relocations;
}

/* Whether `devices` is a well-formed list, perhaps an empty one, of our device. */
cl_int check_device_list(cl_uint count, const cl_device_id *devices);

/* Whether the device offers the extension, or the feature of OpenCL C. */
bool device_has(const char *name);
