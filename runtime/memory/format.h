/* OpenCL's image formats, and the surface formats that stand for them. */
#pragma once

#include <CL/cl.h>

#include "hw/formats.h"

enum { MAX_TEXEL_BYTES = 16 };

cl_int format_find(const cl_image_format *format, cl_mem_flags flags, cl_mem_object_type image_type,
                   const struct gen_format **found);

/* `colour` is four floats or integers, as clEnqueueFillImage takes it. */
void format_pack(const struct gen_format *format, const void *colour, uint8_t texel[MAX_TEXEL_BYTES]);
