/* OpenCL's image formats, and the surface formats that stand for them. */
#pragma once

#include <CL/cl.h>

#include "hw/formats.h"

enum { MAX_TEXEL_BYTES = 16 };

/* It finds a YUV format whatever the flags, since a surface of VA-API may have any. */
cl_int format_find(const cl_image_format *format, cl_mem_flags flags, cl_mem_object_type image_type,
                   const struct gen_format **found);

const struct gen_format *format_yuv(const cl_image_format *format); /* NULL for any other. */

/* `colour` is four floats or integers, as clEnqueueFillImage takes it. Returns the size of the pattern: that
 * of a texel, or of a pair in packed YUV. */
size_t format_pack(const struct gen_format *format, const void *colour, uint8_t pattern[MAX_TEXEL_BYTES]);
