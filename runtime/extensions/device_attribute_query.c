/* cl_intel_device_attribute_query: which chip this is, and its units. oneDNN and OpenVINO choose code by it.
 */
#include "runtime/platform/extension.h"

static cl_int get_device_info(void *object, cl_uint name, struct query query)
{
    cl_device_id device = object;
    const struct gen_device *chip = device->node.chip;

    switch (name) {
    case CL_DEVICE_IP_VERSION_INTEL:
        return answer_as(query, cl_version, chip->ip_version);
    case CL_DEVICE_ID_INTEL:
        return answer_as(query, cl_uint, chip->pci_id);
    case CL_DEVICE_NUM_SLICES_INTEL:
        return answer_as(query, cl_uint, device->node.slice_count);
    case CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL:
        return answer_as(query, cl_uint, device->node.most_subslices);
    case CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL:
        return answer_as(query, cl_uint, device->node.most_eus);
    case CL_DEVICE_NUM_THREADS_PER_EU_INTEL:
        return answer_as(query, cl_uint, chip->threads_per_eu);
    case CL_DEVICE_FEATURE_CAPABILITIES_INTEL: /* dp4a and dpas came after Gen11. */
        return answer_as(query, cl_device_feature_capabilities_intel, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

const struct extension cl_intel_device_attribute_query_extension = {
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};
