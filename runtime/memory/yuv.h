/* cl_intel_planar_yuv and cl_intel_packed_yuv: YUV images, and the plain images over them. */
#pragma once

#include "runtime/memory/memory.h"

/* Whether an image with this format, or over this parent, is for yuv_image_create. Each may be NULL. */
bool yuv_is_involved(const cl_image_format *format, const cl_image_desc *desc);

/* As image_create, once the context, the properties, the flags and the host pointer have been checked. */
cl_mem yuv_image_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                        const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                        cl_int *errcode_ret);

/* Whether a command can move these columns: whole pairs of a packed image, and of NV12 only by its planes. */
static inline bool yuv_allows_columns(const struct gen_format *format, size_t first, size_t count)
{
    if (format->yuv_layout == GEN_YUV_PACKED)
        return first % 2 == 0 && count % 2 == 0;
    return format->yuv_layout == GEN_NOT_YUV;
}
