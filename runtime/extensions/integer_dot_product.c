/* cl_khr_integer_dot_product: both kinds of input work, and these chips accelerate neither. */
#include "runtime/platform/extension.h"

static cl_int get_device_info(void *device __attribute__((unused)), cl_uint name, struct query query)
{
    static const cl_device_integer_dot_product_acceleration_properties_khr unaccelerated;

    switch (name) {
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
        return answer_as(query, cl_device_integer_dot_product_capabilities_khr,
                         CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                             CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return answer(query, &unaccelerated, sizeof(unaccelerated));
    default:
        return CL_INVALID_VALUE;
    }
}

const struct extension cl_khr_integer_dot_product_extension = {
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};
