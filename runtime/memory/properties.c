/* The calls that create memory objects with properties. */
#include "runtime/memory/memory.h"

__attribute__((weak)) cl_mem clCreateBufferWithProperties(cl_context context,
                                                          const cl_mem_properties *properties,
                                                          cl_mem_flags flags, size_t size, void *host_ptr,
                                                          cl_int *errcode_ret)
{
    return buffer_create(context, properties, flags, size, host_ptr, errcode_ret);
}

__attribute__((weak)) cl_mem clCreateImageWithProperties(
    cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
    const cl_image_format *image_format, const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return image_create(context, properties, flags, image_format, image_desc, host_ptr, errcode_ret);
}
