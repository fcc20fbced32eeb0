/* What the driver's own tests share. */
#pragma once

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#include "utests/gpu.h"

#define NO_EVENTS 0, NULL, NULL
#define AT(...) ((const size_t[3]){__VA_ARGS__})

/* The value that a clGet*Info call gives, which must have the size of `type`. */
#define INFO(type, call, ...)                                             \
    ({                                                                    \
        type value_;                                                      \
        size_t size_ = 0;                                                 \
        ck_assert_cl(call(__VA_ARGS__, sizeof(value_), &value_, &size_)); \
        ck_assert_uint_eq(size_, sizeof(value_));                         \
        value_;                                                           \
    })

/* `call` creates an object, and ends with `&status`. */
#define assert_not_created(call, error)  \
    do {                                 \
        cl_int status = CL_SUCCESS;      \
        ck_assert_ptr_null(call);        \
        ck_assert_int_eq(status, error); \
    } while (0)

static inline cl_uint gpu_pci_id(void)
{
    return INFO(cl_uint, clGetDeviceInfo, gpu()->device, CL_DEVICE_ID_INTEL);
}

static inline cl_int status_of(cl_event event)
{
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static inline uint8_t noise(size_t index)
{
    return (uint32_t)(index * 2654435761U) >> 13;
}

static inline void fill_with_noise(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = noise(i);
}

/* Each work-item does dwords[i] = dwords[i] * 3 + k, so the result shows the order of launches. */
static inline cl_kernel step_kernel(cl_mem dwords, cl_uint k)
{
    cl_kernel kernel = gpu_kernel("kernel void advance(global uint *dwords, uint k)"
                                  "{ dwords[get_global_id(0)] = dwords[get_global_id(0)] * 3 + k; }",
                                  NULL);

    GPU_SET_ARGS(kernel, GPU_MEM(dwords), GPU_VALUE(cl_uint, k));
    return kernel;
}

static inline cl_uint first_dword(cl_mem buffer)
{
    cl_uint dword;

    gpu_read(buffer, &dword, sizeof(dword));
    return dword;
}
