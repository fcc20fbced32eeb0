#include <CL/cl_ext.h>

#include "utests/runtime/helpers.h"

TEST(both_inputs_of_dot_products_are_offered_and_neither_is_accelerated)
{
    static const cl_device_info kinds[] = {
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR};
    cl_device_integer_dot_product_acceleration_properties_khr none = {0}, answer;

    ck_assert_uint_eq(
        INFO(cl_bitfield, clGetDeviceInfo, gpu()->device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR),
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
        ck_assert_cl(clGetDeviceInfo(gpu()->device, kinds[i], sizeof(answer), &answer, NULL));
        ck_assert_mem_eq(&answer, &none, sizeof(none));
    }
}
