/* The images that the planes of a surface become. */
#pragma once

#include <va/va_drmcommon.h>

#include "runtime/sharing/sharing.h"

struct plane {
    cl_image_format format;
    cl_image_desc desc;
    struct dma_buf_place place;
    unsigned object; /* Which of the surface's dma-bufs it is in. */
};

/* The surface has a layer for each plane. Reports the cause of a failure to the context. */
cl_int plane_describe(cl_context context, const VADRMPRIMESurfaceDescriptor *surface, cl_uint index,
                      struct plane *plane);
