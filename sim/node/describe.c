/* The ioctls that describe the driver and the chip. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "hw/checks.h"
#include "sim/node/node.h"

enum { MMAP_OFFSET_VERSION = 4, FENCE_REGISTERS = 32, COMMAND_PARSER_VERSION = 10, TIGER_LAKE = 0x9a49 };

#define GLOBAL_GTT_BYTES (UINT64_C(4) << 30)
#define UNUSED __attribute__((unused))

static void copy_string(char *buffer, __kernel_size_t *length, const char *text)
{
    size_t room = buffer ? *length : 0;

    *length = strlen(text);
    if (room)
        memcpy(buffer, text, MIN(room, *length));
}

int describe_version(struct node_file *file, struct drm_version *args)
{
    args->version_major = 1;
    args->version_minor = 6;
    args->version_patchlevel = 0;
    copy_string(args->name, &args->name_len, file->is_foreign ? "amdgpu" : "i915");
    copy_string(args->date, &args->date_len, "20201103");
    copy_string(args->desc, &args->desc_len, "Intel Graphics");
    return 0;
}

uint16_t describe_pci_id(void)
{
    return fault_strikes(FAULT_UNKNOWN_CHIP) ? TIGER_LAKE : sim_options()->device->pci_id;
}

/* Timelines are not modelled, so they are not offered. */
int describe_capability(UNUSED struct node_file *file, struct drm_get_cap *args)
{
    switch (args->capability) {
    case DRM_CAP_SYNCOBJ:
    case DRM_CAP_TIMESTAMP_MONOTONIC:
        args->value = 1;
        return 0;
    case DRM_CAP_PRIME:
        args->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
        return 0;
    case DRM_CAP_SYNCOBJ_TIMELINE:
        args->value = 0;
        return 0;
    default:
        return EINVAL;
    }
}

int describe_aperture(UNUSED struct node_file *file, struct drm_i915_gem_get_aperture *args)
{
    args->aper_size = MIN(GLOBAL_GTT_BYTES, UINT64_C(1) << sim_options()->device->address_bits);
    args->aper_available_size = args->aper_size;
    return 0;
}

/* Negative for a parameter that is not known. */
static int parameter_value(const struct gen_device *device, int parameter)
{
    switch (parameter) {
    case I915_PARAM_CHIPSET_ID:
        return describe_pci_id();
    case CHECK_REGISTER_PARAMETER:
        return sim_options()->check_path && !fault_strikes(FAULT_NO_CHECKER) ? CHECK_LAUNCH_REGISTER : -1;
    case I915_PARAM_REVISION:
        return PCI_REVISION;
    case I915_PARAM_SUBSLICE_TOTAL:
        return device->slices * device->subslices_per_slice;
    case I915_PARAM_EU_TOTAL:
        return gen_device_eus(device);
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
        return device->timestamp_hz;
    case I915_PARAM_HAS_SCHEDULER:
        if (!node_has_scheduler())
            return 0;
        return I915_SCHEDULER_CAP_ENABLED | I915_SCHEDULER_CAP_PRIORITY |
               (device->has_preemption ? I915_SCHEDULER_CAP_PREEMPTION : 0);
    case I915_PARAM_MMAP_GTT_VERSION:
        return MMAP_OFFSET_VERSION;
    case I915_PARAM_NUM_FENCES_AVAIL:
        return FENCE_REGISTERS;
    case I915_PARAM_HAS_LLC:
        return device->has_llc;
    case I915_PARAM_HAS_CONTEXT_ISOLATION:
        return 1 << I915_ENGINE_CLASS_RENDER;
    case I915_PARAM_HAS_ALIASING_PPGTT:
        return device->needs_relocations ? I915_GEM_PPGTT_ALIASING : I915_GEM_PPGTT_FULL;
    case I915_PARAM_CMD_PARSER_VERSION:
        return device->has_command_parser ? COMMAND_PARSER_VERSION : -1;
    case I915_PARAM_MMAP_VERSION:
    case I915_PARAM_HAS_GEM:
    case I915_PARAM_HAS_BSD:
    case I915_PARAM_HAS_BLT:
    case I915_PARAM_HAS_VEBOX:
    case I915_PARAM_HAS_EXEC_FENCE:
    case I915_PARAM_HAS_EXEC_CAPTURE:
    case I915_PARAM_HAS_RELAXED_FENCING:
    case I915_PARAM_HAS_EXEC_HANDLE_LUT:
    case I915_PARAM_HAS_EXEC_FENCE_ARRAY:
    case I915_PARAM_HAS_EXECBUF2:
    case I915_PARAM_HAS_WAIT_TIMEOUT:
    case I915_PARAM_HAS_EXEC_SOFTPIN:
    case I915_PARAM_HAS_EXEC_NO_RELOC:
    case I915_PARAM_HAS_EXEC_ASYNC:
    case I915_PARAM_HAS_EXEC_BATCH_FIRST:
    case I915_PARAM_HAS_USERPTR_PROBE:
        return 1;
    case I915_PARAM_HAS_BSD2:
    case I915_PARAM_HUC_STATUS:
        return 0;
    default:
        return -1;
    }
}

int describe_parameter(UNUSED struct node_file *file, struct drm_i915_getparam *args)
{
    int value = parameter_value(sim_options()->device, args->param);
    bool is_topology = args->param == I915_PARAM_SUBSLICE_TOTAL || args->param == I915_PARAM_EU_TOTAL;

    if (value < 0)
        return EINVAL;
    if (is_topology && sim_options()->device->hides_topology)
        return ENODEV;
    if (!args->value)
        return EFAULT;
    *args->value = value;
    return 0;
}

/* Returns the length of the answer, or a negated errno. No unit is fused off. */
static int describe_topology(const struct gen_device *device, const struct drm_i915_query_item *item)
{
    unsigned subslices = device->slices * device->subslices_per_slice;
    struct drm_i915_query_topology_info *answer = (void *)item->data_ptr;
    struct drm_i915_query_topology_info topology = {
        .max_slices = device->slices,
        .max_subslices = device->subslices_per_slice,
        .max_eus_per_subslice = device->eus_per_subslice,
        .subslice_offset = 1,
        .subslice_stride = 1,
        .eu_offset = 1 + device->slices,
        .eu_stride = div_round_up(device->eus_per_subslice, CHAR_BIT),
    };
    int length = sizeof(topology) + topology.eu_offset + subslices * topology.eu_stride;
    uint64_t eus = low_mask(device->eus_per_subslice);

    if (device->hides_topology)
        return -ENODEV;
    if (item->flags || (item->length && item->length < length))
        return -EINVAL;
    if (!item->length)
        return length;
    if (!answer)
        return -EFAULT;

    *answer = topology;
    answer->data[0] = low_mask(device->slices);
    memset(answer->data + topology.subslice_offset, low_mask(device->subslices_per_slice), device->slices);
    for (size_t i = 0; i < subslices; i++)
        memcpy(answer->data + topology.eu_offset + i * topology.eu_stride, &eus, topology.eu_stride);
    return length;
}

static int describe_engines(const struct drm_i915_query_item *item)
{
    struct drm_i915_query_engine_info *answer = (void *)item->data_ptr;
    int length = sizeof(*answer) + ENGINE_CLASSES * sizeof(*answer->engines);

    if (item->flags || (item->length && item->length < length))
        return -EINVAL;
    if (!item->length)
        return length;
    if (!answer)
        return -EFAULT;
    if (answer->num_engines)
        return -EINVAL;

    answer->num_engines = ENGINE_CLASSES;
    for (unsigned class = 0; class < ENGINE_CLASSES; class ++)
        answer->engines[class] = (struct drm_i915_engine_info){.engine.engine_class = class};
    return length;
}

static int describe_item(const struct drm_i915_query_item *item)
{
    switch (item->query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
        return describe_topology(sim_options()->device, item);
    case DRM_I915_QUERY_ENGINE_INFO:
        return describe_engines(item);
    default:
        return -EINVAL;
    }
}

int describe_items(UNUSED struct node_file *file, struct drm_i915_query *args)
{
    struct drm_i915_query_item *items = (void *)args->items_ptr;

    if (args->flags)
        return EINVAL;
    if (args->num_items && !items)
        return EFAULT;
    for (uint32_t i = 0; i < args->num_items; i++) {
        if (!items[i].query_id)
            return EINVAL;
        items[i].length = describe_item(&items[i]);
    }
    return 0;
}

int describe_register(UNUSED struct node_file *file, struct drm_i915_reg_read *args)
{
    if ((args->offset & ~I915_REG_READ_8B_WA) != GEN_REG_TIMESTAMP)
        return EINVAL;
    args->val = sim_timestamp();
    return 0;
}
